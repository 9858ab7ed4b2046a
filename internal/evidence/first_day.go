package evidence

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// takeSends notes the resources that a run has sent the adopted version.
func (q *question) takeSends(run remote.Run, sends []plan.Send) {
	named := len(q.Settings.Resources)+len(q.Code.Resources) > 0
	before, owed := q.sentTo, len(q.owed())
	for _, send := range sends {
		if slices.Contains(send.Numbers, q.number) || send.Anew && named {
			q.sentTo = append(q.sentTo, send.Address)
		}
	}
	switch {
	case len(q.owed()) == owed:
		q.sentTo = before
	case !run.BeganAt().After(q.since):
		// The apply read the secret as it began, which may have been before the version was made.
		q.sentTo, q.doubtful = before, true
	default:
		if run.EndedAt().After(q.sentBy.EndedAt()) {
			q.sentBy = run
		}
		q.answered = len(q.owed()) == 0
	}
}

// delivered reports whether each resource has been sent the secret, and no other value since.
func (q *question) delivered() bool { return q.answered && !q.sentWrong }

// owed describes the resources that have yet to be sent the secret: the entries of resources, else the addresses
// that the code shows, else any one. Wrong code may have reached any address, so after it the code's come first.
func (q *question) owed() []string {
	switch {
	case len(q.Settings.Resources) > 0 && (q.FirstDay.MendedAt.IsZero() || len(q.Code.Resources) == 0):
		return q.Settings.Missed(q.sentTo)
	case len(q.Code.Resources) > 0:
		return lists.Keep(q.Code.Resources, func(address string) bool { return !slices.Contains(q.sentTo, address) })
	case len(q.sentTo) == 0:
		return []string{"any resource"}
	}
	return nil
}

// firstDay returns the answer. next is the end of the last apply that was listed.
func (q *question) firstDay(next time.Time) record.FirstDay {
	day, mended := *q.FirstDay, !q.FirstDay.MendedAt.IsZero()
	switch {
	case q.delivered():
		return record.FirstDay{DeliveredAt: q.sentBy.EndedAt()}
	case day.Fault != nil:
	case mended && (q.sentWrong || q.doubtful):
		// Runs that cannot tell count against the binding, since its code is known to have been wrong.
		day.Fault = holdsWrongValue(q.Settings, day.MendedAt)
	case mended && q.maySendWrong:
		return day
	case mended:
		return record.FirstDay{DeliveredAt: day.DeliveredAt, Inconclusive: day.Inconclusive}
	case q.doubtful:
		return record.FirstDay{Inconclusive: true}
	default:
		day.Fault = reason.Faultf(reason.NeverDelivered, "The secret changed at %s, and no run has sent the new value to %s. %s",
			phrase.Time(q.since), phrase.List(q.owed(), 3), byHand(q.Settings))
		day.Fault.Since = q.since
	}
	if len(q.sentTo) > 0 {
		// These runs are read again with the later ones, since the two add up.
		next = q.since
	}
	return record.FirstDay{RunsSince: next, MendedAt: day.MendedAt, Fault: day.Fault}
}

// byHand says how to send a secret that no run has sent.
func byHand(s binding.Settings) string {
	return `To fix all such bindings at once, run wobump rotate --behind --reason "catching up". To rotate this binding: ` + s.RotateCommand("never sent")
}
