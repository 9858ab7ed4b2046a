package reason

// What a running rotation is doing.
var (
	Queued = define("queued", in{running},
		"wobump is creating the run, or the run is about to start.",
		nothing)

	WorkspaceLocked = define("workspace_locked", in{running},
		"Somebody has locked the workspace. wobump never unlocks a workspace.",
		"Ask the owner of the lock to unlock the workspace in HCP Terraform. The run then starts by itself.")

	BehindRun = define("behind_run", in{running},
		"Somebody else's run is ahead in the workspace's queue. That run may be waiting for a confirmation.",
		"Open the link in the message. If that run waits for a person, have it confirmed or discarded. wobump's run then starts by itself.")

	Planning = define("planning", in{running},
		"The run is planning, or it waits for a run slot, an agent or a run task.",
		nothing)

	Applying = define("applying", in{running},
		"HCP Terraform is applying the run.",
		nothing)

	AwaitingVersion = define("awaiting_version", in{running},
		"A renewal's run was applied, and the vault does not list the new version yet.",
		nothing)

	Discarding = define("discarding", in{running},
		"wobump is discarding its own run. The message says why.",
		nothing)

	Retrying = define("retrying", in{running},
		"wobump will start another run, with a new number. If the last run errored, the message says "+
			"[where](rotation.md#when-a-run-errors).",
		"Nothing, if the error was temporary. Otherwise open the run in HCP Terraform, and fix the error. If the plan failed because "+
			"a provider logs in with the secret, plan only the rotation: `wobump retry ID --targeted`")
)
