package reason

// What is wrong with a binding that may have no rotation.
var (
	NeverDelivered = defineForBinding("never_delivered", in{},
		"[No run has sent](rotation.md#behind-on-the-first-day) the version that the secret had when you added the binding. Or no run "+
			"has sent the secret since [wrong code was fixed](code.md#verifying-a-binding). wobump starts no run for this by itself.",
		"Rotate all such bindings: `wobump rotate --behind --reason TEXT`")

	WasCanceled = defineForBinding("canceled", in{},
		"Somebody canceled the binding's rotation, so the change has not landed.",
		"Wait for the secret's next change, or rotate by hand: "+rotate)

	CounterLowered = defineForBinding("counter_lowered", in{},
		"Somebody lowered the counter.",
		"Find what writes the variable. If a `tfe_variable` resource manages it, add `ignore_changes = [value]`. The HCP Terraform "+
			"Operator resets every variable, so its workspaces cannot hold a counter. wobump's next run in the workspace raises the "+
			"counter again, except for a producer. To raise it now: "+rotate)

	RenewalDue = defineForBinding("renewal_due", in{},
		"A producer's secret was already due for renewal when you added the binding or changed its schedule, or as soon as the version "+
			"was written. In these cases [you must start the renewal yourself](renewal.md#when-you-must-start-it-yourself).",
		"If the code copies the old expiry to each new version, first make `expiration_date` change with the counter. Then renew the "+
			"secret: "+renew)

	ChangedOutside = defineForBinding("changed_outside", in{blocked, canceled},
		"The newest version of a producer's secret was not written by a renewal, as far as wobump knows. Or [a removed "+
			"producer](renewal.md#removing-a-producer) left a renewal half done. So the vault and the resources may have different "+
			"passwords. A scheduled renewal that has not begun is `canceled`. A rotation is `blocked` if its binding got `renew` while "+
			"the rotation waited to send a new version.",
		"Find out who wrote the version. Then renew the secret: "+renew+
			". For a blocked rotation, `wobump retry ID` renews the secret, and `wobump cancel ID` stops the rotation.")

	ResourceRecreated = defineForBinding("resource_recreated", in{canceled},
		"A run created or replaced a resource on a producer's counter without writing the secret. That resource now has a password "+
			"that is not in the vault. A scheduled renewal that has not begun is `canceled`.",
		"Renew the secret: "+renew)

	NoExpiry = defineForBinding("no_expiry", in{},
		"This is a warning, and the binding is not behind. The producer has only `renew.before_expiry`, and the secret's newest "+
			"version has no expiry, so the secret is never due.",
		"Set `expiration_date` on the secret, or add `renew.every` to the binding.")

	VariableInEnvironment = defineForBinding("variable_in_environment", in{},
		"This is a warning that only [`wobump check --wiring`](check.md) gives. The counter is a `TF_VAR_` environment variable, "+
			"which a tfvars file would override.",
		"Make the counter a Terraform variable.")
)
