package cli

import (
	"context"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// withCode has a workspace for each thing that code or earlier runs can show.
func withCode(world *sim.World) string {
	of := func(secret, workspace string) sandbox.Binding {
		return sandbox.Binding{Vault: "kv-a", Name: secret, Workspace: workspace, Variable: "counter", Address: "postgresql_role." + secret}
	}
	orders, mailer, late, unread := of("db", "orders"), of("mail", "mailer"), of("late", "late"), of("queue", "unread")
	sandbox.Fleet{orders, of("db", "reports"), mailer, late, of("other", "wrong"), of("other", "disregarded")}.AddWithCode(world)
	world.AddWorkspace(sim.WorkspaceSpec{Name: unread.Workspace, Code: sim.Files{"main.tf": "resource {"}})
	unread.AddTo(world)
	world.Workspace(late.Workspace).CreatedAgo(48 * time.Hour)
	world.Vault(late.Vault).SetWith(late.Name, sim.VersionSpec{Age: time.Hour})
	world.Vault("kv-a").SetWith("meant", sim.VersionSpec{Age: time.Hour})
	return "log: {format: json}\ndefaults: {debounce: 10ms}\n" + sandbox.Fleet{orders, mailer, late, unread, of("meant", "wrong")}.YAML() +
		of("meant", "disregarded").Entry("verify_code: false")
}

// awaitCode waits until the server has all that the world of [withCode] shows.
func awaitCode(ts *testscript.TestScript, _ []string) {
	server, ctx := stageOf(ts).server, context.Background()
	ts.Check(server.Await(ctx, "the code and the earlier runs to be read", func() (bool, error) {
		res, err := server.Client.GetSummaryWithResponse(ctx)
		if err != nil || res.JSON200 == nil {
			return false, err
		}
		summary := res.JSON200
		return summary.Uses == api.UseCounts{Bound: 3, Unbound: 3, Unread: 1} && summary.Bindings == api.StatusCounts{Behind: 1, Broken: 1, Adopted: 4}, nil
	}))
}
