package record

import (
	"cmp"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
)

// Rows are the records that one transaction has loaded. Bindings and rotations are only ever added. Lookups keep
// indexes, so the rows are for one goroutine at a time.
type Rows struct {
	// Now is the one time of the whole transaction.
	Now time.Time
	// Bindings is keyed by id, and includes removed ones.
	Bindings map[string]*Binding
	// Rotations are those that were live when loaded, oldest first, and those opened since.
	Rotations []*Rotation
	// Secrets has the status of each binding's secret.
	Secrets map[ref.Secret]SecretStatus
	// Freezes are those in force, oldest first. They are loaded only where a rotation may start.
	Freezes []*Freeze

	indexes indexes
}

// Sorted returns the bindings that pass a test in a fixed order, so that the same change gives the same history.
func (rows *Rows) Sorted(test func(*Binding) bool) []*Binding {
	var bindings []*Binding
	for _, b := range rows.Bindings {
		if test(b) {
			bindings = append(bindings, b)
		}
	}
	return sorted(bindings)
}

func sorted(bindings []*Binding) []*Binding {
	slices.SortFunc(bindings, func(a, b *Binding) int {
		// The secret nearly always decides, and the whole settings are costly to copy.
		if order := cmp.Compare(a.Settings.Secret, b.Settings.Secret); order != 0 {
			return order
		}
		return binding.Compare(a.Settings, b.Settings)
	})
	return bindings
}

// Configured returns the bindings that have not been removed, sorted.
func (rows *Rows) Configured() []*Binding {
	return rows.Sorted(func(b *Binding) bool { return !b.Removed() })
}

// Binding returns the configured binding with an id, or nil if there is none or it has been removed.
func (rows *Rows) Binding(id string) *Binding {
	if b := rows.Bindings[id]; b != nil && !b.Removed() {
		return b
	}
	return nil
}

// BindingsOn returns the configured bindings that share a counter, sorted.
func (rows *Rows) BindingsOn(c ref.Counter) []*Binding {
	return sorted(lists.Keep(rows.bindingsOn(c), func(b *Binding) bool { return !b.Removed() }))
}

// LiveOf returns a binding's live rotations, oldest first.
func (rows *Rows) LiveOf(bindingID string) []*Rotation {
	return lists.Keep(rows.rotationsOf(bindingID), func(r *Rotation) bool { return r.State.Live() })
}

// UnbumpedOf returns a binding's newest rotation that has no target yet, or nil.
func (rows *Rows) UnbumpedOf(bindingID string) *Rotation {
	for _, r := range slices.Backward(rows.rotationsOf(bindingID)) {
		if r.Unbumped() {
			return r
		}
	}
	return nil
}

// DueAt returns when the newest version of a producer's secret falls due, or zero if it never does.
func (rows *Rows) DueAt(b *Binding) time.Time {
	vault := rows.Secrets[b.Settings.Secret]
	if !b.Settings.Produces() || vault.Newest == "" {
		return time.Time{}
	}
	if due, ok := b.Settings.Renew.Due(vault.Created, vault.Expires); ok {
		return due
	}
	return time.Time{}
}

// WorkspaceRows are one workspace's record, its bindings and its live rotations.
type WorkspaceRows struct {
	*Rows
	Workspace
	// Key is the [ref.ResolvedWorkspace.Key] of all that belongs to the workspace.
	Key    string
	Limits Limits
	// Others are the places of the other workspaces. They are loaded only where a rotation is live.
	Others Places

	// The rows below are stored under other workspaces, and are only read.

	// Unresolved are new bindings that name this workspace, and have not been looked up yet.
	Unresolved []*Binding
	// Renewals are the live rotations of the producers whose secrets are consumed here.
	Renewals []*Rotation
	// Consumers has all bindings of the secrets that are produced here.
	Consumers Rows
}

// Resolved returns the workspace's key, with its name if that is known.
func (ws *WorkspaceRows) Resolved() ref.ResolvedWorkspace {
	w := ref.ResolvedWorkspace{Key: ws.Key, Name: ws.Sighting.Name}
	if w.Name != "" {
		return w
	}
	if named := ws.Sorted(func(b *Binding) bool { return !b.Removed() && b.Workspace.Name != "" }); len(named) > 0 {
		w.Name = named[0].Workspace.Name
	}
	for _, r := range ws.Rotations {
		w.Name = cmp.Or(w.Name, r.Workspace.Name)
	}
	return w
}

// Slow reports whether the latest call about the workspace was slow, and is recent.
func (ws *WorkspaceRows) Slow() bool { return ws.SlowUntil.After(ws.Now) }

// IsBoundHere reports whether a binding is configured, and this transaction has not moved it to another workspace.
func (ws *WorkspaceRows) IsBoundHere(b *Binding) bool {
	return !b.Removed() && b.Workspace.Key == ws.Key
}

// BoundHere returns the bindings that pass [WorkspaceRows.IsBoundHere], in no order.
func (ws *WorkspaceRows) BoundHere() []*Binding {
	return lists.Keep(ws.allBindings(), ws.IsBoundHere)
}

// Here returns the rotations that pass a test, and that this transaction has not moved to another workspace.
func (ws *WorkspaceRows) Here(test func(*Rotation) bool) []*Rotation {
	return lists.Keep(ws.Rotations, func(r *Rotation) bool { return r.Workspace.Key == ws.Key && test(r) })
}

// Undelivered returns the rotations whose bump any run in the workspace would carry.
func (ws *WorkspaceRows) Undelivered() []*Rotation { return ws.Here((*Rotation).Undelivered) }

// IsMember reports whether our run was made for a rotation, and has yet to deliver it.
func (ws *WorkspaceRows) IsMember(r *Rotation) bool {
	return ws.Run != nil && r.Undelivered() && ws.isListed(ws.Run.Members, r.ID)
}

// Members returns the rotations that our run was made for, and has yet to deliver.
func (ws *WorkspaceRows) Members() []*Rotation { return ws.Here(ws.IsMember) }

// Counted returns the rotations whose settings count for our run: its members, and the earlier
// bumps that its plan may deliver.
func (ws *WorkspaceRows) Counted(d Deliveries) []*Rotation {
	return lists.Keep(ws.Undelivered(), func(r *Rotation) bool { return ws.IsMember(r) || d.MayDeliver(r) })
}

// RotationsOn returns the live rotations that share a counter.
func (ws *WorkspaceRows) RotationsOn(c ref.Counter) []*Rotation {
	return lists.Keep(ws.rotationsOn(c), func(r *Rotation) bool { return r.Workspace.Key == ws.Key && r.State.Live() })
}

// SentBy returns the configured bindings that pass a test, and whose secret one of some bumps may send.
// Those are all on a bump's counter. If its own binding has been removed, they include the others of
// its secret, since one of them may be the same binding under a new name.
func (ws *WorkspaceRows) SentBy(test func(*Binding) bool, bumps ...*Rotation) []*Binding {
	var sent []*Binding
	counters, secrets := map[string]bool{}, map[ref.Secret]bool{}
	for _, r := range bumps {
		if c := r.Settings.Counter.String(); !counters[c] {
			sent, counters[c] = append(sent, ws.bindingsOn(r.Settings.Counter)...), true
		}
		if id := r.Settings.Secret; ws.Binding(r.BindingID) == nil && !secrets[id] {
			sent, secrets[id] = append(sent, ws.bindingsOf(id)...), true
		}
	}
	passes := func(b *Binding) bool { return !b.Removed() && test(b) }
	return append(slices.Compact(sorted(lists.Keep(sent, passes))), lists.Keep(ws.Unresolved, func(b *Binding) bool {
		return (counters[b.Settings.Counter.String()] || secrets[b.Settings.Secret]) && passes(b)
	})...)
}
