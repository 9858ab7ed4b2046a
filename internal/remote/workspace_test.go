package remote_test

import (
	"testing"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

func TestIs(t *testing.T) {
	w := &remote.Workspace{ID: "ws-AbCdEfGh12345678", Name: "DB-prod"}
	for _, tt := range []struct {
		name string
		text ref.Workspace
		want bool
	}{
		{"its name in any case", "db-PROD", true},
		{"its id", "ws-AbCdEfGh12345678", true},
		{"its id in another case", "ws-abcdefgh12345678", false},
		{"another name", "app-prod", false},
	} {
		if got := w.Is(tt.text); got != tt.want {
			t.Errorf("%s: got %t, want %t", tt.name, got, tt.want)
		}
	}
}

func TestHolder(t *testing.T) {
	for _, tt := range []struct{ name, lockedBy, want string }{
		{"the run with the lock comes first", "run-lock", "run-lock"},
		{"without one it is the current run", "", "run-current"},
	} {
		if got := (&remote.Workspace{CurrentRun: "run-current", LockedByRun: tt.lockedBy}).Holder(); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestFeeding(t *testing.T) {
	plain, env := remote.Variable{Name: "n"}, remote.Variable{Name: "TF_VAR_n", Env: true}
	for _, tt := range []struct {
		name      string
		variables remote.Variables
		want      *remote.Variable
	}{
		{"a Terraform variable feeds its name", remote.Variables{plain}, &plain},
		{"so does TF_VAR_ in the environment", remote.Variables{env}, &env},
		{"the Terraform variable wins", remote.Variables{env, plain}, &plain},
		{"it wins in either order", remote.Variables{plain, env}, &plain},
		{"the bare name in the environment feeds nothing", remote.Variables{{Name: "n", Env: true}}, nil},
		{"TF_VAR_ outside the environment feeds nothing", remote.Variables{{Name: "TF_VAR_n"}}, nil},
		{"case matters", remote.Variables{{Name: "N"}}, nil},
	} {
		if got := tt.variables.Feeding("n"); (got == nil) != (tt.want == nil) || got != nil && *got != *tt.want {
			t.Errorf("%s: got %+v, want %+v", tt.name, got, tt.want)
		}
	}
}

func TestCounter(t *testing.T) {
	for _, tt := range []struct {
		name     string
		variable remote.Variable
		want     int64
		ok       bool
	}{
		{"the key holds a number", remote.Variable{Name: "n", Value: "{db = 7}", HCL: true}, 7, true},
		{"the key is missing", remote.Variable{Name: "n", Value: "{api = 7}", HCL: true}, 0, false},
		{"the variable is missing", remote.Variable{Name: "other", Value: "{db = 7}", HCL: true}, 0, false},
		{"the variable is sensitive", remote.Variable{Name: "n", Value: "{db = 7}", HCL: true, Sensitive: true}, 0, false},
	} {
		if got, ok := (remote.Variables{tt.variable}).Counter(ref.Counter{Variable: "n", Key: []string{"db"}}); got != tt.want || ok != tt.ok {
			t.Errorf("%s: got %d, %t; want %d, %t", tt.name, got, ok, tt.want, tt.ok)
		}
	}
}

func TestSnapshotWorkspace(t *testing.T) {
	found := &remote.Workspace{ID: "ws-1"}
	snapshot := remote.WorkspaceSnapshot{Lookups: map[string]remote.Lookup{"db-prod": {Workspace: found}, "ws-2": {Failure: &remote.Failure{}}}}
	for _, tt := range []struct {
		name, id string
		want     *remote.Workspace
	}{
		{"a lookup by name has found the id", "ws-1", found},
		{"the lookup of the id has failed", "ws-2", nil},
	} {
		if got := snapshot.Workspace(tt.id); got != tt.want {
			t.Errorf("%s: got %+v, want %+v", tt.name, got, tt.want)
		}
	}
}
