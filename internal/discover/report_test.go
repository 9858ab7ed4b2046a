package discover_test

import (
	"testing"

	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/remote"
)

func named(name string) remote.Workspace { return remote.Workspace{Name: name} }

// organization has a workspace for each step, out of order.
func organization() []*discover.Workspace {
	ready := role("ephemeral", "var.v")
	return []*discover.Workspace{
		scene{Workspace: named("unused"), source: data}.judged(),
		scene{Workspace: named("unnamed"), source: unnamed}.judged(),
		scene{Workspace: remote.Workspace{Name: "Old", TerraformVersion: "1.9.0"}, source: data, use: plainRole, migration: movedRole}.judged(),
		scene{Workspace: named("bound"), source: ephemeral, use: ready, Configured: boundIn("bound")}.judged(),
		scene{Workspace: named("ready"), source: ephemeral, use: ready}.judged(),
		scene{Workspace: remote.Workspace{Name: "new", NoConfiguration: true}}.judged(),
		discover.NewWorkspace(new(named("down")), discover.NotRead("It is down."), discover.Configured{}),
	}
}

func TestCounts(t *testing.T) {
	report := discover.NewReport(scope, organization())
	equal(t, report.Counts, discover.Counts{Workspaces: 7, WithoutCode: 1, SecretsInState: 2, UnnamedInState: 1, Bind: 1, Migrate: 1, Manual: 2, Unread: 1, None: 1})
	equal(t, report.InState, []discover.StoredSecret{
		{Secret: "kv-a/db", Workspaces: []string{"Old", "unused"}},
		{Address: "data.azurerm_key_vault_secret.db", Workspaces: []string{"unnamed"}},
	})
}

func TestPassed(t *testing.T) {
	for want, uses := range map[bool][]discover.Use{
		true: {{Step: discover.None}, {Step: discover.None, Delivery: discover.Current}, {Step: discover.None, Delivery: discover.Unknown}},
		false: {
			{Step: discover.Bind},
			{Step: discover.Migrate},
			{Step: discover.Manual},
			{Step: discover.Unread},
			{Step: discover.None, Delivery: discover.Behind},
			{Step: discover.None, Delivery: discover.Unchecked},
		},
	} {
		for _, u := range uses {
			if got := discover.NewReport(scope, []*discover.Workspace{{Uses: []*discover.Use{&u}}}).Passed(); got != want {
				t.Errorf("%s %s: got %t", u.Step, u.Delivery, got)
			}
		}
	}
}
