package reason

// Why a rotation is pending. A running rotation can have some of these reasons between two runs.
var (
	Debounce = define("debounce", in{pending, running},
		"wobump waits for more changes in the workspace, so that they can share one run.",
		"Nothing. The wait is at most ten times the `debounce` setting.")

	Checking = define("checking", in{pending, running},
		"wobump checks the secret and the workspace before it raises the counter, and reads the workspace's code if that has changed. "+
			"The checks may wait for their turn under `terraform.rate_limit`.",
		nothing)

	EarlierRun = define("earlier_run", in{pending, running},
		"An earlier run of wobump's in this workspace has not ended.",
		"Nothing, unless the earlier run is held. In that case confirm or discard it in HCP Terraform, or replace it with a manual "+
			"rotation: "+rotate)

	RunLimit = define("run_limit", in{pending, running},
		"The rotation waits for its turn to start a run. Either `terraform.max_runs` runs are under way, or HCP Terraform's [run "+
			"slots](rotation.md#run-slots) or its rate limit are used up.",
		nothing+" A manual rotation skips the wait: "+rotate)

	NotYetValid = define("not_yet_valid", in{pending, running},
		"The newest version of the secret has an activation time (`nbf`) in the future. Or this is true of another secret that "+
			"[shares the counter](rotation.md#bindings-that-share-a-counter).",
		"Nothing. The rotation starts at the activation time. To start sooner, write a version that is valid now.")

	Frozen = define("frozen", in{pending},
		"A [freeze](freezes.md) covers the workspace.",
		"Wait for the freeze to end, or end it: `wobump freeze --list`, then `wobump unfreeze ID`. An admin can also override the "+
			"freeze: `wobump rotate SECRET --override-freeze --reason TEXT`")

	AwaitingProducer = define("awaiting_producer", in{pending},
		"A [renewal](renewal.md#proof) of this secret, or of another secret on the same counter, has not landed yet.",
		"Nothing, if the renewal is under way. If the renewal has failed, fix the cause and retry the producer's rotation: `wobump "+
			"retry ID`. If [the producer was removed](renewal.md#removing-a-producer), bind a producer again and rotate it by hand.")

	AwaitingConsumer = define("awaiting_consumer", in{pending},
		"A scheduled renewal waits, because a consumer is frozen, broken or behind, and a new password would lock that consumer out.",
		"Fix the consumers that the message names; `wobump status --secret SECRET` says how. The renewal then starts by itself. A "+
			"manual rotation does not wait for consumers: "+renew)

	OutsideWindow = define("outside_window", in{pending},
		"A scheduled renewal waits for one of its `renew.windows` to open.",
		nothing+" A manual rotation skips the wait: "+renew)

	VaultUnavailable = define("vault_unavailable", in{pending, running},
		"Key Vault or Microsoft Entra does not answer. A binding with the status `unknown` can have this reason too.",
		keepsTrying+
			" If this lasts, check the vault's name, its firewall and the network. A manual rotation does not wait for the vault: "+rotate)

	TerraformUnavailable = define("terraform_unavailable", in{pending, running},
		"HCP Terraform does not answer, is still processing an upload, or has refused a call under its rate limits. On a binding that "+
			"is `unknown`, `current` or `adopted`, this reason means that a check is due and could not be made.",
		keepsTrying+" If this lasts, check HCP Terraform's status page, `terraform.address` and the network.")
)
