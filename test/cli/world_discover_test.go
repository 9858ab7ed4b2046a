package cli

import (
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// newcomer has one workspace that is ready to bind and behind, and two whose code its scripts upload.
func newcomer(world *sim.World) string {
	sandbox.Fleet{{Vault: "kv-a", Name: "late", Workspace: "late", Variable: "counter", Address: "postgresql_role.late"}}.AddWithCode(world)
	world.Workspace("late").CreatedAgo(48 * time.Hour)
	world.Vault("kv-a").SetWith("late", sim.VersionSpec{Age: time.Hour})
	world.AddWorkspace(sim.WorkspaceSpec{
		Name: "orders", Variables: []sim.Variable{{Key: "comment", Value: "planted-variable"}},
		Settings: sim.Settings{Repository: "acme/shop", Project: "Shop", Tags: []string{"env=prod"}, TerraformVersion: "1.9.8"},
	})
	world.AddWorkspace(sim.WorkspaceSpec{
		Name: "odd", Variables: []sim.Variable{{Key: "vault", Value: "kv-odd"}}, Settings: sim.Settings{Repository: "=<script>\x1b[2J"},
	})
	return "bindings: []\n"
}
