package rotation

import (
	"slices"
	"time"
)

// Mending a typo removes one binding and adds another, and must lose no change on the way. Where it
// is not plain who the heir is, a needless run is the lesser harm.

// editSpan is how far apart the steps of one edit may lie. A file changes at once, but Terraform
// removes and adds one binding at a time, in any order.
const editSpan = time.Hour

// A kinship is how closely a binding resembles a removed one of the same secret. Its numbers are stored.
type kinship int

const (
	unrelated kinship = iota
	sameVariable
	sameWorkspace
	sameCounter // In the same workspace: the very same binding, or one that spells the workspace otherwise.
)

// A Succession says that a removed binding has found its heir. That keeps it from being inherited
// again, by some binding that is added a year later.
type Succession struct {
	Kinship kinship `json:"kinship"`
	// FinalAt is when the edit has surely ended, and no other heir can come.
	FinalAt time.Time `json:"final_at"`
}

// kinship counts one that has had its heir only for a closer one: the binding itself may yet come back.
func (e estate) kinship(old, heir *Binding) kinship {
	final := old.Succession.Kinship != unrelated && !e.Now.Before(old.Succession.FinalAt)
	inWorkspace := slices.Contains([]string{old.Settings.Workspace.Key(), old.Home.Key, WorkspaceRef(old.Home.Name).Key()}, heir.Settings.Workspace.Key())
	switch {
	case old.Succession.Kinship == sameCounter:
	case inWorkspace && old.Settings.Counter.Is(heir.Settings.Counter):
		return sameCounter
	case final && old.Succession.Kinship == sameWorkspace:
	case inWorkspace:
		return sameWorkspace
	case old.Settings.Counter.Variable == heir.Settings.Counter.Variable && !final:
		return sameVariable
	}
	return unrelated
}

// An estate is the removed bindings, while one change of the bindings is stored.
type estate struct {
	*Ledger
	actor   string
	removed map[SecretID][]*Binding
	// taken has those that have found their heir in this change.
	taken map[*Binding]Succession
}

func (l *Ledger) estate(actor string) estate {
	e := estate{l, actor, map[SecretID][]*Binding{}, map[*Binding]Succession{}}
	for _, b := range l.sorted((*Binding).Removed) {
		e.removed[b.Settings.Secret] = append(e.removed[b.Settings.Secret], b)
	}
	return e
}

// passOn has a new binding inherit from the removed ones that are closest to it and, unless it is plainly
// one of those, from all that the same edit has removed. It takes only one of them for itself, since
// the others may be mended in a later edit.
func (e estate) passOn(b *Binding) {
	removed, closest := e.removed[b.Settings.Secret], sameVariable
	for _, old := range removed {
		closest = max(closest, e.kinship(old, b))
	}
	for _, old := range removed {
		closeness := e.kinship(old, b)
		if closeness == closest || closeness != unrelated && closest != sameCounter && e.justRemoved(old) && b.answersFor(old) {
			b.inheritSeen(old)
			e.inherit(b, old, closeness)
		}
	}
	i := slices.IndexFunc(removed, func(old *Binding) bool {
		return e.kinship(old, b) == closest && e.taken[old].Kinship == unrelated && old.Succession.Kinship < closest
	})
	if i < 0 {
		return
	}
	ancestor := removed[i]
	e.take(b, ancestor, closest, b.Source == FromAPI || ancestor.Source == FromAPI)
	// Where an edit is undone, this one succeeds the heir that it had made, too.
	for _, old := range removed {
		cameAfter := !old.StoredAt.Before(ancestor.RemovedAt) || b.renewsFor(old) && old.RemovedAt.After(ancestor.RemovedAt)
		tookOver := old.Heir && ancestor.Succession.Kinship != unrelated && cameAfter && b.answersFor(old)
		if closeness := e.kinship(old, b); tookOver && closeness > max(old.Succession.Kinship, e.taken[old].Kinship) {
			b.inheritRenewal(old)
			e.inheritChange(b, old)
			e.take(b, old, closeness, true)
		}
	}
}

// bequeath serves the other order: first the right binding is added, and adopts what the wrong one
// still owes; later that is removed.
func (e estate) bequeath(old *Binding, kept []*Binding) {
	if e.taken[old].Kinship != unrelated {
		return
	}
	_, since, behind := e.undeliveredChange(old)
	if !behind && old.Dropped != nil {
		since, behind = old.Dropped.Since, true
	}
	for _, b := range kept {
		closeness := e.kinship(old, b)
		adoptedIt, owesRenewal := behind && !since.After(b.StoredAt), behind && b.renewsFor(old)
		if closeness == unrelated || !adoptedIt && !owesRenewal && !b.StoredAt.After(old.StoredAt) {
			continue
		}
		// A change that the vault has yet to list is owed too.
		unlisted := b.Seen.unlisted()
		if unlisted {
			b.inheritSeen(old)
		}
		inherits := owesRenewal || e.neverRotated(b) && (unlisted || closeness == sameCounter || adoptedIt)
		if inherits {
			e.inherit(b, old, closeness)
			e.reschedule(b, nil, e.actor)
		}
		// A neighbour must not pass for the heir, so only Terraform's way of replacing counts.
		replaces := old.Source == FromAPI && !b.Heir && e.Now.Sub(b.StoredAt) < editSpan && (inherits || !behind)
		if (replaces || closeness == sameCounter) && closeness > e.taken[old].Kinship {
			e.take(b, old, closeness, true)
		}
	}
}

// answersFor keeps a producer from taking a mere relative's rotation, which would make a new password.
func (b *Binding) answersFor(old *Binding) bool {
	return !b.Settings.Produces() || old.Settings.Produces()
}

// renewsFor reports whether a binding follows a removed one as the producer. A secret has one at a time,
// so it cannot have made the renewal that the other owes, however long both were stored.
func (b *Binding) renewsFor(old *Binding) bool {
	return b.Settings.Produces() && old.Settings.Produces()
}

// justRemoved reports whether the edit that has removed a binding may still be going on.
func (l *Ledger) justRemoved(old *Binding) bool {
	return old != nil && l.Now.Sub(old.RemovedAt) < editSpan
}

// take makes a binding the heir. If more steps of the edit may follow, another can inherit until they have.
func (e estate) take(b, old *Binding, closeness kinship, moreSteps bool) {
	succession := Succession{closeness, e.Now}
	if moreSteps && closeness != sameCounter {
		succession.FinalAt = e.Now.Add(editSpan)
	}
	b.Heir, e.taken[old] = true, succession
	// A renewal is the heir's now. Should the old binding return, it must not make another password for it.
	if b.renewsFor(old) && old.Dropped != nil && old.Dropped.Reason == BindingRemoved {
		old.Dropped, old.Renewal.For = nil, ""
	}
}

func (e estate) close() {
	for old, succession := range e.taken {
		old.Succession = succession
	}
}
