package rotation

import (
	"cmp"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/phrase"
)

// A Run is our one run in a workspace, from before its creation until it has been credited.
type Run struct {
	Marker   Marker    `json:"marker"`
	MarkedAt time.Time `json:"marked_at"`
	// ID is empty until HCP Terraform is known to have created the run.
	ID string `json:"id,omitempty"`
	// Members are the ids of the rotations that it was made for. It also carries all earlier bumps.
	Members []string `json:"members"`
	Targets []string `json:"targets,omitempty"`

	Phase      Phase     `json:"phase,omitempty"`
	PhaseSince time.Time `json:"phase_since,omitzero"`
	PollAt     time.Time `json:"poll_at"`
	Showing    Showing   `json:"showing"`
	HeldAt     time.Time `json:"held_at,omitzero"`
	// Waited is set if another run may have gone between the bump and ours.
	Waited bool `json:"waited,omitempty"`

	// Absences counts the polls at which the plan should have been served and was not.
	Absences int      `json:"absences,omitempty"`
	Verdict  *Verdict `json:"verdict,omitempty"`
	// Unwanted is a reason to discard the run that has nothing to do with its plan.
	Unwanted Reason `json:"unwanted,omitempty"`
	// Approved and Ending are stored before wobump applies or discards the run. Ending says why; without
	// it, a discard was a person's.
	Approved bool   `json:"approved,omitempty"`
	Ending   Reason `json:"ending,omitempty"`

	// Outage is set while calls about the run fail, and Blocked if a person must mend that.
	Outage  *Outage `json:"outage,omitempty"`
	Blocked Reason  `json:"blocked,omitempty"`
}

// An Obstruction is what a waiting run waits for.
type Obstruction struct {
	// Run is somebody else's run that is ahead of it.
	Run    string
	Locked bool
	// Holder is the run that holds the workspace, or last did.
	Holder string
}

// An Act is what to do with our run.
type Act int

// The acts.
const (
	Wait Act = iota
	Apply
	Discard
	// Finish means that the run has ended, and is to be credited.
	Finish
)

// Follow takes the status of our run, and decides what to do with it. The unit must be committed
// before that is done.
func (u *WorkspaceUnit) Follow(st RunStatus, ahead Obstruction) Act {
	run := u.Run
	if st.Phase != run.Phase {
		run.Phase, run.PhaseSince = st.Phase, u.Now
	}
	run.PollAt = u.Now.Add(u.pace(u.Now.Sub(run.PhaseSince)))
	// Every run is pending for a moment. That counts only if the workspace has been busy meanwhile.
	busy := ahead.Run != "" || ahead.Locked || ahead.Holder != u.Reviewed.CurrentRun
	run.Waited = run.Waited || st.Delayed || st.Phase == PhaseWaiting && busy
	if st.Phase.Final() {
		if u.WantsPlan(st) {
			return Wait
		}
		return Finish
	}
	if run.Ending == "" {
		run.Ending = u.ending(st)
	}
	switch {
	case st.Phase == PhaseApplying:
		run.show(Running, Applying, applyingMessage)
	case run.Ending != "":
		run.show(Running, Discarding, "wobump is discarding its run ("+string(run.Ending)+").")
		if st.Phase.Discardable() {
			run.PollAt = u.Now.Add(u.Limits.PollInterval)
			return Discard
		}
	case st.Phase == PhaseWaiting:
		u.showQueue(ahead)
	case st.Phase == PhaseDecision:
		u.hold(Policy, "A policy or a run task waits for a decision, which wobump never makes. Override it or discard the run in HCP Terraform.")
	case st.Phase != PhaseConfirmable || run.Verdict == nil:
		run.show(Running, Planning, "The run is being planned.")
	case run.Verdict.Hold != PlanUnreadable && u.carriesWithheld() != "":
		u.hold(ManualApply, "The run carries a bump that "+u.carriesWithheld()+". It goes on once that has passed; or confirm or discard it in HCP Terraform.")
	case run.Verdict.Hold != "":
		u.hold(run.Verdict.Hold, run.Verdict.Message)
	default:
		u.approve()
		return Apply
	}
	return Wait
}

const applyingMessage = "The run is being applied."

// ending returns the reason for which wobump should discard its run, if there is one.
func (u *WorkspaceUnit) ending(st RunStatus) Reason {
	run, v := u.Run, u.Run.Verdict
	expiry, expires := u.holdExpiry()
	switch {
	case !st.Phase.Discardable():
		return ""
	case v != nil && v.Discard != "":
		return v.Discard
	case slices.ContainsFunc(u.members(), u.frozen):
		return Frozen
	case run.Unwanted != "":
		return run.Unwanted
	case run.targetingHelps() && !slices.ContainsFunc(u.members(), func(r *Rotation) bool { return !r.allowsTargeting() }):
		return UnrelatedChanges
	case expires && !expiry.After(u.Now) && (st.Phase == PhaseDecision || v != nil && v.Hold != "" || u.carriesWithheld() != ""):
		return HoldExpired
	}
	return ""
}

// carriesWithheld says why our run must not deliver one of the bumps in its plan, or returns "".
func (u *WorkspaceUnit) carriesWithheld() (why string) {
	for _, r := range u.counted() {
		why = cmp.Or(why, u.withheld(r))
	}
	return why
}

// targetingHelps reports whether the run is held for changes that a targeted one might leave out.
func (run *Run) targetingHelps() bool {
	return run.Verdict != nil && run.Verdict.Elsewhere && len(run.Targets) == 0
}

func (run *Run) show(state State, reason Reason, message string) {
	run.Showing = Showing{state, reason, message}
	if state != Held {
		run.HeldAt = time.Time{}
	}
}

func (u *WorkspaceUnit) showQueue(ahead Obstruction) {
	switch {
	case ahead.Run != "":
		u.Run.show(Running, BehindRun, "The run waits behind another, which wobump does not touch: "+u.runURL(ahead.Run))
	case ahead.Locked:
		u.Run.show(Running, WorkspaceLocked, "The workspace is locked, and wobump never unlocks one. The run starts once it is unlocked.")
	default:
		u.Run.show(Running, Queued, queuedMessage)
	}
}

func (u *WorkspaceUnit) hold(reason Reason, message string) {
	run := u.Run
	if run.HeldAt.IsZero() {
		run.HeldAt = u.Now
	}
	if expiry, expires := u.holdExpiry(); expires {
		run.PollAt = earliest(run.PollAt, expiry)
		message += " wobump discards the run at " + phrase.Time(expiry) + "."
	}
	run.show(Held, reason, message)
}

// holdExpiry is when a held run is discarded: after the longest hold of the rotations that count.
func (u *WorkspaceUnit) holdExpiry() (time.Time, bool) {
	var longest time.Duration
	for _, r := range u.counted() {
		if r.Settings.HoldTimeout == nil {
			return time.Time{}, false
		}
		longest = max(longest, *r.Settings.HoldTimeout)
	}
	return u.Run.HeldAt.Add(longest), !u.Run.HeldAt.IsZero()
}

func (u *WorkspaceUnit) approve() {
	if !u.Run.Approved {
		for _, r := range u.members() {
			u.recordRotation(r, ActorSelf, RunConfirmed, u.Run.Verdict.Message)
		}
	}
	u.Run.Approved, u.Run.PollAt = true, u.Now.Add(u.Limits.PollInterval)
	u.Run.show(Running, Applying, applyingMessage)
}

// runCallFailed takes the failure of any call about our run.
func (u *WorkspaceUnit) runCallFailed(f *Failure) {
	run := u.Run
	wasBlocked := run.Blocked != ""
	run.Outage, run.Blocked = run.Outage.extended(u.Now, f), ""
	run.PollAt = run.Outage.Until
	if f.Temporary() {
		return
	}
	if f.Kind == Forbidden && !slices.ContainsFunc(u.members(), func(r *Rotation) bool { return u.bindingOf(r) != nil }) {
		// The workspace is out of reach, and no binding is left that waits for this run.
		u.Run = nil
		return
	}
	fault := Denial(f, "follow its run")
	run.Blocked, run.Outage.Message = fault.Reason, fault.Message
	run.PollAt = earliest(run.PollAt, u.Now.Add(u.Limits.SweepInterval))
	// A check tells whether the workspace has gone, or been replaced by another of its name.
	for _, b := range u.configured() {
		if !wasBlocked {
			b.CheckedAt = time.Time{}
		}
		if b.Fault != nil && b.Fault.Reason == WorkspaceNotFound {
			run.Blocked, run.Outage.Message = b.Fault.Reason, b.Fault.Message
		}
	}
}

// members returns the rotations that our run was made for, if there is one.
func (u *WorkspaceUnit) members() []*Rotation {
	if u.Run == nil {
		return nil
	}
	return u.here(func(r *Rotation) bool { return r.undelivered() && slices.Contains(u.Run.Members, r.ID) })
}
