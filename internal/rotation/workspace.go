package rotation

import (
	"time"

	"github.com/wobump/wobump/internal/agenda"
	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/follow"
	"github.com/wobump/wobump/internal/notice"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
	"github.com/wobump/wobump/internal/start"
)

// slowFor is how long a workspace that waits for a slot, and so makes no call, still counts as slow.
const slowFor = 5 * time.Minute

// A WorkspaceUnit is one workspace in a transaction that has loaded its bindings and its live rotations.
type WorkspaceUnit struct {
	Tx *Transaction
	record.WorkspaceRows
	// NextAt is when something is next due, or zero if nothing is. Settle sets it, and its priority.
	NextAt   time.Time
	Priority record.Priority
	// Background is when the work that no rotation waits for is next due.
	Background agenda.Background
}

// NewWorkspaceUnit returns a unit over the rows of a transaction.
func NewWorkspaceUnit(tx *Transaction, key string) *WorkspaceUnit {
	return &WorkspaceUnit{Tx: tx, WorkspaceRows: record.WorkspaceRows{Rows: &tx.Rows, Key: key}}
}

// Settle ends every transaction on a workspace. It gives each open rotation the reason that now
// fits, takes or frees the slot, and says when to come back. It depends only on what is stored,
// so a needless call is harmless and no wake-up can be lost.
func (u *WorkspaceUnit) Settle() {
	ws := &u.WorkspaceRows
	var decideAt time.Time
	delay := func(r *record.Rotation, d *record.Delay) { decideAt = schedule.Sooner(decideAt, u.Tx.delay(r, d)) }

	var ready []*record.Rotation
	for _, r := range start.Candidates(ws) {
		switch d := start.Wait(ws, r); {
		case d == nil:
			ready = append(ready, r)
		case d.State == record.Canceled:
			u.Tx.Drop(r, d.Progress, bySelf)
		default:
			if d.FreezeID != "" && r.Bump != nil {
				r.Bump.StoppedByFreeze = true
			}
			delay(r, d)
		}
	}

	slot := record.SlotNone
	switch {
	case u.Run != nil:
		u.interruptRun(ready)
		for _, r := range u.Members() {
			delay(r, follow.MemberDelay(ws, r))
		}
		for _, r := range ready {
			delay(r, follow.FollowerDelay(ws, r))
		}
		slot = follow.Slot(ws)
	case len(ready) > 0:
		admission := start.Admit(ws, ready)
		for _, r := range ready {
			delay(r, admission.Delay(ws, r))
		}
		// These take the turn of the workspace's first change, so that they are listed together.
		for _, id := range start.Unlisted(ws, ready) {
			u.Tx.ListSoon(id, record.Begun, ready[0].CreatedAt)
		}
		slot = admission.Slot
	}
	u.SetSlot(slot, u.Now)
	u.NextAt, u.Priority = agenda.Next(ws, schedule.Sooner(decideAt, notice.NextAt(ws)))
	u.Background = agenda.NextInBackground(ws)
}

// interruptRun has our run read at once if it is to be discarded.
func (u *WorkspaceUnit) interruptRun(ready []*record.Rotation) {
	if follow.Replaced(&u.WorkspaceRows, ready) {
		u.Run.Unwanted, u.Run.PollAt = reason.RunReplaced, u.Now
	}
	if follow.NewlyFrozen(&u.WorkspaceRows) {
		u.Run.PollAt = schedule.Sooner(u.Run.PollAt, u.Now)
	}
}

// Timed takes whether the latest call about the workspace is slow.
func (u *WorkspaceUnit) Timed(slow bool) {
	u.SlowUntil = time.Time{}
	if slow {
		u.SlowUntil = u.Now.Add(slowFor)
	}
}

// StepFailed takes the failure of a step.
func (u *WorkspaceUnit) StepFailed(step agenda.Step, f *remote.Failure) {
	if step != agenda.Look && u.Run != nil {
		wasBlocked := u.Run.Blocked != ""
		u.Run = follow.Failed(&u.WorkspaceRows, f)
		if u.Run != nil && u.Run.Blocked != "" && !wasBlocked {
			// A check tells whether the workspace has gone, or been replaced by another of its name.
			for _, b := range u.Configured() {
				b.CheckedAt = time.Time{}
			}
		}
		return
	}
	u.Outage = u.Outage.Extended(u.Now, f)
	for _, b := range u.Configured() {
		if !agenda.CheckDue(&u.WorkspaceRows, b).After(u.Now) {
			b.Outage = check.Unanswered(f).Replacing(b.Outage, u.Now)
		}
	}
}

// StepRecovered takes the success of a step that had been failing.
func (u *WorkspaceUnit) StepRecovered(step agenda.Step) {
	if step == agenda.Look {
		u.Outage = nil
	} else if u.Run != nil {
		u.Run.Outage, u.Run.Blocked = nil, ""
	}
}
