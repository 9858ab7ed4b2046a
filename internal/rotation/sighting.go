package rotation

import (
	"slices"
	"time"
)

// Refs returns what a look must ask for: the unit itself, and then what its bindings name.
func (u *WorkspaceUnit) Refs() []WorkspaceRef {
	var refs []WorkspaceRef
	if own := WorkspaceRef(u.Key); own.IsID() {
		refs = append(refs, own)
	}
	for _, b := range u.configured() {
		if !slices.Contains(refs, b.Settings.Workspace) {
			refs = append(refs, b.Settings.Workspace)
		}
	}
	return refs
}

// Own returns the unit's workspace, or nil if it was not found or its id is not known yet.
func (u *WorkspaceUnit) Own(s Sighting) *Workspace {
	for _, found := range s.Lookups {
		if w := found.Workspace; w != nil && w.ID == u.Key {
			return w
		}
	}
	return nil
}

// WantsCheck reports whether a look must go on to the variables.
func (u *WorkspaceUnit) WantsCheck() bool { return u.checkAt().due(u.Now) }

// rehome moves a binding to the workspace that its reference names. Numbers and runs belong to
// the workspace that they were made in, so its rotations start again.
func (u *WorkspaceUnit) rehome(b *Binding, w *Workspace) {
	home := Home{Key: w.ID, Name: w.Name}
	moved := b.Home.Key != w.ID
	b.Home = home
	if moved {
		b.CheckedAt, b.Lowered = time.Time{}, nil
	}
	for _, r := range u.rotationsOf(b.ID) {
		r.Home = home
		if moved && r.Bump != nil {
			r.Bump, r.RunID, r.RunURL = nil, "", ""
			u.move(r, Pending, Checking, "The binding's workspace name now belongs to another workspace, where the rotation starts again.")
		}
	}
}
