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
// # Code
//
// A workspace's Code is its first configuration: [Files], [Files.WithLinks] or a raw [Archive].
// [Workspace.Upload] makes a new current one that nobody has applied, and a run keeps the one
// that was current when it was created. The real Terraform runs those files. The model does not
// read them, so a test keeps its Resources and its Code in step; it only plans a changed output
// for each upload. Only [Workspace.AddResourcesOfCode] and [Workspace.Commit] work the resources
// out from plain code.
//
//	ws.Upload(ws.Files().With("main.tf", edited))  // pushed, and not applied
//	id := ws.QueueRun(sim.RunSpec{})               // once it is confirmable, ws.Discard(id)
//	ws.UploadAndApply(sim.Files{"main.tf": text})  // pushed, with a person's run that applies it
//	source := world.PublishModule("role/postgresql", "1.0.0", sim.Files{"main.tf": module})
//
// A download is [OpDownloadConfiguration] or [OpDownloadModule], and then [OpReadArchive] at a
// planted link.
//
// # History
//
// A model's workspace starts with one past run, which applied the first configuration and created
// the Resources. The API lists it, and it is the current run, but [Workspace.Runs] leaves it out.
// It is as old as the workspace or the last [Workspace.AddResource]; see [Workspace.CreatedAgo] and
// NoHistory. A real workspace gets its past run from [Workspace.Provision].
//
// A person's [RunSpec] can replace resources, destroy them or only refresh, and any apply creates
// a resource that is Absent. [Vault.Restore] takes a secret back to an older version.
//
// # Applies and logs
//
// A run has a plan and an apply, which can be included with it or read alone ([OpReadPlan], [OpReadApply]). Each has
// a planted link to its log ([OpReadLog]), which takes limit and offset and lasts 25 hours. A log begins with STX, and
// ends with ETX unless its phase is under way or was canceled. It has JSON lines, or coloured text with ConsoleLogs.
// The real Terraform's is as Terraform wrote it. When the model errors, its log has a warning and then an error at
// [ErrorAddress], [ErrorFile] and [ErrorLine], both with planted text in summary, detail and snippet.
//
// # What stalls a rotation
//
//	Settings{AgentsDown: true}                             // runs stay in planning
//	Settings{ExecutionMode: "agent", AgentPool: "apool-1"} // runs stay in plan_queued until SetRunSlots gives the pool some
//	Settings{PostApplyTask: time.Hour}                     // a run can be canceled after its apply has finished
//	Settings{HYOK: true}                                   // every sensitive value is redacted to one constant
//	Resource{Drift: sim.SensitiveAttribute}                // a sensitive value changes; see also NoSensitiveValue
//	Resource{Unknown: "password", UnknownOptional: true}   // the plain twin of password_wo turns unknown
//	Resource{LogsInAs: "postgresql_role.app"}              // plans that cover it error until the role has the new secret
//	Resource{DependsOn: []string{"postgresql_database.x"}} // a targeted run plans that too
//	Fault{Subject: "db-prod", Hook: sim.Slow(d)}           // every call about the workspace, its runs, plans and logs
//	Fault{Op: sim.OpCreateRun, Hook: sim.StillProcessing}  // the 422 that follows an upload
//
// # Tokens
//
// The account's details link to the calling token ([OpReadToken]), whose expired-at is null until
// [World.ExpireTerraformToken] sets it. From that time on the token gets a 401. [World.IssueTerraformToken]
// makes a replacement, and [World.SetTokenLink] takes the link away or has it give a 404.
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
