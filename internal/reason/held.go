package reason

// Why a run is held.
var (
	UnrelatedChanges = define("unrelated_changes", in{held},
		"The plan changes more than the rotation, so wobump did not apply it. The message names the addresses and the attributes.",
		confirm+
			" Or apply only the rotation: `wobump retry ID --targeted`. That is refused if the other changes are on the rotated resource "+
			"or on something it depends on, or if the plan moves a resource. To avoid the next hold, apply the pending change, or use the "+
			"setting that the message suggests: `ignore_changes`, `allow_changes`, `allow_replace` or [`targeted`](rotation.md#targeting).")

	UnappliedCode = define("unapplied_code", in{held},
		"The run uses [code that nobody has applied yet](rotation.md#unapplied-code), so wobump did not apply it. A plan does not "+
			"show everything that code does.",
		"Review the new code. "+confirm+
			" To avoid the next hold: when you discard a commit's run, also revert the commit and apply the revert.")

	PlanUnreadable = define("plan_unreadable", in{held},
		"wobump cannot tell what the plan does, so it did not apply it. If the plan could not be downloaded, wobump keeps trying, and "+
			"checks the plan when it arrives.",
		confirm+
			" If you confirm and the plan stays unreadable, the rotation ends as [unverified](#unverified). To avoid the next hold, "+
			"follow the message: remove `sensitive` from the counter's variable in the code, set `terraform.full_plans` if your "+
			"installation serves no redacted plans, or open the [network](permissions.md#network) for the download.")

	ManualApply = define("manual_apply", in{held},
		"A binding on [one of the run's counters](rotation.md#bindings-that-share-a-counter) had `apply: manual` when wobump checked "+
			"the plan. Or the run includes a raised counter that is not safe to apply unattended:\n\n"+
			"- Somebody [discarded the counter's earlier run](rotation.md#after-you-discard-a-run), or canceled a rotation on the counter.\n"+
			"- The counter's rotation is frozen.\n"+
			"- The run would send a version before its activation time (`nbf`).\n"+
			"- The run would send half of a renewal, or a secret whose renewal has not landed.\n"+
			"- The run would [renew a secret outside its schedule](renewal.md#what-a-scheduled-renewal-waits-for).",
		"Read the message, which says which case applies. "+confirm)

	Policy = define("policy", in{held},
		"A policy or a run task waits for a decision. wobump never overrides a policy.",
		"Override the policy, or discard the run, in HCP Terraform. After an override, wobump applies or holds the run as it does any "+
			"other.")
)
