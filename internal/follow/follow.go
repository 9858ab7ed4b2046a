// Package follow answers what to do with our one run in a workspace, from the request that creates it
// to its end, and what its rotations show meanwhile.
package follow

import (
	"cmp"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/agenda"
	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

// An Act is what to do with our run.
type Act int

// The acts.
const (
	Wait Act = iota
	Apply
	Discard
	// Finish means that the run has ended, and its outcome is to be stored.
	Finish
)

// A Queue is what a waiting run finds ahead of it.
type Queue struct {
	// Run is somebody else's run that is in the way, if any.
	Run string
	// Busy is set if that run goes on without anybody's help.
	Busy bool
	// Locked is set if a person has locked the workspace.
	Locked bool
	// Holder is the run that holds the workspace, or last did.
	Holder string
}

// Queued is what a rotation shows from its bump until its run plans.
var Queued = running(reason.Queued, "wobump is starting the run.")

var applying = running(reason.Applying, "The run is being applied.")

func running(code reason.Code, message string) record.Progress {
	return record.Progress{State: record.Running, Reason: code, Message: message}
}

// Decide takes what HCP Terraform says of our run. It returns what to do, and the record to store first.
func Decide(ws *record.WorkspaceRows, seen remote.Run, ahead Queue) (Act, record.Run) {
	run := *ws.Run
	// The wait for a run slot counts as a phase of its own.
	if seen.Phase != run.Phase || seen.Started != run.Started {
		run.Phase, run.Started, run.PhaseSince = seen.Phase, seen.Started, ws.Now
	}
	run.Queued, run.StartsWithin = waitForSlot(ws, seen)
	run.PollAt = ws.Now.Add(agenda.Pace(ws.Limits, ws.Now.Sub(run.PhaseSince)))
	// Every run waits for a moment. That counts only if the workspace has been busy meanwhile.
	busy := ahead.Run != "" || ahead.Locked || ahead.Holder != ws.Reviewed.CurrentRun
	run.Waited = run.Waited || seen.Delayed || seen.Phase == remote.PhaseWaiting && busy
	switch {
	case seen.Phase.Final() && guard.WantsPlan(ws, seen):
		return Wait, run
	case seen.Phase.Final():
		return Finish, run
	}

	// The run is judged once it can be confirmed, and has a verdict under the present settings.
	judged := seen.Phase == remote.PhaseConfirmable && run.Verdict != nil && !guard.WantsPlan(ws, seen)
	hold := holdOf(ws, seen.Phase, judged)
	run.DiscardReason = cmp.Or(run.DiscardReason, discardReason(ws, seen.Phase, hold != nil))
	var act Act
	act, run.Progress = next(ws, run, ahead, judged, hold)
	if act != Wait || run.Phase.Busy() {
		run.PollAt = ws.Now.Add(agenda.PollWait(ws, run))
	}
	run.Approved = run.Approved || act == Apply
	if run.AwaitsPlan() && run.Verdict.RetryAt.After(ws.Now) {
		run.PollAt = schedule.Sooner(run.PollAt, run.Verdict.RetryAt)
	}
	if run.Progress.State != record.Held {
		run.HeldAt = time.Time{}
		return act, run
	}
	run.HeldAt = cmp.Or(run.HeldAt, ws.Now)
	if expiry := guard.HoldExpiry(ws, run.HeldAt); !expiry.IsZero() {
		run.PollAt = schedule.Sooner(run.PollAt, expiry)
		run.Progress.Message += " If nobody acts, wobump discards the run at " + phrase.Time(expiry) + "."
	}
	return act, run
}

// next decides on a run that has not ended.
func next(ws *record.WorkspaceRows, run record.Run, ahead Queue, judged bool, hold *reason.Fault) (Act, record.Progress) {
	discarding := running(reason.Discarding, "wobump is discarding its run ("+string(run.DiscardReason)+").")
	switch {
	case run.Phase == remote.PhaseApplying:
		return Wait, working(ws, run, applying)
	case run.DiscardReason != "" && run.Phase.Discardable():
		return Discard, discarding
	case run.DiscardReason != "":
		return Wait, discarding
	case run.Phase == remote.PhaseWaiting:
		return Wait, inQueue(ws, ahead)
	case hold != nil:
		return Wait, record.Progress{State: record.Held, Reason: hold.Reason, Message: hold.Message}
	case !judged:
		return Wait, working(ws, run, running(reason.Planning, "The run is being planned."))
	}
	return Apply, applying
}

// working returns what a run shows that HCP Terraform is working on.
func working(ws *record.WorkspaceRows, run record.Run, p record.Progress) record.Progress {
	if run.StandsStill(ws.Now) {
		p.Message += " It has been at this step since " + phrase.Time(run.PhaseSince) + ". Open the run in HCP Terraform: it may be waiting for an agent, a run slot or a run task."
	}
	return p
}

// holdOf returns why the run waits for a person, or nil.
func holdOf(ws *record.WorkspaceRows, phase remote.Phase, judged bool) *reason.Fault {
	switch {
	case phase == remote.PhaseDecision:
		return reason.Faultf(reason.Policy, "A policy or a run task stopped the run, and wobump never overrides one. In HCP Terraform, override it or discard the run.")
	case judged:
		return guard.Hold(ws)
	}
	return nil
}

// discardReason returns why wobump should discard its run now, or "".
func discardReason(ws *record.WorkspaceRows, phase remote.Phase, held bool) reason.Code {
	run := ws.Run
	switch {
	case !phase.Discardable():
		return ""
	case run.Verdict != nil && run.Verdict.Discard != "":
		return run.Verdict.Discard
	case slices.ContainsFunc(ws.Members(), ws.Frozen):
		return reason.Frozen
	case run.Unwanted != "":
		return run.Unwanted
	case givesWayToTargeted(ws):
		return reason.UnrelatedChanges
	case held && schedule.Reached(guard.HoldExpiry(ws, run.HeldAt), ws.Now):
		return reason.HoldExpired
	}
	return ""
}

// givesWayToTargeted reports whether our run is to be replaced with a targeted one.
func givesWayToTargeted(ws *record.WorkspaceRows) bool {
	return ws.Run.TargetingHelps() && lists.All(ws.Members(), (*record.Rotation).AllowsTargeting)
}

func inQueue(ws *record.WorkspaceRows, ahead Queue) record.Progress {
	obstructed := func(code reason.Code, message string) record.Progress {
		return record.Progress{State: record.Running, Reason: code, Message: message, Obstructed: true}
	}
	switch {
	case ahead.Run != "" && ahead.Busy:
		return running(reason.BehindRun, "wobump's run waits behind another run that is still working, and starts by itself when that run ends: "+ws.RunURL(ahead.Run))
	case ahead.Run != "":
		return obstructed(reason.BehindRun, "wobump's run waits behind another run, which is waiting for a person. "+
			"Confirm or discard that run in HCP Terraform: "+ws.RunURL(ahead.Run))
	case ahead.Locked:
		return obstructed(reason.WorkspaceLocked, "The workspace is locked, and wobump never unlocks a workspace. The run starts by itself when somebody unlocks it in HCP Terraform.")
	}
	return Queued
}

// Failed returns our run's record after a call about it has failed. It is nil if the workspace is out
// of reach and no binding is left that waits for the run.
func Failed(ws *record.WorkspaceRows, f *remote.Failure) *record.Run {
	run := *ws.Run
	run.Outage, run.Blocked = run.Outage.Extended(ws.Now, f), ""
	run.PollAt = run.Outage.Until
	if f.Temporary() {
		return &run
	}
	isBound := func(r *record.Rotation) bool { return ws.Binding(r.BindingID) != nil }
	if f.Kind == remote.Forbidden && !slices.ContainsFunc(ws.Members(), isBound) {
		return nil
	}
	fault := check.Denial(f, "follow its own run")
	for _, b := range ws.Configured() {
		if b.Fault != nil && b.Fault.Reason == reason.WorkspaceNotFound {
			fault = b.Fault
		}
	}
	run.Blocked, run.Outage.Message = fault.Reason, fault.Message
	run.PollAt = schedule.Sooner(run.PollAt, ws.Now.Add(ws.Limits.SweepInterval))
	return &run
}
