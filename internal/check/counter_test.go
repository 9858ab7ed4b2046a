package check_test

import (
	"fmt"
	"testing"

	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

// holds gives the variable a value in HCL, and the counter a key in it.
func (s *scene) holds(value string, key ...string) {
	s.Variables[0].Value, s.Variables[0].HCL, s.Counter.Key = value, true, key
}

func (s *scene) prioritySet(v remote.Variable) {
	s.Sets.Visible = append(s.Sets.Visible, remote.VariableSet{Name: "global", Priority: true, Variables: remote.Variables{v}})
}

func TestCounter(t *testing.T) {
	plain, env := remote.Variable{Name: "db_version", Value: "7"}, remote.Variable{Name: "TF_VAR_db_version", Value: "7", Env: true}
	for _, tt := range []struct {
		name       string
		prepare    func(*scene)
		want, says string
	}{
		{"a number is a counter", func(*scene) {}, "", ""},
		{"so is a quoted number", func(s *scene) { s.holds(`"7"`) }, "", ""},
		{"so is a TF_VAR_ variable", func(s *scene) { s.Variables[0] = env }, "", ""},
		{"so is a nested key", func(s *scene) { s.holds(`{"db": {"version": "7"}}`, "db", "version") }, "", ""},
		{"the variable must exist", func(s *scene) { s.Variables[0].Name = "other" }, "variable_missing", "no variable db_version"},
		{"the key must exist", func(s *scene) { s.holds(`{api = "planted"}`, "db") }, "variable_missing", `db_version["db"] does not exist`},
		{"a sensitive variable is not read", func(s *scene) { s.Variables[0].Value, s.Variables[0].Sensitive = "", true }, "variable_sensitive", "db_version is marked as sensitive"},
		{"the value must be a whole number", func(s *scene) { s.Variables[0].Value = "planted" }, "variable_not_integer", "Make it a whole number"},
		{"a map must be marked as HCL", func(s *scene) { s.holds(`{db = 7}`, "db"); s.Variables[0].HCL = false }, "variable_not_integer", "not marked as HCL"},
		{"unless it is in the environment", func(s *scene) { s.Variables[0] = env; s.holds(`{db = 7}`, "db"); s.Variables[0].HCL = false }, "", ""},

		{"a set without priority shadows nothing", func(s *scene) { s.prioritySet(plain); s.Sets.Visible[0].Priority = false }, "", ""},
		{"a priority set shadows the variable", func(s *scene) { s.prioritySet(plain) }, "variable_shadowed", `"global" overrides db_version`},
		{"a set with other variables does not", func(s *scene) { s.prioritySet(remote.Variable{Name: "other"}) }, "", ""},
		{"a set's environment loses to a Terraform variable", func(s *scene) { s.prioritySet(env) }, "", ""},
		{"it wins over the workspace's environment", func(s *scene) { s.Variables[0] = env; s.prioritySet(env) }, "variable_shadowed", ""},
		{"it would lose to a variable that is yet to be made", func(s *scene) { s.Variables = nil; s.prioritySet(env) }, "variable_missing", ""},
		{"every set is looked at", func(s *scene) { s.prioritySet(env); s.prioritySet(plain) }, "variable_shadowed", ""},
		{"a missing variable is named before a set", func(s *scene) { s.Variables = nil; s.prioritySet(plain) }, "variable_missing variable_shadowed", ""},
		{"a set is named before the value", func(s *scene) { s.holds("7.5"); s.prioritySet(plain) }, "variable_shadowed variable_not_integer", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			tt.prepare(s)
			wantFaults(t, tt.want, tt.says, check.NewCounters(s.WorkspaceSnapshot).Counter(s.Counter)...)
		})
	}
}

func TestUnusable(t *testing.T) {
	for _, tt := range []struct {
		name       string
		err        error
		want, says string
	}{
		{"a key is missing", fmt.Errorf("%w (key 2 of 2)", counter.ErrMissing), "variable_missing", "Add the key"},
		{"any other error is passed on", counter.ErrNotInteger, "variable_not_integer", counter.ErrNotInteger.Error()},
	} {
		t.Run(tt.name, func(t *testing.T) { wantFaults(t, tt.want, tt.says, check.Unusable(newScene().Counter, tt.err)) })
	}
}

// The counter's floor is 8.
func TestLowered(t *testing.T) {
	for _, tt := range []struct {
		name       string
		value      int64
		renew      *schedule.Schedule
		want, says string
	}{
		{"a counter at its floor is sound", 8, nil, "", ""},
		{"a counter above it is sound", 9, nil, "", ""},
		{"a counter below it was lowered", 7, nil, "counter_lowered", "db_version from 8 to 7"},
		{"a consumer's joins the next run", 7, nil, "counter_lowered", "raises the counter again with its next run"},
		{"a producer's waits for a person", 7, &schedule.Schedule{}, "counter_lowered", "Put the number back, or renew the secret now: wobump rotate kv-prod/db --workspace db-prod --reason"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			s.Renew = tt.renew
			wantFaults(t, tt.want, tt.says, check.Lowered(s.Settings, 8, tt.value))
		})
	}
}
