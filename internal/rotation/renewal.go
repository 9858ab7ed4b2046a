package rotation

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/schedule"
)

// A Renewal is what a producer remembers of its secret.
type Renewal struct {
	// Since is when the schedule took force. A version that was due by then waits for a person.
	Since time.Time `json:"since"`
	// For is the version for which a renewal was last opened.
	For string `json:"for,omitempty"`
	// Spared is the last version that was seen before it was due, under this schedule.
	Spared string `json:"spared,omitempty"`
	// Made is the last version that a renewal is known to have written.
	Made string `json:"made,omitempty"`
	// UnclaimedAt is when the newest version was noticed, unless it was adopted or a renewal made it.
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
	newest := u.Standing.Newest
	due, scheduled := u.DueAt(b)
	if !scheduled || due.After(u.Now) {
		b.Renewal.Spared = newest
	}
	// If a version that was spared is due by now, it has not always been: its expiry may have been brought forward.
	switch spared := b.Renewal.Spared == newest; {
	case !b.Renewal.UnclaimedAt.IsZero():
		fault = faultf(ChangedOutside, "No renewal is known to have written the newest version of the secret, so the vault and the server may disagree."+byHand)
	case !scheduled || b.Renewal.For == newest || len(u.rotationsOf(b.ID)) > 0:
	case b.Settings.Renew.DueWhenMade(u.Standing.Created, u.Standing.Expires) && (!spared || b.Renewal.Made == newest):
		fault = faultf(RenewalDue, "The newest version expires at %s, within before_expiry of its making, so each renewal might start the next. "+
			"If Terraform set that, have each renewal move expiration_date by more than before_expiry."+byHand, phrase.Time(u.Standing.Expires))
	case due.After(u.Now):
		u.listBy(due, Routine)
	case !spared && !due.After(b.Renewal.Since):
		fault = faultf(RenewalDue, "The secret has been due since %s, before this schedule took force, and an edit of the configuration starts no run."+byHand, phrase.Time(due))
	default:
		b.Renewal.For = newest
		u.open(b, cause{ByRenewal, ActorSelf, newest, "The newest version of the secret fell due at " + phrase.Time(due) + ".", due})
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
	b.Renewal.Fault = f.Replacing(b.Renewal.Fault, l.Now)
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
func (l *Ledger) reschedule(b *Binding, before *schedule.Schedule, actor string) {
	switch now := b.Settings.Renew; {
	case now == nil:
		last := b.Renewal
		b.Renewal = nil
		l.withdraw(b)
		// No listing will land these now, so they go on as a consumer's.
		for _, r := range lists.Keep(l.rotationsOf(b.ID), (*Rotation).awaitsVersion) {
			r.Bump.Spent, r.Bump.Wrote = true, nil
		}
		if last != nil && !last.UnclaimedAt.IsZero() {
			const why = "The binding is no longer a producer, and has not had the secret's newest version."
			l.open(b, cause{BySweep, actor, l.Standings[b.Settings.Secret].Newest, why, last.UnclaimedAt})
		}
	case before == nil || !before.SameDates(*now):
		if b.Renewal == nil {
			b.Renewal = &Renewal{}
		}
		b.Renewal.Since, b.Renewal.Spared = l.Now, ""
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
		r.ChangedAt = l.Now
	}
}

// unbegun reports whether the rotation is a scheduled renewal that has changed nothing so far.
func (r *Rotation) unbegun() bool { return r.Trigger == ByRenewal && !r.underWay() }

// underWay reports whether a producer's rotation may have written a version that is not the last.
func (r *Rotation) underWay() bool { return r.Bump != nil || r.Torn }

// scheduled reports whether the rotation is a renewal that nobody has asked for and that has nothing to mend.
func (r *Rotation) scheduled() bool {
	return r.Trigger == ByRenewal && r.Settings.Produces() && !r.Torn
}

// startGrace is how long a renewal may take from its bump to its first run, so that a window which
// closes just then leaves no bump behind.
const startGrace = time.Minute

// keepsSchedule reports whether the rotation's next run must wait for a window and for the consumers.
// A retry does not.
func (r *Rotation) keepsSchedule(now time.Time) bool {
	return r.scheduled() && (r.Bump == nil || r.Bump.Shelved || !r.Bump.Ran && now.Sub(r.Bump.At) > startGrace)
}

// followsChange reports whether the rotation would start for no other cause than a new version.
func (r *Rotation) followsChange() bool {
	return (r.Trigger == ByEvent || r.Trigger == BySweep) && r.Bump == nil && r.Asked.At.IsZero()
}

// tornBy reports whether applying a plan would send a renewal's password to only some of those that need it.
func (r *Rotation) tornBy(run RunStatus, d Deliveries) bool {
	return r.Settings.Produces() && (len(d.To[r.ID]) > 0 || d.Unreadable && run.Targeted) && !r.provenBy(run, d)
}
