package guard

import (
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/record"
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
		if replaced || reading.Plan == nil || reading.Plan.ChangesAny(discarded.DiscardedAddresses) {
			return true
		}
	}
	return false
}

// mayReplace reports whether r may send what a discarded rotation was to send, under a binding with another name.
func mayReplace(ws *record.WorkspaceRows, r, discarded *record.Rotation) bool {
	return r.Settings.Secret == discarded.Settings.Secret && ws.Binding(discarded.BindingID) == nil
}

// Lifts reports whether a later rotation of the same secret may go where a person discarded a run:
// a person has asked for it, or the secret has changed.
func Lifts(later, discarded *record.Rotation) bool {
	changed := discarded.SecretVersion != "" && later.SecretVersion != discarded.SecretVersion && later.ID > discarded.ID
	return later.Settings.Secret == discarded.Settings.Secret && !later.Discarded && (later.Requested() || changed)
}

// Settles reports whether a rotation that has landed did what a discarded one was to do, so that
// nothing is left to hold.
func Settles(ws *record.WorkspaceRows, landed, discarded *record.Rotation) bool {
	reachedAll := len(discarded.DiscardedAddresses) > 0 && lists.ContainsAll(landed.Resources, discarded.DiscardedAddresses)
	return reachedAll || mayReplace(ws, landed, discarded)
}
