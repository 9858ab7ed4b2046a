package declare

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/rotation"
)

// inheritSeen copies what a removed binding has seen. Of several it keeps the least, so that no change is lost.
func inheritSeen(b, old *record.Binding) {
	if b.Seen.Inherited && cmp.Or(cmp.Compare(b.Seen.Generation, old.Seen.Generation), b.Seen.AdoptBefore.Compare(old.Seen.AdoptBefore)) <= 0 {
		return
	}
	b.Seen = old.Seen
	b.Seen.Inherited, b.Seen.Doubtful = true, slices.Clone(old.Seen.Doubtful)
}

func inheritRenewal(b, old *record.Binding) {
	if old.Renewal != nil {
		b.Renewal = new(*old.Renewal)
	}
}

func (e inheritance) inherit(b, old *record.Binding, alike record.Likeness) {
	e.RecordBinding(b, e.actor, record.BindingInherited, "", fmt.Sprintf("It rotates for any change that the removed binding %s, of %s in %s, has not delivered.",
		old.ID, old.Settings.Counter, old.Settings.Workspace))
	if b.Renewal == nil || alike == record.SameCounter {
		inheritRenewal(b, old)
	}
	if alike == record.SameCounter {
		e.continueAs(b, old)
	}
	e.inheritChange(b, old)
}

// continueAs makes a binding the continuation of a removed one, with the rotations that are under way.
func (e inheritance) continueAs(b, old *record.Binding) {
	b.Workspace, b.Landed, b.Starts = old.Workspace, old.Landed, slices.Clone(old.Starts)
	for _, r := range e.LiveOf(old.ID) {
		r.BindingID, r.Settings = b.ID, b.Settings
		if r.State == record.Failed && r.Reason == reason.BindingRemoved {
			r.Bump.NeedsNewTarget = true
			e.Move(r, record.Progress{State: record.Running, Reason: reason.Retrying, Message: "Its binding is back."}, manual.Request{Actor: e.actor}, record.RotationRetried)
		}
	}
}

// inheritChange gives a binding the undelivered change of a removed one, if that has any.
func (e inheritance) inheritChange(b, old *record.Binding) {
	trigger, since, owed := e.undeliveredChange(old)
	// Whoever rotated a consumer asked for no new password. As a mere change, it waits for a person.
	if !answersFor(b, old) && trigger == record.ByHand {
		trigger = record.BySweep
	}
	live, canceledByRemoval := e.LiveOf(old.ID), old.Canceled != nil && old.Canceled.Reason == reason.BindingRemoved
	if old.Canceled != nil && !canceledByRemoval {
		// A person stopped this change, and an edit of the binding does not undo that.
		b.Canceled = new(*old.Canceled)
	}
	onlyDiscarded := owed && !canceledByRemoval && lists.All(live, func(r *record.Rotation) bool { return staysDiscarded(r, b) })
	switch {
	case onlyDiscarded && old.ID != b.ID:
		message := "A person discarded the run of the binding that this one replaces. Rotate by hand to deliver the change."
		b.Canceled = &record.CanceledChange{
			Fault:      reason.Fault{Reason: reason.RunDiscarded, Message: message, Since: since},
			RotationID: live[0].ID, Trigger: trigger, StoppedAt: cmp.Or(live[0].Discard.At, live[0].MovedAt),
		}
	case owed && (old.ID != b.ID || canceledByRemoval):
		replacement := e.Open(b, record.Cause{
			Trigger: trigger, Actor: e.actor, Version: e.Secrets[b.Settings.Secret].Newest, At: since,
			Message: fmt.Sprintf("The removed binding %s had a change that was not delivered.", old.ID),
		})
		replacement.HalfApplied = replacement.HalfApplied || old.Canceled != nil && old.Canceled.HalfApplied
		for _, r := range lists.Keep(e.Rotations, func(r *record.Rotation) bool { return r.BindingID == old.ID && r != replacement }) {
			rotation.TakeOver(replacement, r)
			// The old binding's run may still be applying, so assume that only half of the renewal arrived.
			hasRun := r.RunID != "" && (r.State == record.Running || r.State == record.Held)
			replacement.HalfApplied = replacement.HalfApplied || r.Settings.Produces() && hasRun
		}
	}
}

// staysDiscarded reports whether the guard would only hold a run that a new binding started for a
// rotation. A renewal is started all the same, since its consumers wait for it.
func staysDiscarded(r *record.Rotation, b *record.Binding) bool {
	return r.Discarded && !r.Settings.Produces() && b.Settings.Workspace.Covers(r.Workspace)
}

// undeliveredChange reports whether a removed binding's rotation was canceled by the removal, or has not landed.
func (e inheritance) undeliveredChange(old *record.Binding) (trigger record.Trigger, since time.Time, owed bool) {
	if old.Canceled != nil && old.Canceled.Reason == reason.BindingRemoved {
		return old.Canceled.Trigger, old.Canceled.Since, true
	}
	if live := e.LiveOf(old.ID); len(live) > 0 {
		return live[0].Trigger, live[0].ChangedAt, true
	}
	return "", time.Time{}, false
}
