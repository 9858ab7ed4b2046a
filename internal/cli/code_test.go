package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
)

func TestThousandsOfUnreadBindingsAndMissedUsesTakeAFewLines(t *testing.T) {
	var bindings []api.Binding
	for i := range 2000 {
		b := api.Binding{Secret: fmt.Sprint("kv/s", i/2), Workspace: fmt.Sprint("w", i), Code: api.CodeUnread, CodeMessage: "Denied."}
		if i < 100 {
			b.CodeMessage = fmt.Sprintf("Module %d is from git.", i)
		}
		b.Status, b.Message = api.StatusAdopted, "Not looked at."
		b.Missed, b.MissedCount = []api.Use{{Secret: b.Secret, Address: "role.x\x1b[2J"}}, 3
		bindings = append(bindings, b)
	}
	var out strings.Builder
	c := &console{out: newPrinter(&out)}
	c.printMissed(missedByBindings(bindings))
	c.printUnverified(bindings)
	for _, part := range []string{
		"Missed uses: 3000.", "And 2980 more", `role.x\x1b[2J`,
		"For 2000 bindings", "is sent:\n    In the workspaces w100, w1000, w1001 and 1897 more: Denied.", "And 96 other causes",
		"For 2000 adopted bindings, wobump knows of no run that sent the secret:\n    In the workspaces w0, w1, w10 and 1997 more: Not looked at.",
	} {
		if !strings.Contains(out.String(), part) {
			t.Errorf("it lacks %q", part)
		}
	}
	if lines := strings.Count(out.String(), "\n"); lines > 40 || t.Failed() {
		t.Errorf("it has %d lines:\n%s", lines, out.String())
	}
}
