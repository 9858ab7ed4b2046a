package sim

import (
	"cmp"
	"slices"
	"strings"
)

// Variable is a variable of a workspace or of a set.
type Variable struct {
	Key         string
	Value       string
	Description string
	Env         bool // its category is env, not terraform
	HCL         bool
	Sensitive   bool
}

// VariableSet is a set of variables that applies to a workspace.
type VariableSet struct {
	Name       string
	Priority   bool
	Scope      Scope
	Unreadable bool // it is listed, but its variables give 404
	Variables  []Variable
}

// Scope says who owns a variable set and what it is applied to.
type Scope int

// The scopes, of which each outranks the next among ordinary sets, and the one before among priority sets.
const (
	ProjectsOnWorkspace Scope = iota - 2 // owned by the project
	ProjectsOnProject                    // likewise
	OnWorkspace                          // owned by the organization; the default
	OnProject
	Global
)

type variable struct {
	Variable
	id        string
	versionID string
}

type variableSet struct {
	id         string
	name       string
	priority   bool
	scope      Scope
	unreadable bool
	variables  []*variable
}

// Variable returns the workspace's own variable with that key, sensitive or
// not, or the zero Variable. Of two that share a key it returns the terraform one.
func (ws *Workspace) Variable(key string) Variable {
	defer ws.world.enter()()
	if v := cmp.Or(ws.findVariable(key, false), ws.findVariable(key, true)); v != nil {
		return v.Variable
	}
	return Variable{}
}

// Variables returns all of the workspace's own variables, oldest first.
func (ws *Workspace) Variables() []Variable {
	defer ws.world.enter()()
	var all []Variable
	for _, v := range ws.variables {
		all = append(all, v.Variable)
	}
	return all
}

// SetVariable creates a variable, or replaces the one with its key and category.
func (ws *Workspace) SetVariable(v Variable) {
	defer ws.world.enter()()
	ws.setVariable(v)
}

// DeleteVariable removes the variables with that key.
func (ws *Workspace) DeleteVariable(key string) {
	defer ws.world.enter()()
	ws.variables = slices.DeleteFunc(ws.variables, func(v *variable) bool { return v.Key == key })
}

// AttachSet applies a variable set to the workspace.
func (ws *Workspace) AttachSet(set VariableSet) {
	defer ws.world.enter()()
	ws.attach(set)
}

// DetachSet takes the named variable set off the workspace.
func (ws *Workspace) DetachSet(name string) {
	defer ws.world.enter()()
	ws.sets = slices.DeleteFunc(ws.sets, func(s *variableSet) bool { return s.name == name })
}

func (w *World) newVariable(v Variable) *variable {
	return &variable{Variable: v, id: w.newID("var"), versionID: w.randomHex()}
}

func (ws *Workspace) setVariable(v Variable) {
	if existing := ws.findVariable(v.Key, v.Env); existing != nil {
		existing.Variable, existing.versionID = v, ws.world.randomHex()
		return
	}
	ws.variables = append(ws.variables, ws.world.newVariable(v))
}

func (ws *Workspace) findVariable(key string, env bool) *variable {
	return find(ws.variables, func(v *variable) bool { return v.Key == key && v.Env == env })
}

func (ws *Workspace) findSet(id string) *variableSet {
	return find(ws.sets, func(s *variableSet) bool { return s.id == id })
}

func (ws *Workspace) attach(spec VariableSet) {
	set := &variableSet{id: ws.world.newID("varset"), name: spec.Name, priority: spec.Priority, scope: spec.Scope, unreadable: spec.Unreadable}
	for _, v := range spec.Variables {
		set.variables = append(set.variables, ws.world.newVariable(v))
	}
	ws.sets = append(ws.sets, set)
	slices.SortStableFunc(ws.sets, func(a, b *variableSet) int { return strings.Compare(a.name, b.name) })
}

// effectiveVariables returns what a run would be given right now, with its own.
func (ws *Workspace) effectiveVariables(ofRun []Variable) []Variable {
	var effective []Variable
	for _, v := range ws.strongestVariables(ofRun) {
		effective = append(effective, v.Variable)
	}
	return effective
}

// strongestVariables returns the strongest variable of each key and category.
func (ws *Workspace) strongestVariables(ofRun []Variable) []*variable {
	var priority, specific, ordinary []*variable
	for _, v := range ofRun {
		specific = append(specific, &variable{Variable: v})
	}
	// The sets are in the order of their names, which decides between those of one rank.
	for _, set := range slices.SortedStableFunc(slices.Values(ws.sets), func(a, b *variableSet) int { return cmp.Compare(a.rank(), b.rank()) }) {
		if set.priority {
			priority = append(priority, set.variables...)
		} else {
			ordinary = append(ordinary, set.variables...)
		}
	}
	type identity struct {
		key string
		env bool
	}
	taken := map[identity]bool{}
	return slices.DeleteFunc(slices.Concat(priority, specific, ws.variables, ordinary), func(v *variable) bool {
		id := identity{v.Key, v.Env}
		outranked := taken[id]
		taken[id] = true
		return outranked
	})
}

// rank is lowest for the strongest of the priority sets, and of the ordinary ones.
func (s *variableSet) rank() Scope {
	if s.priority {
		return -s.scope
	}
	return s.scope
}

func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}
