//go:build full

package lab

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/test/built"
)

// wobump runs the command line as the server's host would, and returns its standard output.
func (s *scene) wobump(status int, args ...string) string {
	s.t.Helper()
	return s.command(status, append(args, "--config", s.ConfigFile)...)
}

func (s *scene) command(status int, args ...string) string {
	s.t.Helper()
	return s.commandIn(".", status, args...)
}

func (s *scene) commandIn(folder string, status int, args ...string) string {
	s.t.Helper()
	cmd := exec.CommandContext(inTime(s.t), built.Binary(s.t, "wobump"), args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = folder, s.CommandEnv(), &stderr
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != status {
		s.t.Fatalf("wobump %s: %v, want the status %d\n%s%s", args[0], err, status, out, &stderr)
	}
	return string(out)
}

// wiring returns, for each binding, what it reaches and the reasons of its findings.
func (s *scene) wiring(status int) (all []string) {
	s.t.Helper()
	var result struct {
		Bindings []struct {
			Resources []string
			Findings  []struct{ Reason string }
		}
	}
	must(s.t, json.Unmarshal([]byte(s.wobump(status, "check", "--wiring", "--output", "json")), &result))
	for _, b := range result.Bindings {
		words := b.Resources
		for _, f := range b.Findings {
			// The plain configuration takes its password from a variable, which is not what this is about.
			if f.Reason != "value_not_from_vault" {
				words = append(words, f.Reason)
			}
		}
		all = append(all, strings.Join(words, " "))
	}
	return all
}

func (s *scene) state() string { return read(s.t, filepath.Join(s.ws.Folder.Dir, "terraform.tfstate")) }

func TestWiringCheck(t *testing.T) {
	set := plain(files(t, "counters.tf"))
	set.variables = append(set.variables,
		sim.Variable{Key: "db_pasword_version", Value: "1"},
		sim.Variable{Key: "versions", Value: "{\n  orders = 1 # why\n  search = 1\n}", HCL: true},
		sim.Variable{Key: "TF_VAR_reports_version", Value: "1", Env: true},
	)
	set.bindings = `bindings:
  - {secret: kv-prod/db-password, workspace: db-prod, variable: db_password_version}
  - {secret: kv-prod/db-password, workspace: db-prod, variable: db_pasword_version}
  - {secret: kv-prod/db-password, workspace: db-prod, variable: versions, key: orders}
  - {secret: kv-prod/db-password, workspace: db-prod, variable: reports_version}
`
	s := play(t, set)
	variables, state := s.ws.Variables(), s.state()

	s.wobump(0, "check")
	equal(t, "the wiring", s.wiring(1), []string{
		role.Address, "no_effect", `postgresql_role.each["orders"]`, "postgresql_role.reports variable_in_environment",
	})
	s.configure("variable: db_pasword_version", "variable: versions, key: search")
	s.wiring(0)

	s.write("region.tf", `variable "region" {}`)
	equal(t, "the wiring with a required input", s.wiring(1), slices.Repeat([]string{"input_missing run_errored"}, 4))
	runs := s.wantRuns(sim.RunPlannedAndFinished, sim.RunPlannedAndFinished, sim.RunErrored)
	equal(t, "whether that is why", strings.Contains(runs[2].Err.Error(), "No value for required variable"), true)

	equal(t, "the variables afterwards", s.ws.Variables(), variables)
	equal(t, "the state afterwards", s.state(), state)
}

func TestSeededCounterChangesNothingAndThenRotates(t *testing.T) {
	set := plain(files(t, "counters.tf"))
	set.bindings = "bindings: [{secret: kv-prod/db-password, workspace: db-prod, variable: versions, key: orders}]"
	s := play(t, set)
	s.World.ExpectNewVariables()
	seed := []string{"seed", s.ws.Folder.Dir, "--workspace", "db-prod", "--yes"}

	if out := s.wobump(1, append(seed, "--var", "versions={orders = 4}")...); !strings.Contains(out, `does to postgresql_role.each["search"]`) {
		t.Errorf("a value that would drop a role is not refused for that:\n%s", out)
	}
	equal(t, "the variable after the refusal", s.ws.Variable("versions"), sim.Variable{})

	s.wobump(0, seed...)
	equal(t, "a person's plan", s.runByHand().Status, sim.RunPlannedAndFinished)

	// This password does not follow the vault.
	s.ws.SetVariable(sim.Variable{Key: "password", Value: "rotated", Sensitive: true})
	s.change(role)
	s.await("the server to see the variable", func() bool { return s.Writes(role) > 0 })
	equal(t, "the resources delivered to", s.wantOutcome(role, api.StateApplied, "").Resources, []string{`postgresql_role.each["orders"]`})
	equal(t, "the map", s.ws.Variable("versions").Value, "{\n  \"orders\" = 5\n  \"search\" = 9\n}")
	s.wantPassword("orders", sim.Version{ID: "new", Value: "rotated"}, sim.Version{ID: "old", Value: "from-a-variable"})
	s.wantPassword("search", sim.Version{ID: "old", Value: "from-a-variable"})
}
