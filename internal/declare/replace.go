package declare

import (
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

// likeness returns how closely a binding resembles a removed one. If that has been replaced already,
// only a closer likeness counts, since the binding itself may yet come back.
func (e inheritance) likeness(old, replacement *record.Binding) record.Likeness {
	final := old.Replaced.Likeness != record.Unlike && !e.Now.Before(old.Replaced.FinalAt)
	inWorkspace := slices.Contains([]string{old.Settings.Workspace.Key(), old.Workspace.Key, ref.Workspace(old.Workspace.Name).Key()}, replacement.Settings.Workspace.Key())
	switch {
	case old.Replaced.Likeness == record.SameCounter:
	case inWorkspace && old.Settings.Counter.Is(replacement.Settings.Counter):
		return record.SameCounter
	case final && old.Replaced.Likeness == record.SameWorkspace:
	case inWorkspace:
		return record.SameWorkspace
	case old.Settings.Counter.Variable == replacement.Settings.Counter.Variable && !final:
		return record.SameVariable
	}
	return record.Unlike
}

// An inheritance passes on what removed bindings have not delivered, during one edit. Mending a typo
// removes one binding and adds another, and must lose no change. Where it is not plain which binding
// replaces which, a needless run is the lesser harm.
type inheritance struct {
	edit
	removed map[ref.Secret][]*record.Binding
	// taken has those that have found their replacement in this change.
	taken map[*record.Binding]record.Replacement
}

func (ed edit) newInheritance() inheritance {
	e := inheritance{ed, map[ref.Secret][]*record.Binding{}, map[*record.Binding]record.Replacement{}}
	for _, b := range e.Sorted((*record.Binding).Removed) {
		e.removed[b.Settings.Secret] = append(e.removed[b.Settings.Secret], b)
	}
	return e
}

// toAdded has a new binding inherit from the removed ones that are closest to it and, unless it is plainly
// one of those, from all that the same edit has removed. It takes only one of them for itself, since
// the others may be mended in a later edit.
func (e inheritance) toAdded(b *record.Binding) {
	removed, closest := e.removed[b.Settings.Secret], record.SameVariable
	for _, old := range removed {
		closest = max(closest, e.likeness(old, b))
	}
	for _, old := range removed {
		alike := e.likeness(old, b)
		if alike == closest || alike != record.Unlike && closest != record.SameCounter && old.JustRemoved(e.Now) && answersFor(b, old) {
			inheritSeen(b, old)
			e.inherit(b, old, alike)
		}
	}
	i := slices.IndexFunc(removed, func(old *record.Binding) bool {
		return e.likeness(old, b) == closest && e.taken[old].Likeness == record.Unlike && old.Replaced.Likeness < closest
	})
	if i < 0 {
		return
	}
	original := removed[i]
	e.take(b, original, closest, b.Source == binding.FromAPI || original.Source == binding.FromAPI)
	// Where an edit is undone, this one succeeds the replacement that it had made, too.
	for _, old := range removed {
		cameAfter := !old.StoredAt.Before(original.RemovedAt) || renewsFor(b, old) && old.RemovedAt.After(original.RemovedAt)
		tookOver := old.IsReplacement && original.Replaced.Likeness != record.Unlike && cameAfter && answersFor(b, old)
		if alike := e.likeness(old, b); tookOver && alike > max(old.Replaced.Likeness, e.taken[old].Likeness) {
			inheritRenewal(b, old)
			e.inheritChange(b, old)
			e.take(b, old, alike, true)
		}
	}
}

// toKept serves an edit in the other order: the right binding was added first, and adopted what the
// wrong one had not delivered; now the wrong one is removed.
func (e inheritance) toKept(old *record.Binding, kept []*record.Binding) {
	if e.taken[old].Likeness != record.Unlike {
		return
	}
	_, since, behind := e.undeliveredChange(old)
	if !behind && old.Canceled != nil {
		since, behind = old.Canceled.Since, true
	}
	for _, b := range kept {
		alike := e.likeness(old, b)
		adoptedIt, owesRenewal := behind && !since.After(b.StoredAt), behind && renewsFor(b, old)
		if alike == record.Unlike || !adoptedIt && !owesRenewal && !b.StoredAt.After(old.StoredAt) {
			continue
		}
		// A change that the vault has yet to list is owed too.
		unlisted := !b.Seen.Listed()
		if unlisted {
			inheritSeen(b, old)
		}
		inherits := owesRenewal || !e.HasRotated(b) && (unlisted || alike == record.SameCounter || adoptedIt)
		if inherits {
			e.inherit(b, old, alike)
			e.reschedule(b, nil)
		}
		// A neighbour must not pass for the replacement, so only Terraform's way of replacing counts.
		replaces := old.Source == binding.FromAPI && !b.IsReplacement && e.Now.Sub(b.StoredAt) < record.EditSpan && (inherits || !behind)
		if (replaces || alike == record.SameCounter) && alike > e.taken[old].Likeness {
			e.take(b, old, alike, true)
		}
	}
}

// answersFor reports whether a binding may take a removed one's rotation. A producer must not take a
// consumer's, since that would make a new password.
func answersFor(b, old *record.Binding) bool {
	return !b.Settings.Produces() || old.Settings.Produces()
}

// renewsFor reports whether a binding follows a removed one as the producer. A secret has one at a time,
// so it cannot have made the renewal that the other owes, however long both were stored.
func renewsFor(b, old *record.Binding) bool {
	return b.Settings.Produces() && old.Settings.Produces()
}

// take makes a binding the replacement. If more steps of the edit may follow, another can inherit until they have.
func (e inheritance) take(b, old *record.Binding, alike record.Likeness, moreSteps bool) {
	replaced := record.Replacement{Likeness: alike, FinalAt: e.Now}
	if moreSteps && alike != record.SameCounter {
		replaced.FinalAt = e.Now.Add(record.EditSpan)
	}
	b.IsReplacement, e.taken[old] = true, replaced
	// A renewal is the replacement's now. Should the old binding return, it must not make another password for it.
	if renewsFor(b, old) && old.Canceled != nil && old.Canceled.Reason == reason.BindingRemoved {
		old.Canceled, old.Renewal.OpenedFor = nil, ""
	}
}

func (e inheritance) close() {
	for old, replaced := range e.taken {
		old.Replaced = replaced
	}
}
