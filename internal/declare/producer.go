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

// reschedule takes a change of a binding's renew setting. before is nil if it had none, or is new.
func (e edit) reschedule(b *record.Binding, before *schedule.Schedule) {
	switch now := b.Settings.Renew; {
	case now == nil:
		e.stopProducing(b)
	case before == nil || !before.SameDates(*now):
		b.Renewal, b.FirstDay = cmp.Or(b.Renewal, &record.Renewal{}), &record.FirstDay{}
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
			Message: "The binding is no longer a producer, and has not had the secret's newest version.",
		})
	}
}

// setProducers tells each binding whom it waits for: its secret's producer, or else a removed one whose
// renewal is half done. If the removal canceled that renewal, the consumers wait until the edit has ended.
func (e edit) setProducers(producers map[ref.Secret]string) {
	until := map[ref.Secret]time.Time{}
	unreplaced := func(b *record.Binding) bool {
		return b.Removed() && b.Settings.Produces() && producers[b.Settings.Secret] == ""
	}
	for _, old := range e.Sorted(unreplaced) {
		switch secret := old.Settings.Secret; {
		case renewal.HoldsConsumers(&e.Rows, old):
			producers[secret] = old.ID
		case old.JustRemoved(e.Now) && old.Canceled != nil && old.Canceled.HalfApplied:
			until[secret] = schedule.Later(until[secret], old.RemovedAt.Add(record.EditSpan))
		}
	}
	for _, b := range e.Bindings {
		if !b.Removed() {
			b.ProducerID, b.AwaitsProducerUntil = producers[b.Settings.Secret], until[b.Settings.Secret]
		}
	}
}
