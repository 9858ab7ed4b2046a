package remote_test

import (
	"testing"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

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
		if got := tt.variables.Feeding()["n"]; (got == nil) != (tt.want == nil) || got != nil && *got != *tt.want {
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
		if got, ok := (remote.Variables{tt.variable}).Feeding().Counter(ref.Counter{Variable: "n", Key: []string{"db"}}); got != tt.want || ok != tt.ok {
			t.Errorf("%s: got %d, %t; want %d, %t", tt.name, got, ok, tt.want, tt.ok)
		}
	}
}

func TestAValueIsParsedOnce(t *testing.T) {
	variables := remote.Variables{{Name: "n", Value: "7"}}
	parsed, copied := variables.Feeding()["n"].Parsed(), variables[0]
	if variables.Feeding()["n"].Parsed() != parsed || copied.Parsed() != parsed {
		t.Error("the same value was parsed again")
	}
	copied.Value = "8"
	if n, err := copied.Parsed().Read(nil); n != 8 || err != nil {
		t.Errorf("after a change, got %d and %v, want 8", n, err)
	}
}
