package declare

import (
	"cmp"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/renewal"
	"github.com/wobump/wobump/internal/schedule"
)

const oneProducer = "Keep renew only on the binding whose workspace writes the secret."

// reschedule takes a change of a binding's renew setting. before is nil if it had none, or has just been added.
func (e edit) reschedule(b *record.Binding, before *schedule.Schedule) {
	switch now := b.Settings.Renew; {
	case now == nil:
		e.stopProducing(b)
	case before == nil || !before.SameDates(*now):
		b.Renewal, b.FirstDay = cmp.Or(b.Renewal, &record.Renewal{}), &record.FirstDay{}
		// New dates must not skip the runs that have yet to be looked at.
		b.Renewal.RunsSince = cmp.Or(b.Renewal.RunsSince, b.Renewal.Since)
		b.Renewal.Since, b.Renewal.SeenNotDue = e.Now, ""
		e.Withdraw(b)
		e.ListSoon(b.Settings.Secret, record.Routine, e.Now)
	}
}

func (e edit) stopProducing(b *record.Binding) {
	memory := b.Renewal
	b.Renewal = nil
	e.Withdraw(b)
	// No listing will land these now, so they go on as a consumer's.
	for _, r := range lists.Keep(e.LiveOf(b.ID), (*record.Rotation).AwaitsVersion) {
		r.Bump.NeedsNewTarget, r.Bump.Apply = true, nil
	}
	if memory != nil && !memory.ForeignVersionAt.IsZero() {
		e.Open(b, record.Cause{
			Trigger: record.BySweep, Actor: e.actor, Version: e.Secrets[b.Settings.Secret].Newest, At: memory.ForeignVersionAt,
			Message: "The binding is no longer a producer, and its workspace has not received the secret's newest version.",
		})
	}
}

// unfinishedRenewals sets UnfinishedRenewalAt on the bindings whose producer goes with a renewal half done: it is removed,
// or next names another for the secret.
//
// It returns, by secret, the UnfinishedRenewalAt that a new binding starts with. That comes from the bindings which were
// configured last, since one that was removed earlier does not show whether people have freed the others.
func (e edit) unfinishedRenewals(bindings []*record.Binding, next map[ref.Secret]string) map[ref.Secret]time.Time {
	for _, b := range bindings {
		producer, replaced := e.Bindings[b.ProducerID], cmp.Or(next[b.Settings.Secret], b.ProducerID) != b.ProducerID
		if producer != nil && (producer.Removed() || replaced) && renewal.Unfinished(&e.Rows, producer) {
			b.UnfinishedRenewalAt = cmp.Or(producer.RemovedAt, e.Now)
		}
	}
	marks, lastThere := map[ref.Secret]time.Time{}, map[ref.Secret]time.Time{}
	for _, b := range e.Bindings {
		secret, thereUntil := b.Settings.Secret, cmp.Or(b.RemovedAt, e.Now)
		if cmp.Or(thereUntil.Compare(lastThere[secret]), b.UnfinishedRenewalAt.Compare(marks[secret])) > 0 {
			marks[secret], lastThere[secret] = b.UnfinishedRenewalAt, thereUntil
		}
	}
	return marks
}
