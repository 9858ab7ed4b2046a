//go:build full

package lab

import (
	"os"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/test/built"
)

func TestRealDemoPassesAndCleansUp(t *testing.T) {
	t.Parallel()
	temp := t.TempDir()
	demo, err := sandbox.Spawn(inTime(t), t.TempDir(), []string{"TMPDIR=" + temp}, built.Binary(t, "sandbox"),
		"demo-real", "--server", built.Binary(t, "server"), "--tools", tools, "--examples", examples)
	must(t, err)
	status, err := demo.Wait(t.Context())
	must(t, err)
	output := demo.Log()
	if status != 0 || strings.Contains(output, "planted-") {
		t.Fatalf("the demo ended with status %d, or printed a secret:\n%s", status, output)
	}
	rest := output
	for _, text := range []string{
		"No changes.", "refused the new password", "accepted the old password",
		`"1" -> "2"`, "accepted the new password", "refused the old password", "Every step passed its checks.",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("the demo lacks %q in its place:\n%s", text, output)
		}
	}
	left, err := os.ReadDir(temp)
	must(t, err)
	equal(t, "the number of files left", len(left), 0)
}
