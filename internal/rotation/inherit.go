package rotation

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
)

// inheritSeen keeps what the ancestor that has seen least has seen, which loses nothing.
func (b *Binding) inheritSeen(old *Binding) {
	if b.Seen.Inherited && cmp.Or(cmp.Compare(b.Seen.Generation, old.Seen.Generation), b.Seen.AdoptBefore.Compare(old.Seen.AdoptBefore)) <= 0 {
		return
	}
	b.Seen = old.Seen
	b.Seen.Inherited, b.Seen.Doubtful = true, slices.Clone(old.Seen.Doubtful)
}

func (b *Binding) inheritRenewal(old *Binding) {
	if old.Renewal != nil {
		b.Renewal = new(*old.Renewal)
	}
}

func (e estate) inherit(b, old *Binding, closeness kinship) {
	e.recordBinding(b, e.actor, BindingInherited, "", fmt.Sprintf("It rotates for any change that the removed binding %s, of %s in %s, has not delivered.",
		old.ID, old.Settings.Counter, old.Settings.Workspace))
	if b.Renewal == nil || closeness == sameCounter {
		b.inheritRenewal(old)
	}
	if closeness == sameCounter {
		e.takeOver(b, old)
	}
	e.inheritChange(b, old)
}

// takeOver makes a binding the continuation of a removed one, with the rotations that are under way.
func (e estate) takeOver(b, old *Binding) {
	b.Home, b.Landed, b.Starts = old.Home, old.Landed, slices.Clone(old.Starts)
	for _, r := range e.rotationsOf(old.ID) {
		r.BindingID, r.Settings = b.ID, b.Settings
		if r.State == Failed && r.Reason == BindingRemoved {
			r.Bump.Spent = true
			e.moveBy(r, e.actor, RotationRetried, Running, Retrying, "Its binding is back.")
		}
	}
}

// inheritChange gives a binding the undelivered change of a removed one, if that has any.
func (e estate) inheritChange(b, old *Binding) {
	trigger, since, owed := e.undeliveredChange(old)
	// Whoever rotated a consumer asked for no new password. As a mere change, it waits for a person.
	if !b.answersFor(old) && trigger == ByHand {
		trigger = BySweep
	}
	switch {
	case owed && (old.ID != b.ID || old.Dropped != nil && old.Dropped.Reason == BindingRemoved):
		heir := e.open(b, cause{
			trigger: trigger, actor: e.actor, version: e.Standings[b.Settings.Secret].Newest, at: since,
			message: fmt.Sprintf("The removed binding %s had a change that was not delivered.", old.ID),
		})
		heir.Torn = heir.Torn || old.Dropped != nil && old.Dropped.Torn
		for _, r := range lists.Keep(e.Rotations, func(r *Rotation) bool { return r.BindingID == old.ID && r != heir }) {
			heir.succeed(r)
			// The heir will not hear how that one's run ends.
			heir.Torn = heir.Torn || r.Settings.Produces() && r.RunID != "" && (r.State == Running || r.State == Held)
		}
	case old.Dropped != nil:
		// A person stopped this change, and an edit of the binding does not start it again.
		b.Dropped = old.Dropped
	}
}

// undeliveredChange reports whether a removed binding's rotation was canceled by the removal, or has not landed.
func (l *Ledger) undeliveredChange(old *Binding) (trigger Trigger, since time.Time, owed bool) {
	if old.Dropped != nil && old.Dropped.Reason == BindingRemoved {
		return old.Dropped.Trigger, old.Dropped.Since, true
	}
	if live := l.rotationsOf(old.ID); len(live) > 0 {
		return live[0].Trigger, live[0].ChangedAt, true
	}
	return "", time.Time{}, false
}

func (l *Ledger) neverRotated(b *Binding) bool { return !b.Landed && len(l.rotationsOf(b.ID)) == 0 }
