package guard

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

// repeatsDiscard reports whether a plan would do what a person has refused by discarding a run. The
// discard stays with the addresses that its plan reached, whatever the binding is called later.
func repeatsDiscard(ws *record.WorkspaceRows, reading proof.Reading, counted []*record.Rotation) bool {
	for _, discarded := range ws.Here(func(r *record.Rotation) bool { return r.Discarded && r.State.Live() }) {
		if slices.Contains(counted, discarded) {
			return true
		}
		if slices.ContainsFunc(counted, func(r *record.Rotation) bool { return Lifts(r, discarded) }) {
			continue
		}
		replaced := slices.ContainsFunc(counted, func(r *record.Rotation) bool { return mayReplace(ws, r, discarded) })
		if replaced || reading.Plan == nil || reading.Plan.ChangesAny(discarded.DiscardedAddresses()) {
			return true
		}
	}
	return false
}

// mayReplace reports whether r may send what a discarded rotation was to send, under a binding with another name.
func mayReplace(ws *record.WorkspaceRows, r, discarded *record.Rotation) bool {
	return r.Settings.Secret == discarded.Settings.Secret && ws.Binding(discarded.BindingID) == nil
}

// Lifts reports whether a rotation may go where a person discarded a run. It must be of the same secret,
// and a person must have asked for it since the discard, or the secret have changed.
func Lifts(r, discarded *record.Rotation) bool {
	return r.Settings.Secret == discarded.Settings.Secret && r.CausedAfter(discarded.Discard.At)
}

// Settles reports whether a rotation that has landed did what a removed binding's discarded one was to
// do, so that nothing is left to hold.
func Settles(ws *record.WorkspaceRows, landed, discarded *record.Rotation) bool {
	addresses := discarded.DiscardedAddresses()
	reachedAll := len(addresses) > 0 && lists.ContainsAll(landed.Resources, addresses)
	return mayReplace(ws, landed, discarded) || reachedAll && ws.Binding(discarded.BindingID) == nil
}

// DiscardOf returns what is remembered of a rotation whose run a person has discarded. We notice that only
// at the next poll, so HCP Terraform's time counts: the person may have rotated by hand meanwhile.
func DiscardOf(r *record.Rotation, run remote.Run, now time.Time) record.Discard {
	return record.Discard{At: schedule.Sooner(run.DiscardedAt, now), Addresses: r.DiscardedAddresses()}
}
