package reason

// Why a rotation failed.
var (
	NoEffect = define("no_effect", in{failed},
		"The run did not raise any `*_wo_version` argument to the new number, or it missed one of the binding's `resources`.",
		"Check that the code declares the variable and passes it unchanged to the argument, that `resources` is right, and that the "+
			"state holds no higher number. A `TF_VAR_` counter is overridden by a tfvars file, and by a Terraform variable in any "+
			"variable set, even one without priority. `wobump check --wiring --workspace NAME` tests whether the counter reaches the argument, and finds such a variable set. If "+
			"somebody lowered the counter just before the run, there is nothing to fix. "+thenRetry)

	RunErrored = define("run_errored", in{failed},
		"The run errored, and no retries are left.",
		"Open the run in HCP Terraform, and fix the error at [the place that the message names](rotation.md#when-a-run-errors). "+
			thenRetry)

	RunRefused = define("run_refused", in{failed},
		"HCP Terraform refused to create the run.",
		"Fix the cause that the message quotes. "+thenRetry)

	RunDiscarded = define("run_discarded", in{failed},
		"Somebody discarded the run in HCP Terraform. wobump now [holds any run](rotation.md#after-you-discard-a-run) that would send this "+
			"change.",
		"Ask why the run was discarded. "+thenRetry)

	RunCanceled = define("run_canceled", in{failed},
		"Somebody canceled the run in HCP Terraform before its apply had finished.",
		"Ask why the run was canceled. "+thenRetry)

	RunReplaced = define("run_replaced", in{failed},
		"A manual rotation replaced the held run.",
		"Usually nothing, because the new run includes this rotation. If the new run does not land either: `wobump retry ID`")

	HoldExpired = define("hold_expired", in{failed},
		"Nobody confirmed the held run within `hold_timeout`, so wobump discarded it to free the workspace's queue.",
		"`wobump show ID` says why the run was held. Fix that cause, or be ready to confirm the next run. "+thenRetry)

	Unverified = define("unverified", in{failed},
		"The run was applied, but wobump could not read its plan. So wobump cannot tell whether the secret was sent.",
		"Make the plan readable, as [plan_unreadable](#plan_unreadable) describes. "+thenRetry)

	NoNewVersion = define("no_new_version", in{failed},
		"A renewal's run was applied, but the vault lists no version from that time.",
		"Check that the workspace writes to the vault that the binding names. "+thenRetry)

	BindingRemoved = define("binding_removed", in{failed, canceled},
		"The rotation's binding was removed. The rotation is `failed` if it had already raised the counter, and `canceled` if it had "+
			"not.",
		"Nothing, if you meant to remove the binding. The rotation cannot be retried. A failed rotation resumes if you [add the "+
			"binding again](bindings.md#removing-a-binding).")
)
