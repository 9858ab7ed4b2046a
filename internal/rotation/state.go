package rotation

// A State is how far a rotation has come.
type State string

// The states of a rotation.
const (
	Pending    State = "pending"    // Will start by itself.
	Blocked    State = "blocked"    // A person must mend something.
	Running    State = "running"    // Has a target; a run is on its way.
	Held       State = "held"       // Our run waits for a person.
	Applied    State = "applied"    // Landed.
	Failed     State = "failed"     // Bumped, not known to have landed.
	Superseded State = "superseded" // Failed, and a later rotation of the binding took over.
	Canceled   State = "canceled"   // Stopped before it had a target.
)

// Open reports whether wobump is still working on a rotation in this state.
func (s State) Open() bool { return s == Pending || s == Blocked || s == Running || s == Held }

// Live reports whether the state can still change. A failed rotation may yet be delivered.
func (s State) Live() bool { return s.Open() || s == Failed }

// A Condition is a state with its reason.
type Condition struct {
	State  State
	Reason Reason
}

// Conditions lists those that a rotation can be in.
func Conditions() (all []Condition) {
	for state, reasons := range map[State][]Reason{
		Pending: {
			Checking, Debounce, EarlierRun, RunLimit, NotYetValid, TerraformUnavailable, VaultUnavailable,
			Frozen, AwaitingProducer, AwaitingConsumer, OutsideWindow,
		},
		Blocked: {
			WorkspaceNotFound, PermissionDenied, LocalExecution, NoConfiguration, TerraformTooOld, VariableMissing, VariableSensitive,
			VariableShadowed, VariableNotInteger, SecretNotFound, SecretDisabled, SecondProducer, WritesOwnSecret, WritesOtherSecret,
			SecretNotWritten, ResourceNotWritten, LoopSuspected, ChangedOutside,
		},
		Running: {
			Queued, WorkspaceLocked, BehindRun, Planning, Applying, AwaitingVersion, Discarding, Retrying,
			Checking, Debounce, EarlierRun, RunLimit, NotYetValid, TerraformUnavailable, VaultUnavailable,
		},
		Held:       {UnrelatedChanges, PlanUnreadable, ManualApply, Policy},
		Applied:    {"", OtherRun},
		Failed:     {NoEffect, RunRefused, RunErrored, RunDiscarded, RunCanceled, RunReplaced, HoldExpired, Unverified, NoNewVersion, BindingRemoved},
		Superseded: {""},
		Canceled:   {"", BindingRemoved, NotDue, ChangedOutside},
	} {
		for _, reason := range reasons {
			all = append(all, Condition{state, reason})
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
