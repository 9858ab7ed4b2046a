package evidence

import (
	"cmp"
	"slices"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// AfterMending returns a binding's new first day if a verdict ends a time in which its code sent the wrong value, and
// otherwise nil. Mending sends nothing, so a resource keeps what it was sent meanwhile. Unless the binding was known to be
// current before, that may be anything.
func AfterMending(ws *record.WorkspaceRows, b *record.Binding, v code.Verdict) *record.FirstDay {
	// A new verdict on the same reading means that the binding has changed, and not the code.
	mended := b.Code.Reason.SendsWrongValue() && !v.Reason.SendsWrongValue() && b.Code.ReadingID != ws.Code.ReadingID
	if !mended || b.Settings.Produces() || b.Settings.DisregardsCode {
		return nil
	}
	day := record.FirstDay{RunsSince: cmp.Or(b.Code.RightUntil, b.StoredAt), Mended: &record.Mending{At: ws.Now}}
	if b.Code.Configuration != ws.Code.Configuration {
		day.Mended.Configuration = ws.Code.Configuration
	}
	if before := b.FirstDay; b.Code.RightUntil.IsZero() || before == nil || !before.RunsSince.IsZero() {
		day.Fault = holdsWrongValue(day.Mended)
	} else {
		day.DeliveredAt, day.Inconclusive = before.DeliveredAt, before.Inconclusive
	}
	return &day
}

func holdsWrongValue(m *record.Mending) *reason.Fault {
	return &reason.Fault{
		Reason: reason.NeverDelivered, Since: m.At,
		Message: "The code used to send another value, which the workspace may still hold. No run has sent the secret since." + byHand,
	}
}

// hadWrongCode reports whether a run is from before the binding's code was mended.
func (q *question) hadWrongCode(run remote.Run) bool {
	m := q.FirstDay.Mended
	return m != nil && !run.CreatedAt.After(m.At) && (m.Configuration == "" || run.Configuration != m.Configuration)
}

// takeWrongSends notes whether a run of wrong code has sent anything to a resource that no later run has sent the secret.
func (q *question) takeWrongSends(sends []plan.Send) {
	q.sentWrong = slices.ContainsFunc(sends, func(send plan.Send) bool { return q.isOnCounter(send) && !slices.Contains(q.sentTo, send.Address) })
	q.answered = q.sentWrong
}
