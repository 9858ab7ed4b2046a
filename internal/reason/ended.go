package reason

// How a rotation ended, where its state does not say enough.
var (
	OtherRun = define("other_run", in{applied},
		"A run that somebody else started sent the secret. The rotation's `run_id` is that run.",
		"Nothing.")

	NotDue = define("not_due", in{canceled},
		"The secret's expiry or the binding's `renew` changed before a scheduled renewal began, so the secret is no longer due.",
		"Nothing. wobump renews the secret when it is due again.")
)
