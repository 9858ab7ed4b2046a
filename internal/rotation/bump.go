package rotation

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/bump"
	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/follow"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/reread"
	"github.com/wobump/wobump/internal/start"
)

// Bump stores the targets of the run that is due, and returns the writes that put them in place. It
// reports false if no run is due. Call it after [WorkspaceUnit.Check], and commit before writing.
//
// After a crash or a failure, a stored target comes through here again, and yields the same write or none.
func (u *WorkspaceUnit) Bump(s remote.WorkspaceSnapshot) (writes bump.Writes, due bool) {
	ws, w := &u.WorkspaceRows, s.Workspace(u.Key)
	u.Settle()
	if !u.Starting() || w == nil || !s.Checked || !reread.Current(ws) {
		return nil, false
	}
	u.Reviewed.CurrentRun = w.CurrentRun
	for _, b := range bump.Lowered(ws) {
		u.Tx.Open(b, record.Cause{
			Trigger: record.BySweep, Actor: ref.ActorSelf, Version: u.Secrets[b.Settings.Secret].Newest, Message: "Somebody lowered the counter, so wobump raises it again.",
		})
	}
	starters := start.Starters(ws)
	variables := s.Variables.Feeding()
	chooser, draft := bump.NewChooser(ws, starters), bump.NewDraft(variables)
	for _, c := range bump.Counters(ws, starters) {
		value, ok := variables.Counter(c)
		if !ok {
			continue
		}
		choice := chooser.Choose(c, value)
		u.remember(c, choice.History)
		u.retarget(choice.Retarget, chooser, record.Bump{From: value, To: choice.Number, At: u.Now, ReviewedUpTo: w.CurrentRun})
		if choice.Number <= value {
			continue
		}
		if fault := draft.Set(c, choice.Number); fault != nil {
			u.block(c, fault)
		}
	}
	for _, r := range starters {
		// During an outage the reason stays, so that each new try adds nothing to the history.
		if r.Bump != nil && (u.Outage == nil || r.State != record.Running) {
			u.Tx.move(r, follow.Queued)
		}
	}
	return draft.Writes(), true
}

func (u *WorkspaceUnit) retarget(rotations []*record.Rotation, chooser *bump.Chooser, shared record.Bump) {
	for _, r := range rotations {
		if later := chooser.Successor(r); later != nil {
			u.Tx.supersede(r, later)
			continue
		}
		next, b := shared, u.Bindings[r.BindingID]
		if r.Bump == nil {
			b.Starts = append(b.StartsInADay(u.Now), u.Now)
			u.Tx.begin(r)
		} else {
			next.Ran = r.Bump.Ran
		}
		if b != nil && r.Settings.Produces() {
			next.Generation = b.Seen.Generation
		}
		r.Bump = &next
		u.Tx.recordRotation(r, record.CounterBumped, fmt.Sprintf("%s goes from %d to %d.", r.Settings.Counter, next.From, next.To))
	}
}

// WriteRefused takes a write that HCP Terraform refused. It blocks only that variable's bindings.
func (u *WorkspaceUnit) WriteRefused(w bump.Write, f *remote.Failure) {
	for _, c := range w.Counters {
		u.block(c, check.Denial(f, "write the variable "+w.Variable.Name))
	}
}

// takeBack blocks the rotations of the harmful counters, which lose their target. The highest value
// stays in the history, so the next target lies above the withdrawn one.
func (u *WorkspaceUnit) takeBack() {
	for _, h := range u.Run.Harms() {
		history := u.Counters[h.Counter.String()]
		history.Floor = history.Base
		u.remember(h.Counter, history)
		for _, r := range slices.DeleteFunc(u.RotationsOn(h.Counter), (*record.Rotation).AwaitsVersion) {
			if r.Bump != nil {
				u.Tx.recordRotation(r, record.CounterRestored, fmt.Sprintf(
					"wobump put %s back from %d to %d, unless somebody else had changed it.", h.Counter, h.Target, history.Base))
			}
			r.Bump, r.Request, r.Override, r.OtherOverrides = nil, record.ManualRequest{}, record.Override{}, nil
			message := "wobump did not apply the plan, and put the counter back. " + h.Fault.Message
			if h.Fault.Reason.NeedsPerson() {
				message += phrase.ThenRetry(r.ID)
			}
			u.Tx.move(r, record.Progress{State: record.Blocked, Reason: h.Fault.Reason, Message: message})
		}
	}
}
