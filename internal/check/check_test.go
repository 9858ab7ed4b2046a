package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

var (
	denied    = &remote.Failure{Kind: remote.Denied, Cause: "HTTP 401"}
	forbidden = &remote.Failure{Kind: remote.Forbidden, Cause: "HTTP 404"}
)

// A scene starts as a binding to db_version, in a workspace that passes every check.
type scene struct {
	binding.Settings
	remote.WorkspaceSnapshot
	ws remote.Workspace
}

func newScene() *scene {
	return &scene{
		Settings:          binding.Settings{Secret: "kv-prod/db", Workspace: "db-prod", Counter: ref.Counter{Variable: "db_version"}, Apply: binding.ApplyGuarded},
		WorkspaceSnapshot: remote.WorkspaceSnapshot{Checked: true, Variables: remote.Variables{{Name: "db_version", Value: "7"}}},
		ws:                remote.Workspace{Name: "db-prod", TerraformVersion: "1.11.0"},
	}
}

// wantFaults compares the reasons of some faults, in order, and looks for a text in their messages.
// No message may quote a variable's value, which the tables mark as planted.
func wantFaults(t *testing.T, want, says string, faults ...*reason.Fault) {
	t.Helper()
	var codes, messages []string
	for _, f := range slices.DeleteFunc(faults, func(f *reason.Fault) bool { return f == nil }) {
		codes, messages = append(codes, string(f.Reason)), append(messages, f.Message)
	}
	got, text := strings.Join(codes, " "), strings.Join(messages, " ")
	if got != want || !strings.Contains(text, says) || strings.Contains(text, "planted") {
		t.Errorf("got %q (%s), want %q saying %q", got, text, want, says)
	}
}

func TestBinding(t *testing.T) {
	for _, tt := range []struct {
		name       string
		prepare    func(*scene)
		want, says string
	}{
		{"a healthy workspace passes", func(*scene) {}, "", ""},
		{"only a definite no fails", func(s *scene) { s.ws = remote.Workspace{} }, "", ""},
		{"the token must write variables", func(s *scene) { s.ws.MayNotEditVariables = true }, "permission_denied", "not allowed to write the variables of db-prod"},
		{"the token must queue runs", func(s *scene) { s.ws.MayNotQueue = true }, "permission_denied", "not allowed to queue"},
		{"the token must apply runs", func(s *scene) { s.ws.MayNotApply = true }, "permission_denied", "not allowed to apply"},
		{"it must under always too", func(s *scene) { s.ws.MayNotApply, s.Apply = true, binding.ApplyAlways }, "permission_denied", "not allowed to apply"},
		{"it need not under manual", func(s *scene) { s.ws.MayNotApply, s.Apply = true, binding.ApplyManual }, "", ""},
		{"the workspace must run remotely", func(s *scene) { s.ws.Local = true }, "local_execution", "remote or agent"},
		{"it must have a configuration", func(s *scene) { s.ws.NoConfiguration = true }, "no_configuration", "Upload a configuration"},
		{"its Terraform must have write-only arguments", func(s *scene) { s.ws.TerraformVersion = "1.10.5" }, "terraform_too_old", "before 1.11"},
		{"the counter must be usable", func(s *scene) { s.Variables = nil }, "variable_missing", ": wobump seed --all --workspace db-prod"},
		{"variables that were not looked at fail nothing", func(s *scene) { s.Variables, s.Checked = nil, false }, "", ""},
		{"variables that were refused are not missing", func(s *scene) { s.Variables, s.Refusal = nil, forbidden }, "permission_denied", "read the variables"},
		{"that refusal is not named twice", func(s *scene) { s.Refusal, s.ws.MayNotEditVariables = forbidden, true }, "permission_denied", "not allowed to write"},
		{"every fault is named, the most basic first", func(s *scene) {
			s.Variables, s.ws = nil, remote.Workspace{MayNotQueue: true, Local: true, NoConfiguration: true, TerraformVersion: "1.5.7"}
		}, "permission_denied local_execution no_configuration terraform_too_old variable_missing", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			tt.prepare(s)
			wantFaults(t, tt.want, tt.says, check.NewWorkspace(&s.ws, s.WorkspaceSnapshot).Binding(s.Settings)...)
		})
	}
}

func TestBindingByTerraformVersion(t *testing.T) {
	for want, settings := range map[string][]string{
		"terraform_too_old": {"1.10.5", "0.15.5", "~> 1.9.0", "~>0.14", "< 1.11", ">= 1.5, <= 1.10.9"},
		"":                  {"1.11.0", "1.15.5", "~> 1.9", "~> 1.12.0", ">= 1.0", "<= 1.11", "!= 1.11.0", "> 1.11.0", "latest", ""},
	} {
		for _, setting := range settings {
			t.Run(setting, func(t *testing.T) {
				s := newScene()
				s.ws.TerraformVersion = setting
				wantFaults(t, want, "", check.NewWorkspace(&s.ws, s.WorkspaceSnapshot).Binding(s.Settings)...)
			})
		}
	}
}

func TestCanPlan(t *testing.T) {
	for _, tt := range []struct {
		name string
		ws   remote.Workspace
		want bool
	}{
		{"a plan needs no right to write or apply", remote.Workspace{MayNotEditVariables: true, MayNotApply: true}, true},
		{"it needs the right to queue", remote.Workspace{MayNotQueue: true}, false},
		{"it needs remote execution", remote.Workspace{Local: true}, false},
		{"it needs a configuration", remote.Workspace{NoConfiguration: true}, false},
		{"it needs Terraform 1.11", remote.Workspace{TerraformVersion: "1.10.5"}, false},
	} {
		if got := check.CanPlan(&tt.ws); got != tt.want {
			t.Errorf("%s: got %t, want %t", tt.name, got, tt.want)
		}
	}
}

func TestFaultsOfFailedCalls(t *testing.T) {
	for _, tt := range []struct {
		name       string
		fault      *reason.Fault
		want, says string
	}{
		{"NotFound names the workspace", check.NotFound("db-prod", forbidden), "workspace_not_found", "db-prod does not exist, or"},
		{"NotFound blames the token for a 401", check.NotFound("db-prod", denied), "permission_denied", "Replace terraform.token"},
		{"Denial names the call", check.Denial(forbidden, "queue a run"), "permission_denied", "queue a run (HTTP 404). Use a team token"},
		{"Denial blames the token for a 401", check.Denial(denied, "queue a run"), "permission_denied", "Replace terraform.token"},
		{"Unanswered names the cause", check.Unanswered(&remote.Failure{Cause: "timeout"}), "terraform_unavailable", "(timeout)"},
	} {
		t.Run(tt.name, func(t *testing.T) { wantFaults(t, tt.want, tt.says, tt.fault) })
	}
}
