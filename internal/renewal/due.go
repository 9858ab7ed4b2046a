// Package renewal answers the questions about a secret that Terraform itself makes. Its producer is
// the binding with renew, and its other bindings are consumers.
//
//   - [Due] and [Withdrawn]: should the producer rotate now, or no longer?
//   - [ScheduleDelay]: may a scheduled renewal start?
//   - [ProducerDelay] and [Withheld]: must a bump wait for a renewal?
//   - [Harm]: would a plan send the new password to only some of those that need it?
//   - [Match]: does the vault list the version that the renewal wrote?
//
// Every apply of a producer makes another password, so two runs that each deliver a part do not add
// up to one renewal. Consumers wait while a renewal has a target, and a scheduled renewal waits for
// consumers only until it has one, so the two cannot wait for each other.
package renewal

import (
	"time"

	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
)

// A Decision says what a producer does about its secret's newest version. At most one of Open,
// Fault and ListAt is set.
type Decision struct {
	// Open is the cause of a renewal to open now.
	Open *record.Cause
	// Fault says why the producer waits for a person.
	Fault *reason.Fault
	// ListAt is when the version falls due.
	ListAt time.Time
	// SeenNotDue is the new value of [record.Renewal.SeenNotDue].
	SeenNotDue string
}

// CanDecide reports whether the secret has a version, and no renewal is about to replace it.
func CanDecide(rows *record.Rows, producer *record.Binding) bool {
	return rows.Secrets[producer.Settings.Secret].Newest != "" && !Unfinished(rows, producer)
}

// Due decides whether a producer renews its secret now. It does so once for each version.
func Due(rows *record.Rows, producer *record.Binding) Decision {
	byHand := func(why string) string { return "To renew the secret now: " + producer.Settings.RotateCommand(why) }
	vault, memory, due := rows.Secrets[producer.Settings.Secret], producer.Renewal, rows.DueAt(producer)
	d := Decision{SeenNotDue: memory.SeenNotDue}
	if !schedule.Reached(due, rows.Now) {
		d.SeenNotDue = vault.Newest
	}
	// A version that was due whenever we saw it is left to a person. One whose expiry was brought forward is renewed.
	alwaysDue := d.SeenNotDue != vault.Newest
	handled := memory.OpenedFor == vault.Newest || len(rows.LiveOf(producer.ID)) > 0
	wouldLoop := producer.Settings.Renew.DueWhenMade(vault.Created, vault.Expires) && (alwaysDue || memory.Written == vault.Newest)
	switch {
	case producer.HasUnfinishedRenewal():
		d.Fault = reason.Faultf(reason.ChangedOutside, "A producer was removed at %s in the middle of a renewal, so the vault and the resources may have different passwords. "+
			"The consumers wait until a renewal lands. %s", phrase.Time(producer.UnfinishedRenewalAt), byHand("a renewal was not finished"))
	case producer.HasForeignVersion():
		d.Fault = reason.Faultf(reason.ChangedOutside, "wobump knows of no renewal that wrote the newest version of the secret, "+
			"so the vault and the resources may have different passwords. %s", byHand("changed outside its producer"))
	case due.IsZero() || handled || memory.Recreated != nil:
	case wouldLoop:
		d.Fault = reason.Faultf(reason.RenewalDue, "The newest version expires at %s, which is less than before_expiry after it was created. "+
			"wobump does not renew it by itself, because each renewal might start another. "+
			"If Terraform sets the expiry, make each renewal move expiration_date forward by more than before_expiry. %s", phrase.Time(vault.Expires), byHand("renewal is due"))
	case due.After(rows.Now):
		d.ListAt = due
	case alwaysDue && !due.After(memory.Since):
		d.Fault = reason.Faultf(reason.RenewalDue,
			"The secret has been due for renewal since %s, which is before this schedule was configured. "+
				"wobump never starts a run only because its configuration changed. %s", phrase.Time(due), byHand("renewal is due"))
	default:
		d.Open = &record.Cause{
			Trigger: record.ByRenewal, Actor: ref.ActorSelf, Version: vault.Newest, At: due,
			Message: "The secret became due for renewal at " + phrase.Time(due) + ".",
		}
	}
	return d
}

// Withdrawn returns how a scheduled renewal ends if its cause has gone before it began, and otherwise nil.
func Withdrawn(rows *record.Rows, b *record.Binding, r *record.Rotation) *record.Progress {
	switch {
	case r == nil || !r.NotBegun():
		return nil
	case b.HasForeignVersion():
		return &record.Progress{State: record.Canceled, Reason: reason.ChangedOutside, Message: "Somebody else wrote a new version before the renewal began."}
	case b.HasUnfinishedRenewal():
		return &record.Progress{State: record.Canceled, Reason: reason.ChangedOutside, Message: "Another producer left a renewal unfinished before this renewal began."}
	case b.Renewal != nil && b.Renewal.Recreated != nil:
		return &record.Progress{State: record.Canceled, Reason: reason.ResourceRecreated, Message: "A run created or replaced a resource that uses the counter before the renewal began."}
	case !schedule.Reached(rows.DueAt(b), rows.Now):
		return &record.Progress{State: record.Canceled, Reason: reason.NotDue, Message: "The secret is no longer due for renewal, because its expiry or the binding's renew setting has changed."}
	}
	return nil
}

// NeedsRequest returns a delay for a rotation that a new version opened, if its binding has since become the producer.
func NeedsRequest(r *record.Rotation) *record.Delay {
	byNewVersion := r.Trigger == record.ByEvent || r.Trigger == record.BySweep
	if !r.Settings.Produces() || !byNewVersion || r.Bump != nil || r.Requested() {
		return nil
	}
	return &record.Delay{Progress: record.Progress{
		State: record.Blocked, Reason: reason.ChangedOutside,
		Message: "A new version started this rotation, but the binding is now the secret's producer, so the rotation would make another password. " +
			"If you do not want that, cancel the rotation. To renew the secret: " + phrase.Retry(r.ID),
	}}
}
