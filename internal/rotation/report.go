package rotation

import (
	"cmp"
	"time"

	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/notice"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

// Record adds an entry to the audit trail.
func (tx *Transaction) Record(e record.Entry) {
	e.ID, e.At, e.Resolved = tx.NewID(), tx.Now, cmp.Or(e.Resolved, e.Workspace.Unresolved())
	tx.Audit = append(tx.Audit, e)
}

// RecordBinding adds an entry about a binding.
func (tx *Transaction) RecordBinding(b *record.Binding, actor string, action record.Action, code reason.Code, message string) {
	tx.Record(record.Entry{
		Actor: actor, Action: action, Reason: code, Message: message,
		BindingID: b.ID, Secret: b.Settings.Secret, Workspace: b.Settings.Workspace, Resolved: b.Workspace,
	})
}

// RecordFault adds an entry if a binding's fault is new, or has gone.
func (tx *Transaction) RecordFault(b *record.Binding, old, f *reason.Fault) {
	switch {
	case f.IsNewSince(old):
		tx.RecordBinding(b, ref.ActorSelf, record.BindingBroken, f.Reason, f.Message)
	case f == nil && old != nil:
		tx.RecordBinding(b, ref.ActorSelf, record.BindingMended, old.Reason, "The check passes again.")
	}
}

func (tx *Transaction) recordRotation(r *record.Rotation, action record.Action, message string) {
	tx.Record(entryOf(r, bySelf, action, message))
}

func entryOf(r *record.Rotation, by manual.Request, action record.Action, message string) record.Entry {
	e := record.Entry{
		Actor: by.Actor, ManualReason: by.Reason, Action: action, State: r.State, Reason: r.Reason, Message: message,
		RotationID: r.ID, BindingID: r.BindingID, RunID: r.RunID, FreezeID: r.FreezeID,
		Secret: r.Settings.Secret, SecretVersion: r.SecretVersion, Workspace: r.Settings.Workspace, Resolved: r.Workspace,
	}
	if r.Bump != nil {
		e.From, e.To = new(r.Bump.From), new(r.Bump.To)
	}
	return e
}

// Announce adds a notice for each rotation and binding that has news. Call it last, and only if there
// is a channel, so that the first channel hears of all that is amiss.
func (tx *Transaction) Announce(sweepInterval time.Duration) {
	for _, r := range tx.Rotations {
		tx.Tell(notice.OfRotation(r, tx.Now), &r.Notified)
	}
	// Most bindings have no trouble and have had none, so only the others are sorted.
	mayHaveNews := func(b *record.Binding) bool {
		return wasInTrouble(b) || !b.Removed() && notice.OfBinding(&tx.Rows, b) != nil
	}
	for _, b := range tx.Sorted(mayHaveNews) {
		tx.Tell(notice.OfBinding(&tx.Rows, b), &b.Notified)
		if notice.MayHaveRecovered(&tx.Rows, b, sweepInterval) {
			tx.Wake[b.Workspace.Key] = true
		}
	}
}

// Announce is [Transaction.Announce], and also tells of the workspace's bindings that have recovered.
func (u *WorkspaceUnit) Announce() {
	u.Tx.Announce(u.Limits.SweepInterval)
	for _, b := range u.Sorted(wasInTrouble) {
		u.Tx.Tell(notice.OfRecovery(&u.WorkspaceRows, b), &b.Notified)
	}
}

// AnnounceMissed adds a notice for each of some uses that rotations do not reach.
func (tx *Transaction) AnnounceMissed(uses []*record.Use) {
	for _, use := range uses {
		tx.addNotice(notice.OfMissed(use))
	}
}

func wasInTrouble(b *record.Binding) bool { return !b.Removed() && b.Notified != record.Trouble{} }

// Tell adds the notice of some news, if there is any, and remembers in notified what people now know.
func (tx *Transaction) Tell(news *notice.News, notified *record.Trouble) {
	if news == nil {
		return
	}
	*notified = news.Trouble
	tx.addNotice(news.Notice)
}

func (tx *Transaction) addNotice(n record.Notice) {
	n.ID, n.At = tx.NewID(), tx.Now
	tx.Notices = append(tx.Notices, n)
}
