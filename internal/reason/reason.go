// Package reason has the stable codes that say why a rotation or a binding is as it is.
//
// Each reason is defined once, with its states, its meaning and its remedy. make generate writes
// docs/reference/reasons.md from these definitions.
package reason

import "slices"

// A Code is one reason. Codes are stored, and shown by the API, the metrics and the notifications.
type Code string

// A Definition is all that users are told about a reason in general. A rotation's message adds the details.
type Definition struct {
	Code Code
	// States are those in which a rotation can have the reason, the most usual first.
	States []string
	// OfBinding is set for a reason that is mostly or only seen on a binding without a rotation.
	OfBinding bool
	// Meaning says what happened, and Remedy what to do. Both are Markdown, whose links start at docs/reference.
	Meaning, Remedy string
}

// Definitions returns those of all reasons.
func Definitions() []Definition { return slices.Clone(definitions) }

// definitions is complete once the package's variables are initialized.
var definitions []Definition

func define(code Code, states in, meaning, remedy string) Code {
	definitions = append(definitions, Definition{Code: code, States: states, Meaning: meaning, Remedy: remedy})
	return code
}

func defineForBinding(code Code, states in, meaning, remedy string) Code {
	definitions = append(definitions, Definition{Code: code, States: states, OfBinding: true, Meaning: meaning, Remedy: remedy})
	return code
}

// in lists states of a rotation. They are named here as text, because package record imports this one.
type in []string

const (
	pending  = "pending"
	blocked  = "blocked"
	running  = "running"
	held     = "held"
	applied  = "applied"
	failed   = "failed"
	canceled = "canceled"
)

// These sentences and commands are shared by several reasons.
const (
	nothing     = "Nothing. The rotation goes on by itself."
	keepsTrying = "Usually nothing. wobump tries again without limit, after waits that grow from a second to a minute."
	resumes     = "wobump then checks again by itself. To resume a blocked rotation at once: `wobump retry ID`"
	thenRetry   = "Then retry: `wobump retry ID`"
	confirm     = "Confirm or discard the run in HCP Terraform."
	rotate      = "`wobump rotate SECRET --workspace NAME --reason TEXT`"
	renew       = "`wobump rotate SECRET --reason TEXT`"
	seeCode     = "The message has [the details from the code](code.md#verifying-a-binding)."
	putBack     = "wobump discarded the run, and [put the counter back](rotation.md#putting-the-counter-back)."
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

// WaitsForOthers reports whether wobump's run waits for somebody else's lock or run.
func (c Code) WaitsForOthers() bool { return c == WorkspaceLocked || c == BehindRun }
