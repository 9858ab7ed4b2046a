package reason

// Which check fails, so that a rotation is blocked or a binding is broken.
var (
	WorkspaceNotFound = define("workspace_not_found", in{blocked},
		"The workspace does not exist, or wobump's token has no access to it. HCP Terraform gives the same answer in both cases.",
		"Correct the binding's `workspace`, or give the token's team access to the workspace. "+resumes)

	PermissionDenied = define("permission_denied", in{blocked},
		"HCP Terraform or Azure refused wobump's credential. The credential has expired, or it lacks a permission.",
		"Replace the expired credential, or grant the [permission](permissions.md) that the message names. "+resumes)

	LocalExecution = define("local_execution", in{blocked},
		"The workspace uses local execution, so HCP Terraform cannot run it.",
		"Set the workspace's execution mode to remote or agent. "+resumes)

	NoConfiguration = define("no_configuration", in{blocked},
		"The workspace has no Terraform code.",
		"Upload a configuration, or connect a repository. "+resumes)

	TerraformTooOld = define("terraform_too_old", in{blocked},
		"The workspace uses a Terraform version that has no write-only arguments.",
		"Set the workspace to Terraform 1.11 or later. "+resumes)

	VariableMissing = define("variable_missing", in{blocked},
		"The workspace does not have the counter's variable, or the variable does not have the counter's key. The server never "+
			"creates either.",
		"Create the variable with the whole value that the code gives it now; [`wobump seed`](check.md) does this for you. Or add the "+
			"key, or correct the binding. "+resumes)

	VariableSensitive = define("variable_sensitive", in{blocked},
		"The counter's variable is marked as sensitive, so wobump cannot read it.",
		"Delete the variable, and create it again without the sensitive mark. Keep counters and secrets in separate variables. "+resumes)

	VariableShadowed = define("variable_shadowed", in{blocked},
		"A priority variable set overrides the counter's variable, so raising the counter would have no effect.",
		"Remove the variable from the variable set that the message names. "+resumes)

	VariableNotInteger = define("variable_not_integer", in{blocked},
		"The counter is not [a whole number](configuration.md#counters), or its variable is a map that is not marked as HCL.",
		"Make the counter a whole number, mark the map as HCL, or correct the binding's `key`. "+resumes)

	SecretNotFound = define("secret_not_found", in{blocked},
		"The vault has no secret with this name.",
		"Create or recover the secret, or correct the binding's `secret`. "+resumes)

	SecretDisabled = define("secret_disabled", in{blocked},
		"The newest version of the secret is disabled. Terraform does not fall back to an older version.",
		"Enable the newest version, or write a new one. "+resumes)

	SecondProducer = define("second_producer", in{blocked},
		"A configuration file gives this binding `renew`, but a binding from the API [is already the secret's "+
			"producer](bindings.md#when-both-declare-one). A secret can have only one producer.",
		"Remove `renew` from one of the two bindings. "+resumes)
)

// How a workspace's code contradicts a binding.
var (
	WrongSecret = define("wrong_secret", in{blocked},
		"In the workspace's code, the counter sends other secrets than the binding's secret. "+seeCode,
		"Correct the binding's `secret`, the code, or the variable that selects the secret. "+resumes)

	ValueNotFromVault = define("value_not_from_vault", in{blocked},
		"In the workspace's code, the counter sends only a constant or an input variable, and nothing from Key Vault. "+seeCode,
		"Read the secret with `ephemeral \"azurerm_key_vault_secret\"`. "+resumes)

	SecretPinned = define("secret_pinned", in{blocked},
		"The workspace's code reads the secret at a fixed `version`, so a rotation would send the old value again. "+seeCode,
		"Remove the `version` argument. "+resumes)

	SecretReadEarly = define("secret_read_early", in{blocked},
		"A producer's code reads its secret back without waiting for the write, so it would read the old value. "+seeCode,
		"[Make the read wait for the write](patterns.md#reading-the-secret-back). "+resumes)

	CannotRotate = define("cannot_rotate", in{blocked},
		"The counter feeds a [Kubernetes secret](migrating.md#kubernetes-secrets) that is immutable. Or the Kubernetes secret has a "+
			"second write-only map, which raising the counter would delete. "+seeCode,
		"Remove `immutable`. For two maps, feed both revisions from one counter that starts above both. "+resumes)

	InputMissing = define("input_missing", in{blocked},
		"A required variable has no value, so the plan would fail. "+seeCode,
		"Set the variable in the workspace. A value that people pass with each run does not reach wobump's runs. "+resumes)
)

// Why a rotation stays blocked until a person retries it or rotates by hand.
var (
	WritesOwnSecret = define("writes_own_secret", in{blocked},
		"The counter also writes the binding's own secret, so each rotation would start the next one. "+putBack,
		"Give the `azurerm_key_vault_secret` a counter of its own. If this workspace is meant to generate the secret, give the "+
			"binding [`renew`](renewal.md) instead. "+thenRetry)

	WritesOtherSecret = define("writes_other_secret", in{blocked},
		"The counter also writes another Key Vault secret. "+putBack,
		"Give that secret's resource a counter of its own. If you want both to change together, list the resource in the binding's "+
			"`allow_changes` instead. "+thenRetry)

	SecretNotWritten = define("secret_not_written", in{blocked},
		"A renewal would set a new password without writing it to the vault, so nobody would know the password. "+putBack,
		"Feed the counter to the secret's `value_wo_version`, or remove `renew` from the binding. "+thenRetry)

	ResourceNotWritten = define("resource_not_written", in{blocked},
		"A renewal would write the new password to the vault, but not to one of the binding's `resources`. "+putBack,
		"Feed the counter to that resource, or correct the binding's `resources`. "+thenRetry)

	CounterContested = define("counter_contested", in{blocked},
		"Something undid wobump's write to the counter three times in a row, so wobump stopped writing.",
		"Find what else writes the variable, and stop it. [counter_lowered](#counter_lowered) names the usual causes. "+thenRetry)

	LoopSuspected = define("loop_suspected", in{blocked},
		"The binding has rotated `max_rotations_per_day` times in 24 hours. A run may be writing the secret, which starts the next "+
			"rotation.",
		"Find what keeps writing the secret; it may be another workspace. If the secret really changes this often, raise "+
			"`max_rotations_per_day`. "+thenRetry)
)
