//go:build full

package lab

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/internal/sim/terraform"
)

// unvalidated are the examples whose provider conda-forge lacks.
var unvalidated = map[string]bool{"azapi-sensitive-body": true, "tfe-variable": true}

func TestExamplesAreValid(t *testing.T) {
	t.Parallel()
	entries, err := os.ReadDir(examples)
	must(t, err)
	for _, entry := range entries {
		if !entry.IsDir() || unvalidated[entry.Name()] {
			continue
		}
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			must(t, initExample(t, entry.Name()).Validate(t.Context()))
		})
	}
}

// The other examples are verified in the scenes that rotate them.
func TestUnvalidatedExamplesMatchTheirBindings(t *testing.T) {
	t.Parallel()
	for example, b := range map[string]sandbox.Binding{
		"azapi-sensitive-body": {Vault: "kv-prod", Name: "archive-admin-password", Workspace: "sql-archive", Variable: "admin_password_version"},
		"tfe-variable":         {Vault: "kv-staging", Name: "db-password", Workspace: "db-staging", Variable: "db_password_version"},
	} {
		t.Run(example, func(t *testing.T) {
			files, err := terraform.ReadFiles(os.DirFS(filepath.Join(examples, example)))
			must(t, err)
			s := &scene{t: t, Lab: newLab(t, files["bindings.yaml"])}
			s.SeedSecret(b)
			s.World.AddWorkspace(sim.WorkspaceSpec{Name: b.Workspace, Code: sim.Files(files), Variables: []sim.Variable{
				{Key: b.Variable, Value: "1"}, {Key: "key_vault_id", Value: s.World.Vault(b.Vault).ID()}, {Key: "resource_group_id", Value: "a-group"},
			}})
			s.server, err = s.Start(inTime(t))
			must(t, err)
			_, err = s.server.AwaitAdoption(t.Context())
			must(t, err)
			s.awaitMatches()
		})
	}
}

func initExample(t *testing.T, name string) *terraform.Folder {
	t.Helper()
	folder, err := terraform.Init(t.Context(), terraform.Spec{
		Program: tools + "/terraform", Providers: tools + "/providers", Source: filepath.Join(examples, name), Dir: t.TempDir(),
	})
	must(t, err)
	return folder
}

func TestExamplesAreFormatted(t *testing.T) {
	t.Parallel()
	must(t, terraform.CheckFormat(t.Context(), tools+"/terraform", examples))
}
