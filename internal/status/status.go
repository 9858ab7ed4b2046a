// Package status answers whether a binding is up to date, and counts the answers.
package status

import (
	"cmp"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
)

// A Status says whether a binding is up to date.
type Status string

// The statuses, of which a binding has the first that fits.
const (
	Behind  Status = "behind"  // A change has not landed.
	Broken  Status = "broken"  // A check fails, so the next change would be blocked.
	Unknown Status = "unknown" // wobump has never checked its secret, has failed to for three sweeps, or could not within a minute of an event.
	Current Status = "current" // Its last rotation landed.
	Adopted Status = "adopted" // Nothing has changed since it was bound, and nothing shows it to be behind.
)

// eventPatience is how long an event may wait to be looked up before it leaves a binding unknown.
const eventPatience = time.Minute

// Of returns a binding's status and, where there is one to give, the reason for it.
func Of(rows *record.Rows, b *record.Binding, sweepInterval time.Duration) (Status, *reason.Fault) {
	if live := rows.LiveOf(b.ID); len(live) > 0 {
		shown := mostPressing(live)
		return Behind, &reason.Fault{Reason: shown.Reason, Message: shown.Message, Since: live[0].ChangedAt}
	}
	switch vault := rows.Secrets[b.Settings.Secret]; {
	case b.Canceled != nil:
		return Behind, &b.Canceled.Fault
	case b.Lowered != nil:
		return Behind, b.Lowered
	case b.RenewalFault() != nil:
		return Behind, b.RenewalFault()
	case b.NeverDelivered() != nil:
		return Behind, b.NeverDelivered()
	case b.CheckFault() != nil:
		return Broken, b.CheckFault()
	case vault.Fault != nil:
		return Broken, vault.Fault
	case eventIsOverdue(vault, rows.Now):
		return Unknown, unanswered(vault)
	case !b.Seen.Listed() || listingIsStale(vault, rows.Now, sweepInterval):
		return Unknown, cmp.Or(vault.Outage, b.Outage, unsettled(b))
	case b.Landed:
		return Current, cmp.Or(b.Outage, neverDue(rows, b))
	}
	return Adopted, cmp.Or(b.Outage, neverDue(rows, b), unproven(b))
}

// StaleBefore is the time before which a listing is too old, and leaves a binding unknown.
func StaleBefore(now time.Time, sweepInterval time.Duration) time.Time {
	return now.Add(-3 * sweepInterval)
}

// Own returns the status that a binding has while it has no live rotation, and its secret has no fault, no stale
// listing and no event that waits. Nearly all are like that, so the store keeps this in a column to count them by.
func Own(b *record.Binding) Status {
	status, _ := Of(&record.Rows{}, b, 0)
	return status
}

// mostPressing picks the live rotation that a person needs to hear of: one that waits for them, rather
// than one that waits behind it, and the newest rather than a failed one.
func mostPressing(live []*record.Rotation) *record.Rotation {
	if i := slices.IndexFunc(live, func(r *record.Rotation) bool { return r.State == record.Held || r.State == record.Blocked }); i >= 0 {
		return live[i]
	}
	if live[0].State == record.Failed {
		return live[len(live)-1]
	}
	return live[0]
}

// unanswered explains a binding whose secret has an event that could not be looked up.
func unanswered(vault record.SecretStatus) *reason.Fault {
	cause := "The request is in progress, or waits behind other requests. If this continues, check the vault and the network."
	if vault.Outage != nil {
		cause = vault.Outage.Message
	}
	return &reason.Fault{
		Reason: reason.VaultUnavailable, Since: vault.UnansweredSince,
		Message: "An event says that the secret may have changed, but wobump has not been able to list its versions yet. " + cause,
	}
}

// unsettled explains a binding that is unknown although its secret has been listed for it.
func unsettled(b *record.Binding) *reason.Fault {
	if !b.Seen.AwaitsListing {
		return nil
	}
	return &reason.Fault{Message: "The vault lists an older version as the newest, or the binding was just added back. wobump checks the vault again by itself."}
}

// unproven explains an adopted binding whose secret has changed before, and that no run is known to have sent.
func unproven(b *record.Binding) *reason.Fault {
	switch {
	case b.AwaitsFirstDayLook():
		return &reason.Fault{Message: "wobump has not yet checked whether a run sent the secret's newest version. It checks by itself."}
	case b.FirstDay != nil && b.FirstDay.Inconclusive:
		return &reason.Fault{Message: "The workspace's runs do not show whether the secret's newest version was sent. To be sure, rotate this binding: " +
			b.Settings.RotateCommand("not known to be sent")}
	}
	return nil
}

// neverDue warns of a schedule that goes by an expiry which the secret lacks.
func neverDue(rows *record.Rows, b *record.Binding) *reason.Fault {
	byExpiry := b.Settings.Produces() && b.Settings.Renew.BeforeExpiry != 0
	if !byExpiry || !rows.DueAt(b).IsZero() {
		return nil
	}
	return reason.Faultf(reason.NoExpiry, "The newest version has no expiry, so it never becomes due for renewal. Set the secret's expiration_date, or set renew.every on the binding.")
}

// A View is a binding as people are shown it.
type View struct {
	*record.Binding
	Status Status
	// Why is nil if there is no reason to give.
	Why *reason.Fault
	// RotationID and State are those of the rotation that Why speaks of, if any.
	RotationID string
	State      record.State
	// Obstructed is set if only a person can clear the way for that rotation's run.
	Obstructed bool
	Vault      record.SecretStatus
	// DueAt is zero unless it is a producer whose secret falls due.
	DueAt time.Time
}

// ViewOf returns all that people are shown of a binding.
func ViewOf(rows *record.Rows, b *record.Binding, sweepInterval time.Duration) *View {
	v := &View{Binding: b, Vault: rows.Secrets[b.Settings.Secret], DueAt: rows.DueAt(b)}
	v.Status, v.Why = Of(rows, b, sweepInterval)
	if live := rows.LiveOf(b.ID); len(live) > 0 {
		shown := mostPressing(live)
		v.RotationID, v.State, v.Obstructed = shown.ID, shown.State, shown.Obstructed
	} else if b.Canceled != nil {
		v.RotationID, v.State = b.Canceled.RotationID, record.Canceled
	}
	return v
}
