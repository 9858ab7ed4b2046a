package record

import (
	"time"

	"github.com/wobump/wobump/internal/reason"
)

// A State is how far a rotation has come.
type State string

// The states of a rotation. make generate copies their comments to docs/reference/reasons.md.
const (
	// Pending means that the rotation will start by itself. You can cancel it, unless its message says that the
	// counter is already raised.
	Pending State = "pending"
	// Blocked means that you must fix something before the rotation can start. A binding that has such a fault and no
	// rotation is broken.
	Blocked State = "blocked"
	// Running means that wobump has raised the counter, and a run is on its way.
	Running State = "running"
	// Held means that wobump's run waits for you to confirm or discard it in HCP Terraform. Until then, no other run
	// in the workspace can start. The rotation's run_url links to the run.
	Held State = "held"
	// Failed means that the counter is raised, but wobump cannot show that the secret was sent. A retry raises the
	// counter again. The rotation also becomes applied if a later run, by anybody, sends the secret.
	Failed State = "failed"
	// Applied means that the rotation has landed: a run sent the secret to the addresses in the rotation's resources.
	// There is no reason if the run was wobump's own.
	Applied State = "applied"
	// Superseded means that a later rotation of the binding took over. This one had failed, or was a renewal whose new
	// version the vault had not listed. It has no reason.
	Superseded State = "superseded"
	// Canceled means that the rotation was stopped before it raised the counter. There is no reason if somebody
	// canceled it by hand.
	Canceled State = "canceled"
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
	// Obstructed is set while a run waits behind something that only a person can clear: a lock, or an unconfirmed run.
	Obstructed bool `json:"obstructed,omitempty"`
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
func Conditions() []Condition {
	all := []Condition{{State: Applied}, {State: Superseded}, {State: Canceled}}
	for _, d := range reason.Definitions() {
		for _, state := range d.States {
			all = append(all, Condition{State(state), d.Code})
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
