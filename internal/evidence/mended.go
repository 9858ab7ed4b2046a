package evidence

import (
	"slices"
	"time"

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
	// A verdict without a reading's id gives way because the binding has changed, and not the code.
	mended := b.Code.Reason.SendsWrongValue() && !v.Reason.SendsWrongValue() && b.Code.ReadingID != ""
	switch {
	case !mended || b.Settings.Produces() || b.Settings.DisregardsCode:
		return nil
	case b.Code.RightUntil.IsZero() || b.FirstDay == nil || !b.FirstDay.RunsSince.IsZero():
		return new(holdsWrongValue(ws.Now))
	}
	day := *b.FirstDay
	day.RunsSince, day.MendedAt = b.Code.RightUntil, ws.Now
	return &day
}

func holdsWrongValue(mendedAt time.Time) record.FirstDay {
	return record.FirstDay{RunsSince: mendedAt, Fault: &reason.Fault{
		Reason: reason.NeverDelivered, Since: mendedAt,
		Message: "The code used to send another value, which the workspace may still hold. No run has sent the secret since." + byHand,
	}}
}

// takeWrongSends notes whether a run from before the code was mended has sent anything under the binding's counter.
func (q *question) takeWrongSends(run remote.Run, sends []plan.Send) {
	q.answered = !run.CreatedAt.After(q.FirstDay.MendedAt) && slices.ContainsFunc(sends, q.isOnCounter)
}

// afterWrongCode returns the answer. Runs that cannot tell count against the binding, since its code is known to have been wrong.
func (q *question) afterWrongCode() record.FirstDay {
	if q.answered || q.doubtful {
		return holdsWrongValue(q.FirstDay.MendedAt)
	}
	return record.FirstDay{DeliveredAt: q.FirstDay.DeliveredAt, Inconclusive: q.FirstDay.Inconclusive}
}
