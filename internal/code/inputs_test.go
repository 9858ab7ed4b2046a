package code_test

import (
	"slices"
	"testing"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

func TestInputsOf(t *testing.T) {
	type variables = remote.Variables
	env := func(value string) remote.Variable { return remote.Variable{Name: "env", Value: value} }
	exported := func(name string) remote.Variable { return remote.Variable{Name: name, Value: "x", Env: true} }
	unknown := remote.Variable{Name: "env", Sensitive: true}
	for _, tt := range []struct {
		name                          string
		ordinary, own, priority, want variables
	}{
		{name: "a set gives a value", ordinary: variables{env("set")}, want: variables{env("set")}},
		{name: "the workspace outranks sets", ordinary: variables{env("a"), env("b")}, own: variables{env("own")}, want: variables{env("own")}},
		{name: "a priority set outranks the workspace", own: variables{env("own")}, priority: variables{env("set")}, want: variables{env("set")}},
		{name: "sets that agree give their value", ordinary: variables{env("a"), {ID: "var-2", Name: "env", Value: "a"}}, want: variables{env("a")}},
		{name: "sets that disagree give none", own: variables{env("own")}, priority: variables{env("a"), env("b"), env("b")}, want: variables{unknown}},
		{name: "a sensitive variable has no value", own: variables{{Name: "env", Value: "planted", Sensitive: true}}, want: variables{unknown}},
		{
			name: "only Terraform's part of the environment counts", own: variables{env("own"), exported("env"), exported("TF_VAR_env"), exported("TF_CLI_ARGS_plan")},
			want: variables{exported("TF_CLI_ARGS_plan"), exported("TF_VAR_env"), env("own")},
		},
		{
			name: "the categories are kept apart", own: variables{{Name: "TF_VAR_env"}}, priority: variables{exported("TF_VAR_env")},
			want: variables{{Name: "TF_VAR_env"}, exported("TF_VAR_env")},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := remote.WorkspaceSnapshot{Variables: tt.own}
			for priority, inSets := range map[bool]variables{false: tt.ordinary, true: tt.priority} {
				for _, v := range inSets {
					s.Sets.Visible = append(s.Sets.Visible, remote.VariableSet{Priority: priority, Variables: variables{v}})
				}
			}
			if got := code.InputsOf(&remote.Workspace{}, s).Variables; !slices.Equal(got, tt.want) {
				t.Errorf("got %+v, want %+v", got, tt.want)
			}
		})
	}
}

func TestDigest(t *testing.T) {
	type scene struct {
		remote.Workspace
		remote.WorkspaceSnapshot
	}
	digest := func(change func(*scene)) string {
		var s scene
		s.Variables = remote.Variables{
			{Name: "versions", Value: `{ api = 9, db = "9", other = 9 }`, HCL: true}, {Name: "TF_VAR_n", Value: "9", Env: true}, {Name: "env", Value: "9"},
		}
		change(&s)
		return code.InputsOf(&s.Workspace, s.WorkspaceSnapshot).Digest([]ref.Counter{
			{Variable: "versions", Key: []string{"db"}}, {Variable: "versions", Key: []string{"api"}}, {Variable: "n"}, {Variable: "n"}, {Variable: "missing"},
		})
	}
	for _, tt := range []struct {
		name    string
		change  func(*scene)
		differs bool
	}{
		{"an excepted counter", func(s *scene) { s.Variables[1].Value = "10" }, false},
		{"excepted keys", func(s *scene) { s.Variables[0].Value = `{ api = 10, db = "11", other = 9 }` }, false},
		{"the order of the variables", func(s *scene) { slices.Reverse(s.Variables) }, false},
		{"a variable's id", func(s *scene) { s.Variables[2].ID = "var-2" }, false},
		{"what a run was given", func(s *scene) { s.PassedToRun = []string{"env"} }, false},
		{"another key", func(s *scene) { s.Variables[0].Value = `{ api = 9, db = "9", other = 10 }` }, true},
		{"an excepted key that goes", func(s *scene) { s.Variables[0].Value = `{ api = 9, other = 9 }` }, true},
		{"a counter that is no longer a number", func(s *scene) { s.Variables[1].Value = "{" }, true},
		{"another variable", func(s *scene) { s.Variables[2].Value = "10" }, true},
		{"the HCL flag", func(s *scene) { s.Variables[0].HCL = false }, true},
		{"the configuration", func(s *scene) { s.Configuration = "cv-2" }, true},
		{"the directory", func(s *scene) { s.Directory = "prod" }, true},
		{"the name", func(s *scene) { s.Name = "prod" }, true},
		{"the execution mode", func(s *scene) { s.OnAgent = true }, true},
		{"the service", func(s *scene) { s.Hosted = true }, true},
		{"hidden variables", func(s *scene) { s.Refusal = &remote.Failure{} }, true},
		{"hidden sets", func(s *scene) { s.Sets.Hidden = true }, true},
	} {
		if got := digest(tt.change) != digest(func(*scene) {}); got != tt.differs {
			t.Errorf("%s: the digest differs: %t, want %t", tt.name, got, tt.differs)
		}
	}
}
