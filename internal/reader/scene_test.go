package reader_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/reader"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/tfe"
	"github.com/wobump/wobump/internal/verify"
)

func TestMain(m *testing.M) {
	reader.ServeChild()
	m.Run()
}

// A scene is a reader and the stand-in that it calls, on a clock of its own.
type scene struct {
	*testing.T
	world      *sim.World
	terraform  *tfe.Client
	reader     *reader.Reader
	workspaces int
}

func play(t *testing.T, test func(*scene)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &scene{T: t, world: sim.New(sim.Options{})}
		s.terraform = must(tfe.New(tfe.Options{
			Address: sim.TerraformAddress, Organization: sim.Organization, Token: auth.FromEnv("TFE_TOKEN", sim.TerraformToken), RateLimit: 28, Transport: s.world,
		}))
		s.reader = reader.New(s.terraform)
		test(s)
		equal(s, "the violations", s.world.Violations(), nil)
	})
}

func playAs(t *testing.T, name string, test func(*scene)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { play(t, test) })
}

// sending returns a module that sends a secret of kv-prod to a role.
func sending(secret string) sim.Files {
	return sim.Files{"main.tf": fmt.Sprintf(`
variable "v" { default = 1 }
ephemeral "azurerm_key_vault_secret" "db" {
  name         = %q
  key_vault_id = "/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/kv-prod"
}
resource "postgresql_role" "app" {
  comment             = "planted-literal"
  password_wo         = ephemeral.azurerm_key_vault_secret.db.value
  password_wo_version = var.v
}`, secret)}
}

// calling returns a module that calls another.
func calling(source, version string) sim.Files {
	if version != "" {
		version = fmt.Sprintf("version = %q", version)
	}
	return sim.Files{"main.tf": fmt.Sprintf("variable \"v\" { default = 1 }\nmodule \"m\" {\n source = %q\n %s\n v = var.v\n}\n", source, version)}
}

// upload makes a workspace with some code.
func (s *scene) upload(files sim.Code) code.Inputs {
	s.workspaces++
	name := fmt.Sprint("ws", s.workspaces)
	return code.Inputs{Workspace: name, Configuration: s.world.AddWorkspace(sim.WorkspaceSpec{Name: name, Code: files}).Configuration()}
}

func (s *scene) read(in code.Inputs) *code.Reading {
	s.Helper()
	reading, err := s.reader.Read(s.Context(), in, false)
	if err != nil {
		s.Fatal(err)
	}
	return reading
}

// shows checks that a reading, as it would be stored and with its uses, has a text and nothing secret.
func (s *scene) shows(reading *code.Reading, want string) {
	s.Helper()
	stored := string(must(json.Marshal(reading))) + fmt.Sprint(verify.Uses(reading, ref.ResolvedWorkspace{}, nil, nil))
	if !strings.Contains(stored, want) || strings.Contains(stored, "planted") {
		s.Errorf("want %q and nothing planted in %s", want, stored)
	}
}

// fails checks that err is a failure of a kind, has a text and holds nothing secret.
func (s *scene) fails(err error, kind remote.FailureKind, want string) {
	s.Helper()
	if f, ok := errors.AsType[*remote.Failure](err); !ok || f.Kind != kind || !strings.Contains(f.Cause, want) || strings.Contains(f.Cause, "planted") {
		s.Errorf("got %#v, want a failure of kind %d that says %q", err, kind, want)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }
