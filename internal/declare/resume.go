package declare

import (
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
)

// resume has a removed binding go on where it was. It undoes only what the removal did, so a person's
// cancel or discard stays. The next listing finds any change that came meanwhile.
func (e edit) resume(b *record.Binding, s binding.Settings) {
	wasConsumer := !b.Settings.Produces()
	b.RemovedAt, b.Overruled, b.Clash, b.Seen.AwaitsListing = time.Time{}, nil, nil, true
	e.setSettings(b, s)
	for _, r := range e.LiveOf(b.ID) {
		if r.State == record.Failed && r.Reason == reason.BindingRemoved {
			r.Bump.NeedsNewTarget = true
			e.Move(r, record.Progress{State: record.Running, Reason: reason.Retrying, Message: "The binding was added back, so the rotation continues."}, manual.Request{Actor: e.actor}, record.RotationRetried)
		}
	}
	change := b.Canceled
	if change == nil || change.Reason != reason.BindingRemoved {
		return
	}
	cause := record.Cause{
		Trigger: change.Trigger, Actor: e.actor, Version: e.Secrets[s.Secret].Newest, At: change.Since,
		Message: "The binding was added back. Its removal had canceled a rotation, so wobump starts a new one.",
	}
	// Whoever rotated a consumer asked for no new password. As a mere change, it waits for a person.
	if wasConsumer && s.Produces() {
		cause.Trigger = record.BySweep
	}
	r := e.Open(b, cause)
	r.HalfApplied, r.NewVersionAt, b.Canceled = change.HalfApplied, change.NewVersionAt, nil
}
