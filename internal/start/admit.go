package start

import (
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/agenda"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
)

// An Admission says whether a workspace may start a run.
type Admission struct {
	// Slot is one that is granted, if it may.
	Slot record.Slot
	// Reason and Message are for the ready rotations to show, unless Reason is empty.
	Reason  reason.Code
	Message string
	// Until is when to decide again, or zero.
	Until time.Time
}

// Admit decides whether the ready rotations of a workspace without a run may start one.
func Admit(ws *record.WorkspaceRows, ready []*record.Rotation) Admission {
	hasSlot := ws.Slot.Granted()
	othersAwaitVault := len(ws.Here(func(r *record.Rotation) bool { return awaitsVault(r, ws.Now) })) > 0
	switch quiet := quietAt(ws, ready); {
	case othersAwaitVault && !hasSlot:
		// Rotations that were asked for together share a run.
		return Admission{}
	case quiet.After(ws.Now) && !hasSlot:
		return Admission{Reason: reason.Debounce, Message: "wobump waits a moment for more changes in the workspace, so that they can share one run.", Until: quiet}
	case agenda.BackingOff(ws):
		return Admission{Reason: reason.TerraformUnavailable, Message: ws.Outage.Message, Until: ws.Outage.Until}
	}
	admission := Admission{Slot: slot(ws, ready)}
	if admission.Slot == record.SlotSlowWanted {
		admission.Until = ws.SlowUntil
	}
	if !admission.Slot.Granted() {
		admission.Reason, admission.Message = reason.RunLimit, limitMessage(ws)
	}
	return admission
}

// limitMessage says why a workspace waits. It must stay true, since it is not worded again whenever another limit takes over.
func limitMessage(ws *record.WorkspaceRows) string {
	limits := fmt.Sprintf("wobump has at most %d runs in progress at once (max_runs), and fewer when it is short of run slots or near the rate limit. "+
		"This rotation starts by itself when its turn comes.", ws.Limits.MaxRuns)
	switch pool := ws.Sighting.Pool; {
	case ws.Slow() || !ws.Others.Crowded(pool) || ws.Others.RoomInQueue(pool, ws.Limits.MaxRuns) > 0:
		return limits
	case pool != "":
		return "Earlier runs had to wait for an agent in the workspace's pool (" + pool + "). " + limits
	}
	return "Earlier runs had to wait for one of the organization's run slots. " + limits
}

// Delay returns what one of the ready rotations shows.
func (a Admission) Delay(ws *record.WorkspaceRows, r *record.Rotation) *record.Delay {
	// During an outage a pending rotation keeps its reason, so that each new try adds nothing to its history.
	reasonOutdated := r.State == record.Blocked || r.State == record.Pending && ws.Outage == nil
	switch {
	case a.Reason != "":
		return r.Waiting(a.Reason, a.Message, a.Until)
	case a.Slot.Granted() && reasonOutdated:
		return r.Waiting(reason.Checking, Checking, time.Time{})
	}
	return &record.Delay{Progress: r.Progress()}
}

// quietAt returns when the debounce ends: once no change has come for the longest debounce of the
// rotations, and at most ten times that after the first. It is zero if one of them skips the debounce.
func quietAt(ws *record.WorkspaceRows, ready []*record.Rotation) time.Time {
	var debounce time.Duration
	var first, last time.Time
	if len(Unlisted(ws, ready)) > 0 {
		last = ws.Now
	}
	for _, r := range ready {
		if r.Bump != nil || r.Requested() {
			return time.Time{}
		}
		debounce = max(debounce, r.Settings.Debounce)
		first, last = schedule.Sooner(first, r.CreatedAt), schedule.Later(last, r.JoinedAt)
	}
	return schedule.Sooner(last.Add(debounce), first.Add(schedule.Times(debounce, 10)))
}

// Unlisted returns the workspace's secrets that have an event and wait to be listed, as in a storm.
// Each counts as a change for the debounce. Only a vault that has just answered is waited for.
func Unlisted(ws *record.WorkspaceRows, ready []*record.Rotation) (secrets []ref.Secret) {
	for id, vault := range ws.Secrets {
		sameVault := func(r *record.Rotation) bool { return r.Settings.Secret.Vault() == id.Vault() }
		if vault.Hinted && slices.ContainsFunc(ready, sameVault) {
			secrets = append(secrets, id)
		}
	}
	return secrets
}
