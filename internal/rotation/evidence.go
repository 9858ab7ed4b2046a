package rotation

import (
	"github.com/wobump/wobump/internal/evidence"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

// Inquired takes what the workspace's past runs have shown.
func (u *WorkspaceUnit) Inquired(inquiry *evidence.Inquiry) {
	u.RunsSeen = inquiry.Run
	if inquiry.Incomplete {
		u.Postpone()
	}
	for _, f := range inquiry.Findings(&u.WorkspaceRows) {
		switch b := u.Binding(f.BindingID); {
		case b == nil || !evidence.Since(b).Equal(f.Since):
			// A rotation has landed meanwhile, or the binding has changed.
		case b.Renewal != nil:
			u.setRecreated(b, f)
		default:
			u.setFirstDay(b, f)
		}
	}
}

func (u *WorkspaceUnit) setRecreated(b *record.Binding, f evidence.Finding) {
	b.Renewal.RunsSince, b.Renewal.Recreated = f.Next, f.Fault
	if f.Fault != nil {
		u.Tx.RecordBinding(b, ref.ActorSelf, record.BindingRecreated, f.Fault.Reason, f.Fault.Message)
	}
}

func (u *WorkspaceUnit) setFirstDay(b *record.Binding, f evidence.Finding) {
	switch {
	case f.Fault.IsNewSince(b.FirstDay.Fault):
		u.Tx.RecordBinding(b, ref.ActorSelf, record.BindingNeverDelivered, f.Fault.Reason, f.Fault.Message)
	case !f.DeliveredAt.IsZero():
		u.Tx.RecordBinding(b, ref.ActorSelf, record.BindingDelivered, "", "A run sent the adopted version at "+phrase.Time(f.DeliveredAt)+".")
	}
	b.FirstDay = &record.FirstDay{RunsSince: f.Next, DeliveredAt: f.DeliveredAt, Inconclusive: f.Inconclusive, Fault: f.Fault}
}
