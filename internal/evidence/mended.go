package evidence

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// Mends reports whether a verdict ends a time in which a binding's code sent the wrong value. A new verdict on the same
// reading means that the binding has changed, and not the code.
func Mends(ws *record.WorkspaceRows, b *record.Binding, v code.Verdict) bool {
	return b.Code.Reason.SendsWrongValue() && !v.Reason.SendsWrongValue() && b.Code.ReadingID != ws.Code.ReadingID
}

// AfterMending returns a binding's new first day if a verdict ends a time in which its code sent the wrong value, and
// otherwise nil. Mending sends nothing, so a resource keeps what it was sent meanwhile. Unless the binding was known to be
// current before, that may be anything.
func AfterMending(ws *record.WorkspaceRows, b *record.Binding, v code.Verdict) *record.FirstDay {
	switch {
	case !Mends(ws, b, v) || b.Settings.Produces() || b.Settings.DisregardsCode:
		return nil
	case b.Code.RightUntil.IsZero() || b.FirstDay == nil || !b.FirstDay.RunsSince.IsZero():
		return &record.FirstDay{RunsSince: ws.Now, MendedAt: ws.Now, Fault: holdsWrongValue(b.Settings, ws.Now)}
	}
	return &record.FirstDay{RunsSince: b.Code.RightUntil, MendedAt: ws.Now, DeliveredAt: b.FirstDay.DeliveredAt, Inconclusive: b.FirstDay.Inconclusive}
}

func holdsWrongValue(s binding.Settings, mendedAt time.Time) *reason.Fault {
	return &reason.Fault{
		Reason: reason.NeverDelivered, Since: mendedAt,
		Message: "The code used to send a wrong value, which the workspace may still have. wobump knows of no later run that sent the secret. " + byHand(s),
	}
}

// hadWrongCode reports whether a binding has been mended, and a run may lack what mended it. That may have been a variable.
func (q *question) hadWrongCode(run remote.Run) bool {
	mendedAt := q.FirstDay.MendedAt
	return !mendedAt.IsZero() && (!run.CreatedAt.After(mendedAt) || run.OwnVariables)
}

// takeWrongSends notes whether a run of wrong code has sent anything to a resource that no later run has sent the secret.
// The counter's number counts as well as the address, since the mended code may have renamed the resource.
func (q *question) takeWrongSends(sends []plan.Send) {
	q.sentWrong = slices.ContainsFunc(sends, func(send plan.Send) bool {
		return (q.isOnCounter(send) || slices.Contains(send.Numbers, q.number)) && !slices.Contains(q.sentTo, send.Address)
	})
	q.answered = q.sentWrong
}
