package record

import (
	"time"

	"github.com/wobump/wobump/internal/reason"
)

// A State is how far a rotation has come.
type State string

// The states of a rotation.
const (
	Pending    State = "pending"    // It will start by itself.
	Blocked    State = "blocked"    // A person must mend something.
	Running    State = "running"    // It has a target, and a run is on its way.
	Held       State = "held"       // Our run waits for a person.
	Applied    State = "applied"    // It has landed.
	Failed     State = "failed"     // It is bumped, and not known to have landed.
	Superseded State = "superseded" // It failed, and a later rotation of the binding took over.
	Canceled   State = "canceled"   // It was stopped before it raised the counter.
)

// Open reports whether wobump is still working on a rotation in this state.
func (s State) Open() bool { return s == Pending || s == Blocked || s == Running || s == Held }

// Live reports whether the state can still change. A failed rotation may yet be delivered.
func (s State) Live() bool { return s.Open() || s == Failed }

// Progress is a rotation's state, with the reason and the message that go with it.
type Progress struct {
	State   State       `json:"state"`
	Reason  reason.Code `json:"reason"`
	Message string      `json:"message"`
}

// A Delay is why a rotation cannot go on now.
type Delay struct {
	Progress
	// Until is when to decide again, or zero if only a change of some record ends the delay.
	Until time.Time
	// FreezeID is set if a freeze is the cause.
	FreezeID string
	// StuckAt is when people are told that the rotation still waits, or zero if they never are.
	StuckAt time.Time
}

// A Condition is a state with its reason.
type Condition struct {
	State  State
	Reason reason.Code
}

// Conditions lists those that a rotation can be in.
func Conditions() (all []Condition) {
	for state, codes := range map[State][]reason.Code{
		Pending: {
			reason.Checking, reason.Debounce, reason.EarlierRun, reason.RunLimit, reason.NotYetValid, reason.TerraformUnavailable, reason.VaultUnavailable,
			reason.Frozen, reason.AwaitingProducer, reason.AwaitingConsumer, reason.OutsideWindow,
		},
		Blocked: {
			reason.WorkspaceNotFound, reason.PermissionDenied, reason.LocalExecution, reason.NoConfiguration, reason.TerraformTooOld, reason.VariableMissing, reason.VariableSensitive,
			reason.VariableShadowed, reason.VariableNotInteger, reason.SecretNotFound, reason.SecretDisabled, reason.SecondProducer, reason.WritesOwnSecret, reason.WritesOtherSecret,
			reason.SecretNotWritten, reason.ResourceNotWritten, reason.LoopSuspected, reason.CounterContested, reason.ChangedOutside,
			reason.WrongSecret, reason.ValueNotFromVault, reason.SecretPinned, reason.SecretReadEarly, reason.CannotRotate, reason.InputMissing,
		},
		Running: {
			reason.Queued, reason.WorkspaceLocked, reason.BehindRun, reason.Planning, reason.Applying, reason.AwaitingVersion, reason.Discarding, reason.Retrying,
			reason.Checking, reason.Debounce, reason.EarlierRun, reason.RunLimit, reason.NotYetValid, reason.TerraformUnavailable, reason.VaultUnavailable,
		},
		Held:       {reason.UnrelatedChanges, reason.UnappliedCode, reason.PlanUnreadable, reason.ManualApply, reason.Policy},
		Applied:    {"", reason.OtherRun},
		Failed:     {reason.NoEffect, reason.RunRefused, reason.RunErrored, reason.RunDiscarded, reason.RunCanceled, reason.RunReplaced, reason.HoldExpired, reason.Unverified, reason.NoNewVersion, reason.BindingRemoved},
		Superseded: {""},
		Canceled:   {"", reason.BindingRemoved, reason.NotDue, reason.ChangedOutside, reason.ResourceRecreated},
	} {
		for _, code := range codes {
			all = append(all, Condition{state, code})
		}
	}
	return all
}

// A Trigger is what opened a rotation.
type Trigger string

// The triggers.
const (
	ByEvent   Trigger = "event"
	BySweep   Trigger = "sweep"
	ByHand    Trigger = "manual"
	ByRenewal Trigger = "renewal"
)

// Triggers lists them all.
func Triggers() []Trigger { return []Trigger{ByEvent, BySweep, ByHand, ByRenewal} }

// A Cause is why a binding needs a rotation.
type Cause struct {
	Trigger Trigger
	Actor   string
	Version string
	Message string
	// At is when the change was made, or zero if that is not known.
	At time.Time
}
