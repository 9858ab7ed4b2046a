package follow

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/start"
)

// slotPatience is how long a run that cannot be read keeps other workspaces waiting for its slot.
const slotPatience = 2 * time.Minute

// progress returns what our run's members show, unless a freeze holds them.
func progress(run *record.Run) record.Progress {
	switch {
	case run.Blocked != "":
		return record.Progress{State: record.Blocked, Reason: run.Blocked, Message: run.Outage.Message}
	case run.Outage != nil && run.Progress.State != record.Held:
		return running(reason.TerraformUnavailable, run.Outage.Message)
	}
	return run.Progress
}

// MemberDelay returns what a rotation shows that our run was made for.
func MemberDelay(ws *record.WorkspaceRows, r *record.Rotation) *record.Delay {
	if frozen := start.FreezeDelay(ws.Rows, r); frozen != nil && stoppable(ws.Run) {
		return frozen
	}
	d := &record.Delay{Progress: progress(ws.Run)}
	if d.Reason.WaitsForOthers() {
		d.StuckAt = ws.Run.PhaseSince.Add(ws.Limits.StuckAfter)
	}
	if d.State == record.Held && d.Reason == reason.UnrelatedChanges {
		d.Message = withTargeting(ws, r, d.Message)
	}
	return d
}

// withTargeting returns the message of a run that is held for other changes, with what a targeted run can do about them.
func withTargeting(ws *record.WorkspaceRows, r *record.Rotation, message string) string {
	// A retry does not pass a freeze, even if the rotation did.
	frozen := ws.FreezeOn(r.Workspace, record.Override{}) != nil
	switch {
	case givesWayToTargeted(ws):
		return "wobump is about to discard this run, and will then plan again with only the rotated resources."
	case ws.Run.TargetingLands() && !frozen:
		return message + " To apply only the rotation now: " + phrase.RetryTargeted(r.ID)
	}
	return message
}

// stoppable reports whether a freeze can still keep our run from being applied, or has done so.
func stoppable(run *record.Run) bool {
	begunOrEnded := run.Phase == remote.PhaseApplying || run.Phase.Final() && run.Phase != remote.PhaseDiscarded
	confirming := run.Approved && run.DiscardReason == ""
	return !begunOrEnded && !confirming && run.Outage == nil
}

// FollowerDelay returns what a rotation shows that is ready, and waits for our run to end.
func FollowerDelay(ws *record.WorkspaceRows, r *record.Rotation) *record.Delay {
	d := r.Waiting(reason.EarlierRun, "wobump's earlier run in this workspace has not ended. This rotation starts by itself after that run.", time.Time{})
	shown := progress(ws.Run)
	waitsForPerson := shown.State == record.Held && !replacesHolds(r)
	if ws.Run.Unwanted == "" && (waitsForPerson || shown.Reason.WaitsForOthers()) {
		d.StuckAt = ws.Run.PhaseSince.Add(ws.Limits.StuckAfter)
	}
	return d
}

// replacesHolds reports whether a rotation is a new manual one, which does not wait for a held run.
func replacesHolds(r *record.Rotation) bool { return r.Request.Urgent && r.Bump == nil }

// Replaced reports whether one of the ready rotations takes the place of our held run. It must have
// passed a check since it was asked for.
func Replaced(ws *record.WorkspaceRows, ready []*record.Rotation) bool {
	replaces := func(r *record.Rotation) bool { return replacesHolds(r) && !ws.Bindings[r.BindingID].CheckedAt.IsZero() }
	return ws.Run.Progress.State == record.Held && ws.Run.Unwanted == "" && slices.ContainsFunc(ready, replaces)
}

// NewlyFrozen reports whether our run must be read at once, so that a freeze discards it.
func NewlyFrozen(ws *record.WorkspaceRows) bool {
	canDiscard := ws.Run.DiscardReason == "" && ws.Run.Phase.Discardable() && ws.Run.Outage == nil
	return canDiscard && slices.ContainsFunc(ws.Members(), ws.Frozen)
}

// Slot returns whether our run counts against max_runs. One that waits for somebody else, or stands still, does not.
func Slot(ws *record.WorkspaceRows) record.Slot {
	switch run, shown := ws.Run, progress(ws.Run); {
	case run.Outage != nil && ws.Now.Sub(run.Outage.Since) >= slotPatience, run.StandsStill(ws.Now):
		return record.SlotNone
	case shown.Reason == reason.Discarding:
		// The slot stays as it was, so that the run which follows need not queue again.
		return ws.Slot
	case shown.State != record.Running || run.Progress.Reason.WaitsForOthers():
		return record.SlotNone
	}
	return start.Granted(ws)
}
