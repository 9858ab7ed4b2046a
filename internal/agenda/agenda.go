// Package agenda answers which call to HCP Terraform a workspace needs next, when, and how urgently.
package agenda

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/reread"
	"github.com/wobump/wobump/internal/schedule"
)

// TwinWatch is how long a request to create a run is expected to take, at worst, to land.
const TwinWatch = 10 * time.Minute

// A Step is a series of calls about one workspace.
type Step int

// The steps.
const (
	// Rest is no call.
	Rest Step = iota
	// Look reads the workspace, checks its bindings, reviews other runs, and starts a run if one is due.
	Look
	// Find searches for a run whose creation had no clear answer.
	Find
	// Poll reads our run and acts on it.
	Poll
)

// Now returns the step that is due.
func Now(ws *record.WorkspaceRows) Step {
	switch runDue := ws.Run != nil && !pollAt(ws).After(ws.Now); {
	case runDue && ws.Run.ID == "":
		return Find
	case runDue:
		return Poll
	case schedule.Reached(lookAt(ws), ws.Now):
		return Look
	}
	return Rest
}

// Next returns when to come back to the workspace, or zero if nothing will fall due. decideAt is when
// the first delay of a rotation ends, or zero.
func Next(ws *record.WorkspaceRows, decideAt time.Time) (time.Time, record.Priority) {
	if reread.Unverified(ws) {
		return ws.Now, record.Deciding
	}
	callAt := lookAt(ws)
	if ws.Run != nil {
		callAt = schedule.Sooner(callAt, pollAt(ws))
	}
	if callAt.IsZero() || schedule.Reached(decideAt, callAt) {
		return decideAt, record.Deciding
	}
	return schedule.Later(callAt, ws.Now), priority(ws)
}

func priority(ws *record.WorkspaceRows) record.Priority {
	open := ws.Here(func(r *record.Rotation) bool { return r.State.Open() })
	awaitsRun := func(r *record.Rotation) bool { return r.Request.Urgent && r.State != record.Blocked && !ws.IsMember(r) }
	begun := ws.Run != nil || slices.ContainsFunc(open, (*record.Rotation).Undelivered)
	switch {
	case slices.ContainsFunc(open, awaitsRun):
		return record.Urgent
	case begun && ws.Slot == record.SlotTaken:
		return record.Begun
	case len(open) > 0 || ws.Run != nil || watchesForTwins(ws):
		return record.Ready
	}
	return record.Routine
}

// pollAt returns when our run is next read, or searched for.
func pollAt(ws *record.WorkspaceRows) time.Time {
	if outage := ws.Run.Outage; outage != nil && credentialsChangedAfter(ws, outage.At) {
		return ws.Now
	}
	return ws.Run.PollAt
}

// credentialsChangedAfter reports whether what failed at a time may work now. A change that lies ahead, because the clock
// was set back, does not count, or each new failure would be tried again at once.
func credentialsChangedAfter(ws *record.WorkspaceRows, failedAt time.Time) bool {
	return ws.Limits.CredentialsSince.After(failedAt) && schedule.Reached(ws.Limits.CredentialsSince, ws.Now)
}

// lookAt returns when the next Look is due, or zero.
func lookAt(ws *record.WorkspaceRows) time.Time {
	at := checkAt(ws)
	if ws.Run == nil {
		for _, r := range ws.Undelivered() {
			at = schedule.Sooner(at, reviewAt(ws, r))
		}
		if watchesForTwins(ws) {
			at = schedule.Sooner(at, ws.LookedAt.Add(Pace(ws.Limits, ws.LookedAt.Sub(ws.TwinsSince))))
		}
	}
	if !at.IsZero() && BackingOff(ws) {
		return schedule.Later(at, ws.Outage.Until)
	}
	return at
}

// reviewAt returns when to look whether somebody else's run has delivered a bump. That is at each
// sweep, and sooner if a new version suggests that one has renewed a secret, since its consumers wait.
func reviewAt(ws *record.WorkspaceRows, r *record.Rotation) time.Time {
	sweep := ws.LookedAt.Add(ws.Limits.SweepInterval)
	switch b := ws.Binding(r.BindingID); {
	case b == nil || !b.HasForeignVersion():
	case b.Renewal.ForeignVersionAt.After(ws.LookedAt):
		return schedule.Sooner(sweep, ws.Now)
	case ws.Reviewed.Unfinished != "":
		return schedule.Sooner(sweep, ws.LookedAt.Add(Pace(ws.Limits, ws.LookedAt.Sub(b.Renewal.ForeignVersionAt))))
	}
	return sweep
}

func watchesForTwins(ws *record.WorkspaceRows) bool {
	return !ws.TwinsSince.IsZero() && ws.LookedAt.Sub(ws.TwinsSince) < TwinWatch
}

// AwaitsCode reports whether a rotation waits for the workspace's code to be read, should that have changed.
func AwaitsCode(ws *record.WorkspaceRows) bool {
	return reread.Wanted(ws) && len(ws.Here(func(r *record.Rotation) bool { return r.State.Live() })) > 0
}

// WantsCheck reports whether a Look must go on to the variables.
func WantsCheck(ws *record.WorkspaceRows) bool { return schedule.Reached(checkAt(ws), ws.Now) }

func checkAt(ws *record.WorkspaceRows) (at time.Time) {
	if ws.Starting() {
		at = ws.Now
	}
	for _, b := range ws.BoundHere() {
		at = schedule.Sooner(at, CheckDue(ws, b))
	}
	return at
}

// CheckDue returns when a binding must next be checked. One with a fault is checked at each sweep, and with each new credential.
func CheckDue(ws *record.WorkspaceRows, b *record.Binding) time.Time {
	checked := ws.LastCheck(b)
	switch {
	case checked.IsZero(), b.Fault != nil && credentialsChangedAfter(ws, checked):
		return ws.Now
	case b.Fault != nil || b.Lowered != nil:
		return checked.Add(ws.Limits.SweepInterval)
	}
	return checked.Add(ws.Limits.CheckInterval)
}

// BackingOff reports whether an outage forbids a call now. A person's request or a new credential gets a try at once.
func BackingOff(ws *record.WorkspaceRows) bool {
	if ws.Outage == nil || !ws.Outage.Until.After(ws.Now) || credentialsChangedAfter(ws, ws.Outage.At) {
		return false
	}
	return len(ws.Here(func(r *record.Rotation) bool { return r.State.Open() && r.Request.At.After(ws.Outage.At) })) == 0
}

// Failing reports whether the last step of a kind failed.
func Failing(ws *record.WorkspaceRows, step Step) bool {
	if step == Look {
		return ws.Outage != nil
	}
	return ws.Run != nil && ws.Run.Outage != nil
}

// Names returns what a Look must ask for: the workspace's id if that is known, and then what its bindings call it.
func Names(ws *record.WorkspaceRows) (names []ref.Workspace) {
	if id := ref.Workspace(ws.Key); id.IsID() {
		names = append(names, id)
	}
	for _, b := range ws.Configured() {
		if !slices.Contains(names, b.Settings.Workspace) {
			names = append(names, b.Settings.Workspace)
		}
	}
	return names
}
