package rotation

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/schedule"
)

// A Renewal is what a producer remembers of its secret.
type Renewal struct {
	// Since is when the schedule took force. A version that was due by then waits for a person.
	Since time.Time `json:"since"`
	// For is the version for which a renewal was last opened.
	For string `json:"for,omitempty"`
	// Wrote is the apply of the last renewal that landed.
	Wrote *Writing `json:"wrote,omitempty"`
	// UnclaimedAt is when the newest version was noticed, unless it was adopted or that apply wrote it.
	UnclaimedAt time.Time `json:"unclaimed_at,omitzero"`
	// Fault says why the producer waits for a person.
	Fault *Fault `json:"fault,omitempty"`
}

func (b *Binding) renewalFault() *Fault {
	if b.Renewal == nil {
		return nil
	}
	return b.Renewal.Fault
}

// DueAt returns when the newest version of a producer's secret falls due, or false if it never does.
func (l *Ledger) DueAt(b *Binding) (time.Time, bool) {
	vault := l.Standings[b.Settings.Secret]
	if !b.Settings.Produces() || vault.Newest == "" {
		return time.Time{}, false
	}
	return b.Settings.Renew.Due(vault.Created, vault.Expires)
}

// renew opens the producer's rotation once for a version that has fallen due, or says why that is
// left to a person.
func (u *SecretUnit) renew(b *Binding) {
	if u.Standing.Newest == "" || slices.ContainsFunc(u.rotationsOf(b.ID), (*Rotation).underWay) {
		return
	}
	u.withdraw(b)
	const byHand = " Rotate by hand to renew it."
	var fault *Fault
	switch due, scheduled := u.DueAt(b); {
	case !b.Renewal.UnclaimedAt.IsZero():
		fault = faultf(ChangedOutside, "No renewal is known to have written the newest version of the secret, so the vault and the server may disagree."+byHand)
	case !scheduled || b.Renewal.For == u.Standing.Newest || len(u.rotationsOf(b.ID)) > 0:
	case b.Settings.Renew.DueWhenMade(u.Standing.Created, u.Standing.Expires):
		fault = faultf(RenewalDue, "The newest version expires at %s, and so was due as soon as it was made. "+
			"Have each renewal move expiration_date by more than before_expiry."+byHand, stamp(u.Standing.Expires))
	case due.After(u.Now):
		u.listBy(due, Routine)
	case !due.After(b.Renewal.Since):
		fault = faultf(RenewalDue, "The secret has been due since %s, before this schedule took force, and an edit of the configuration starts no run."+byHand, stamp(due))
	default:
		b.Renewal.For = u.Standing.Newest
		u.open(b, cause{ByRenewal, ActorSelf, u.Standing.Newest, "The newest version of the secret fell due at " + stamp(due) + ".", due})
	}
	u.setRenewalFault(b, fault)
}

func (l *Ledger) setRenewalFault(b *Binding, f *Fault) {
	if old := b.Renewal.Fault; f != nil && (old == nil || old.Reason != f.Reason) {
		action := BindingDue
		if f.Reason == ChangedOutside {
			action = BindingChangedOutside
		}
		l.recordBinding(b, ActorSelf, action, f.Reason, f.Message)
	}
	b.Renewal.Fault = f.after(b.Renewal.Fault, l.Now)
}

// withdraw cancels a scheduled renewal that has not begun, if its cause has gone.
func (l *Ledger) withdraw(b *Binding) {
	r := l.unbumpedOf(b.ID)
	if r == nil || !r.unbegun() {
		return
	}
	switch due, scheduled := l.DueAt(b); {
	case b.Renewal != nil && !b.Renewal.UnclaimedAt.IsZero():
		l.moveBy(r, ActorSelf, RotationCanceled, Canceled, ChangedOutside, "Somebody else wrote a new version before the renewal began.")
	case !scheduled || due.After(l.Now):
		l.moveBy(r, ActorSelf, RotationCanceled, Canceled, NotDue, "The secret is no longer due: its expiry or the binding's renew has changed.")
	default:
		return
	}
	if b.Renewal != nil {
		b.Renewal.For = ""
	}
}

// reschedule takes a binding whose renew was before, or that is new.
func (l *Ledger) reschedule(b *Binding, before *schedule.Schedule) {
	switch now := b.Settings.Renew; {
	case now == nil:
		last := b.Renewal
		b.Renewal = nil
		l.withdraw(b)
		if last != nil && !last.UnclaimedAt.IsZero() {
			const why = "The binding is no longer a producer, and has not had the secret's newest version."
			l.open(b, cause{BySweep, ActorConfig, l.Standings[b.Settings.Secret].Newest, why, last.UnclaimedAt})
		}
	case before == nil || !before.SameDates(*now):
		if b.Renewal == nil {
			b.Renewal = &Renewal{}
		}
		b.Renewal.Since = l.Now
		l.withdraw(b)
		l.relist(b.Settings.Secret, Turn{Routine, l.Now})
	}
}

// neverDue explains a schedule that goes by an expiry which the secret lacks.
func (l *Ledger) neverDue(b *Binding) *Fault {
	if _, due := l.DueAt(b); due || !b.Settings.Produces() || b.Settings.Renew.BeforeExpiry == 0 {
		return nil
	}
	return faultf(NoExpiry, "The newest version has no expiry, so it never falls due. Set the secret's expiration_date, or add every to renew.")
}

// merelyDue reports whether a binding is behind only with a renewal that has not begun.
func (l *Ledger) merelyDue(b *Binding) bool {
	return b.Renewal != nil && b.Renewal.UnclaimedAt.IsZero() && b.Lowered == nil && (b.Dropped == nil || b.Dropped.Trigger == ByRenewal) &&
		!slices.ContainsFunc(l.rotationsOf(b.ID), func(r *Rotation) bool { return !r.unbegun() })
}

// beginOwing starts the clock of a scheduled renewal. Nothing was out of step while it waited.
func (l *Ledger) beginOwing(r *Rotation) {
	if r.unbegun() {
		r.OwedSince = l.Now
	}
}

// unbegun reports whether the rotation is a scheduled renewal that has changed nothing so far.
func (r *Rotation) unbegun() bool { return r.Trigger == ByRenewal && !r.underWay() }

// underWay reports whether a producer's rotation may have written a version that is not the last.
func (r *Rotation) underWay() bool { return r.Bump != nil || r.Torn }

// keepsSchedule reports whether the rotation's next run must wait for a window and for the consumers.
// A retry does not, nor does anything that mends a torn renewal.
func (r *Rotation) keepsSchedule() bool {
	return r.Trigger == ByRenewal && r.Settings.Produces() && !r.Torn && (r.Bump == nil || r.Bump.Shelved)
}

// followsChange reports whether the rotation would start for no other cause than a new version.
func (r *Rotation) followsChange() bool {
	return (r.Trigger == ByEvent || r.Trigger == BySweep) && r.Bump == nil && r.Asked.At.IsZero()
}

// tornBy reports whether applying a plan would send a renewal's password to only some of those that need it.
func (r *Rotation) tornBy(run RunStatus, d Deliveries) bool {
	return r.Settings.Produces() && (len(d.To[r.ID]) > 0 || d.Unreadable && run.Targeted) && !r.provenBy(run, d)
}
