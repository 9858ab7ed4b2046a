// Package sim holds stateful stand-ins for Entra, Key Vault, Event Grid, HCP
// Terraform and a little of Azure Resource Manager. They answer under the real
// host names and are as awkward as the real services, so that what works against
// them has a chance in production.
//
//	world := sim.New(sim.Options{})
//	vault := world.Vault("kv-prod")
//	vault.Set("db-password")
//	ws := world.AddWorkspace(sim.WorkspaceSpec{
//		Name:      "db-prod",
//		Variables: []sim.Variable{{Key: "db_version", Value: "1"}},
//		Resources: []sim.Resource{{
//			Address: "postgresql_role.app", Variable: "db_version", Version: 1, Secret: "kv-prod/db-password",
//		}},
//	})
//	world.Inject(sim.Fault{Op: sim.OpCreateRun, Times: 1, Hook: sim.LoseReply})
//
//	// Start the server with world.Env(), and with world as its transport or behind world.StartProxy().
//	version := vault.Set("db-password")
//	grid := sim.Subscription{Client: client, URL: webhookURL, Token: webhookToken}
//	_, err := grid.Deliver(ctx, version.Event())
//
//	// Once the run has applied, ws.LastSend("postgresql_role.app") names version.ID,
//	// world.Violations() is empty, and nothing in world.Planted() is in the server's log.
//
// # The model and the real Terraform
//
// A workspace with Resources has its runs worked out by a model of Terraform. One
// with a Folder has them done by the real program, whose providers reach the World
// through its proxy, as [World.ProviderEnv] tells them. The API is the same for both.
//
// # Time and concurrency
//
// A World starts no timer, and a goroutine only to wait for the real Terraform.
// Every call first replays, in order, what would have happened since the previous
// one, so the model works the same on the real clock and inside a
// [testing/synctest] bubble.
//
// One mutex guards a World with its vaults and workspaces, and what they return
// is a copy. The edit functions given to Configure and EditResource run under
// that mutex and must not call back; a fault's [Hook] runs outside it and may.
//
// A mistake in a test's setup, such as naming a resource that does not exist, panics.
package sim
