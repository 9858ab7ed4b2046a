//go:build full

package lab

import (
	"os"
	"path/filepath"
	"testing"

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
