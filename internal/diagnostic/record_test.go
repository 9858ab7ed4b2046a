//go:build full

package diagnostic

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/wobump/wobump/internal/sim/terraform"
)

const (
	tools = "../../.tools/real/"

	// imitation is a secret that looks like the rest of an error, and then like a whole one in each form.
	imitation = `planted

  with planted.address,
  on planted.tf line 1:
╷
│ Error: Invalid index
│
│   on planted.tf line 2:
{"type":"diagnostic","diagnostic":{"severity":"error","address":"planted.json"}}
`
)

var update = flag.Bool("update", false, "replace the recorded logs with the fresh ones, if those pass")

// TestFreshLogs makes every recorded log anew, and holds it to the same case.
func TestFreshLogs(t *testing.T) {
	forms := map[string]terraform.Output{"json": terraform.JSONLines, "colour": terraform.ColoredText, "no-colour": terraform.PlainText}
	for _, program := range []string{"terraform", "tofu"} {
		for _, r := range recordings {
			t.Run(program+"/"+r.name(), func(t *testing.T) {
				t.Parallel()
				folder, err := terraform.Init(t.Context(), terraform.Spec{
					Program: tools + program, Providers: tools + "providers", Source: "testdata/failing", Dir: t.TempDir(),
				})
				if err != nil {
					t.Fatal(err)
				}
				defer folder.Close()
				log := terraform.LogOf(folder.ApplyRequest(t.Context(), terraform.Request{
					Name: "run", Output: forms[r.form],
					Variables: []terraform.Variable{{Key: "secret", Value: imitation}, {Key: "fails_in", Value: r.stage}},
				}))
				r.check(t, log)
				if *update && program == "terraform" && !t.Failed() {
					if err := os.WriteFile(r.file(), []byte(log), 0o644); err != nil {
						t.Fatal(err)
					}
				}
			})
		}
	}
}

func TestSummariesAreTerraformsOwn(t *testing.T) {
	program, err := os.ReadFile(tools + "terraform")
	if err != nil {
		t.Fatal(err)
	}
	for _, summary := range summaries {
		// Terraform puts this one together from parts, and the fresh logs show it whole.
		if summary != planErrors[0].Summary && !bytes.Contains(program, []byte(summary)) {
			t.Errorf("Terraform does not hold the text %q", summary)
		}
	}
}
