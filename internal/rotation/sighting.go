package rotation

import (
	"cmp"
	"slices"
	"time"
)

// A Workspace is what HCP Terraform says of one. Each flag is set only by a definite answer.
type Workspace struct {
	ID, Name, URL    string
	TerraformVersion string
	Local            bool
	NoConfiguration  bool

	MayNotEditVariables, MayNotQueue, MayNotApply bool

	// CurrentRun is the run that holds the workspace, or else the last that did.
	CurrentRun  string
	Locked      bool
	LockedByRun string
}

// Is reports whether a reference names the workspace.
func (w *Workspace) Is(ref WorkspaceRef) bool {
	return ref.Key() == w.ID || ref.Key() == WorkspaceRef(w.Name).Key()
}

// Holder returns the run that holds the workspace, or may do so.
func (w *Workspace) Holder() string { return cmp.Or(w.LockedByRun, w.CurrentRun) }

// A Variable belongs to a workspace or to a variable set. Its value is never stored or logged.
type Variable struct {
	ID, Name, Value     string
	Env, Sensitive, HCL bool
}

// Variables are the variables of a workspace.
type Variables []Variable

// Feeding returns the variable that gives a Terraform variable its value, or nil.
func (vs Variables) Feeding(name string) *Variable {
	i := slices.IndexFunc(vs, func(v Variable) bool { return !v.Env && v.Name == name })
	if i < 0 {
		i = slices.IndexFunc(vs, func(v Variable) bool { return v.Env && v.Name == "TF_VAR_"+name })
	}
	if i < 0 {
		return nil
	}
	return &vs[i]
}

// A VariableSet applies to a workspace. One with priority outranks the workspace's own variables.
type VariableSet struct {
	Name      string
	Variables Variables
}

// A Lookup is the answer to asking for a workspace: the workspace, or a failure that is not temporary.
type Lookup struct {
	Workspace *Workspace
	Failure   *Failure
}

// A Sighting is what one look at a workspace found.
type Sighting struct {
	// Lookups are keyed by WorkspaceRef.Key. They answer for the unit itself and for each reference
	// of its bindings, which may have come to name another workspace.
	Lookups map[string]Lookup

	// Checked is set if the look went on to the variables.
	Checked      bool
	Variables    Variables
	PrioritySets []VariableSet
	// SetsTrusted is set if the variable sets were not read, on the strength of the last check.
	SetsTrusted bool
	// Refusal is why the variables could not be read.
	Refusal *Failure
}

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

// MayTrustSets reports whether every binding has passed a check within check_interval, so that a
// start which others wait for need not read the variable sets again. A set that has come to shadow a
// counter since then leaves the plan without a delivery.
func (u *WorkspaceUnit) MayTrustSets() bool {
	return !slices.ContainsFunc(u.configured(), func(b *Binding) bool { return b.Fault != nil || !u.checkDue(b).After(u.Now) })
}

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
