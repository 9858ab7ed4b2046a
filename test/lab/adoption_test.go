//go:build full

package lab

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/internal/sim/terraform"
)

// The commands are those of the README, in a folder that has nothing but the workspace's code.
func TestFromAPasswordInStateToItsFirstRotation(t *testing.T) {
	t.Parallel()
	const source = "testdata/in-state"
	bound := role
	bound.Address = "module.app.postgresql_role.this"
	folder := t.TempDir()
	infra := filepath.Join(folder, "infra")
	must(t, os.CopyFS(infra, os.DirFS(source)))

	s := &scene{t: t, Lab: newLab(t, "")}
	s.World.ExpectNewVariables()
	old := s.SeedSecret(bound)
	var err error
	s.ws, err = s.AddWorkspace(t.Context(), sandbox.WorkspaceSpec{Name: bound.Workspace, Source: source})
	must(t, err)
	t.Cleanup(s.explainFailure)
	s.apply()
	s.wantPassword("app", old)
	equal(t, "whether the state holds the password at first", strings.Contains(s.state(), old.Value), true)

	report := s.commandIn(folder, 1, "discover")
	for _, text := range []string{bound.Secret(), "modules/role/main.tf:22", "wobump migrate"} {
		s.wantMessage(report, text)
	}

	s.commandIn(folder, 0, "migrate", "./infra", "--write")
	migrated, err := terraform.ReadFiles(os.DirFS(infra))
	must(t, err)
	s.ws.Upload(sim.Files(migrated))
	equal(t, "what the move does", s.actions(s.runByHand()), []string{"update " + bound.Address})
	s.wantPassword("app", old)
	equal(t, "whether the state holds the password after the move", strings.Contains(s.state(), old.Value), false)
	earlier := read(t, filepath.Join(s.ws.Folder.Dir, "terraform.tfstate.backup"))
	equal(t, "whether the state before it does", strings.Contains(earlier, old.Value), true)

	s.wantMessage(s.commandIn(folder, 1, "discover", "--bindings", "bindings.d"), "1 new")
	s.commandIn(folder, 0, "seed", "--all", "--yes")
	s.commandIn(folder, 0, "check")

	// The server gets the files that discover wrote, and from the lab only its address, its log and its callers' tokens.
	s.configure(sandbox.TerraformSettings, read(t, filepath.Join(folder, "wobump.yaml")))
	must(t, os.CopyFS(filepath.Join(filepath.Dir(s.ConfigFile), "bindings.d"), os.DirFS(filepath.Join(folder, "bindings.d"))))
	s.server, err = s.Start(inTime(t))
	must(t, err)
	_, err = s.server.AwaitAdoption(t.Context())
	must(t, err)
	s.awaitMatches()
	rotated := s.change(bound)
	s.wantApplied(bound)
	s.wantPassword("app", rotated, old)
	equal(t, "the places that hold the new password", s.gather().Holding(rotated.Value), nil)
}

// actions returns what a run's plan does to each resource that it changes.
func (s *scene) actions(run sim.Run) (all []string) {
	s.t.Helper()
	var plan struct {
		Changes []struct {
			Address string
			Change  struct{ Actions []string }
		} `json:"resource_changes"`
	}
	must(s.t, json.Unmarshal([]byte(read(s.t, filepath.Join(s.ws.Folder.Dir, run.ID+".json"))), &plan))
	for _, c := range plan.Changes {
		if actions := strings.Join(c.Change.Actions, ","); actions != "no-op" {
			all = append(all, actions+" "+c.Address)
		}
	}
	return all
}
