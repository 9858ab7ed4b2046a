// Package reason has the stable codes that say why a rotation or a binding is as it is.
// docs/reference/reasons.md has a row for each, with its remedy.
package reason

// A Code is one reason. Codes are stored, and shown by the API, the metrics and the notifications.
type Code string

// Why a rotation is pending. One that is running can wait for HCP Terraform too.
const (
	Checking             Code = "checking"
	Debounce             Code = "debounce"
	EarlierRun           Code = "earlier_run"
	RunLimit             Code = "run_limit"
	NotYetValid          Code = "not_yet_valid"
	Frozen               Code = "frozen"
	AwaitingProducer     Code = "awaiting_producer"
	AwaitingConsumer     Code = "awaiting_consumer"
	OutsideWindow        Code = "outside_window"
	TerraformUnavailable Code = "terraform_unavailable"
	VaultUnavailable     Code = "vault_unavailable"
)

// Why a rotation is blocked, or a binding broken.
const (
	WorkspaceNotFound  Code = "workspace_not_found"
	PermissionDenied   Code = "permission_denied"
	LocalExecution     Code = "local_execution"
	NoConfiguration    Code = "no_configuration"
	TerraformTooOld    Code = "terraform_too_old"
	VariableMissing    Code = "variable_missing"
	VariableSensitive  Code = "variable_sensitive"
	VariableShadowed   Code = "variable_shadowed"
	VariableNotInteger Code = "variable_not_integer"
	SecretNotFound     Code = "secret_not_found"
	SecretDisabled     Code = "secret_disabled"
	SecondProducer     Code = "second_producer"
	WritesOwnSecret    Code = "writes_own_secret" //nolint:gosec // A reason, not a credential.
	WritesOtherSecret  Code = "writes_other_secret"
	SecretNotWritten   Code = "secret_not_written"
	ResourceNotWritten Code = "resource_not_written"
	LoopSuspected      Code = "loop_suspected"
	CounterContested   Code = "counter_contested"
)

// How a workspace's code contradicts a binding, which is then broken.
const (
	WrongSecret       Code = "wrong_secret"
	ValueNotFromVault Code = "value_not_from_vault"
	SecretPinned      Code = "secret_pinned"
	SecretReadEarly   Code = "secret_read_early"
	CannotRotate      Code = "cannot_rotate"
	InputMissing      Code = "input_missing"
)

// What a running rotation is doing.
const (
	Queued          Code = "queued"
	WorkspaceLocked Code = "workspace_locked"
	BehindRun       Code = "behind_run"
	Planning        Code = "planning"
	Applying        Code = "applying"
	AwaitingVersion Code = "awaiting_version"
	Discarding      Code = "discarding"
	Retrying        Code = "retrying"
)

// Why a run is held.
const (
	UnrelatedChanges Code = "unrelated_changes"
	UnappliedCode    Code = "unapplied_code"
	PlanUnreadable   Code = "plan_unreadable"
	ManualApply      Code = "manual_apply"
	Policy           Code = "policy"
)

// Why a rotation failed.
const (
	NoEffect     Code = "no_effect"
	RunRefused   Code = "run_refused"
	RunErrored   Code = "run_errored"
	RunDiscarded Code = "run_discarded"
	RunCanceled  Code = "run_canceled"
	RunReplaced  Code = "run_replaced"
	HoldExpired  Code = "hold_expired"
	Unverified   Code = "unverified"
	NoNewVersion Code = "no_new_version"
)

// What can be the matter with the newest version of a producer's secret.
const (
	RenewalDue     Code = "renewal_due"     // It is due, and a person must start the renewal.
	ChangedOutside Code = "changed_outside" // No renewal wrote it.
	// ResourceRecreated means that a resource has since been made with a password of its own.
	ResourceRecreated Code = "resource_recreated"
	NoExpiry          Code = "no_expiry" // It will never fall due.
	NotDue            Code = "not_due"   // It is no longer due, so its renewal was canceled.
)

// The remaining reasons.
const (
	OtherRun       Code = "other_run"       // A rotation was applied by somebody else's run.
	BindingRemoved Code = "binding_removed" // A rotation has lost its binding.
	WasCanceled    Code = "canceled"        // A binding is behind since a person canceled its rotation.
	CounterLowered Code = "counter_lowered" // A binding is behind since somebody lowered its counter.
	NeverDelivered Code = "never_delivered" // A binding was already behind when it was bound.
	// VariableInEnvironment is a warning of wobump check: a tfvars file could override a TF_VAR_ counter.
	VariableInEnvironment Code = "variable_in_environment"
)

// NeedsPerson reports whether a rotation that is blocked for this reason stays so until a person retries or rotates.
func (c Code) NeedsPerson() bool {
	return c.Harmful() || c == LoopSuspected || c == CounterContested || c == ChangedOutside
}

// Harmful reports whether a bump is taken back for this reason.
func (c Code) Harmful() bool {
	return c == WritesOwnSecret || c == WritesOtherSecret || c.HalfRenewal()
}

// OfCode reports whether the reason is one in which the code contradicts a binding.
func (c Code) OfCode() bool { return c.SendsWrongValue() || c == InputMissing }

// SendsWrongValue reports whether the code would deliver a bump with something other than the secret's newest version,
// or leave a resource with wrong contents under the new number.
func (c Code) SendsWrongValue() bool {
	return c == WrongSecret || c == ValueNotFromVault || c == SecretPinned || c == SecretReadEarly || c == CannotRotate
}

// HalfRenewal reports whether a renewal's password would reach only some of those that need it.
func (c Code) HalfRenewal() bool { return c == SecretNotWritten || c == ResourceNotWritten }

// WaitsForOthers reports whether our run waits for somebody else's lock or run.
func (c Code) WaitsForOthers() bool { return c == WorkspaceLocked || c == BehindRun }
