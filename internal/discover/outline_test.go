package discover_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/discover"
)

func TestOutline(t *testing.T) {
	workspaces, checked := organization(), scope
	checked.CheckedBehind, checked.Selection.Tags = true, []string{"prod"}
	bound, ready := workspaces[3].Uses[0], workspaces[4].Uses[0]
	bound.Delivery, bound.ChangedAt = discover.Behind, now
	ready.NotChecked("The vault is down.")
	report := discover.NewReport(checked, workspaces)

	lines := []string{report.Headline() + report.Caveat()}
	for _, total := range report.Totals() {
		lines = append(lines, fmt.Sprint(total.Count, " ", total.Label))
	}
	for _, section := range report.Sections() {
		lines = append(lines, section.Title)
		for _, g := range section.Groups {
			line := fmt.Sprintf("%s %s %s [%d] %d new %.9s %.14s", g.Name, g.Rows[0].Where(), g.Rows[0].Detail, g.Rows[0].Note.Number, len(g.Notes), g.Before, g.Run)
			lines = append(lines, "  "+strings.Join(strings.Fields(line), " "))
		}
	}
	equal(t, strings.Join(lines, "\n"), `7 workspaces in acme (--tag prod), 1 of them with no code yet
2 secrets are in Terraform state (1 of unknown name)
1 use is ready to bind
1 use can be fixed by wobump migrate
2 uses can be fixed only by hand
1 place could not be read
1 use may still have an old secret
1 use may or may not be behind
1 use is bound or ignored
May still have an old secret: 1 use in 1 workspace
  bound use.tf:2 since 2026-03-01T12:00:00Z [0] 0 new
Ready to bind: 1 use in 1 workspace
  ready use.tf:2 var.v [0] 0 new
To fix with wobump migrate: 1 use in 1 workspace
  Old use.tf:1 in state [0] 0 new First set wobump migrate
To fix by hand: 2 uses in 2 workspaces
  unnamed source.tf:1 in state [1] 1 new
  unused source.tf:1 in state [1] 0 new
Not read: 1 place in 1 workspace
  down [2] 1 new
May or may not be behind: 1 use in 1 workspace
  ready use.tf:2 [3] 1 new
Nothing to do: 1 use in 1 workspace
  bound use.tf:2 bound [0] 0 new`)
}

func TestAReportWithoutTheVaultsDoesNotSayThatNobodyIsBehind(t *testing.T) {
	report := discover.NewReport(scope, nil)
	equal(t, len(report.Totals()), 5)
	equal(t, strings.Contains(report.Caveat(), "did not check"), true)
}
