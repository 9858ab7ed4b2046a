package migrate

import (
	"cmp"
	"fmt"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
)

// This file keeps a module's other callers as they are. If one of them got a twin without a bound counter, a change of its
// secret would never be sent again.

// An offer is a plain argument that stays for the other callers, and gets its twin beside it. Each of the three is a variable of
// the module, so each caller chooses which to set.
type offer struct {
	plain slot
	twin  twin
	// variable is the plain argument's.
	variable *block
	// inputs has the names of the variables for the twin and its version.
	inputs twin
}

// shareModules moves the site of each plain argument outwards, to a module all of whose callers move.
func (p *planner) shareModules() {
	for changed := true; changed; {
		changed = false
		moving := map[slot]bool{}
		for _, m := range p.live() {
			moving[m.site] = true
		}
		for _, m := range p.live() {
			if m.twin == nil {
				continue
			}
			obstacle := p.obstacle(m, moving)
			if obstacle == nil && len(p.otherRoots(m.site.block.module)) == 0 {
				continue
			}
			if m.offerTwin() {
				changed = true
			} else if m.refusal = obstacle; obstacle != nil {
				changed = true
			}
		}
	}
}

// obstacle says why the twin cannot simply take the plain argument's place at the site, or returns nil.
func (p *planner) obstacle(m *move, moving map[slot]bool) *refusal {
	if a := cmp.Or(m.site.block.argument(m.twin.name), m.site.block.argument(m.twin.version)); a != nil {
		return refuse(NotFollowed, fmt.Sprintf("%s is already set (%s)", a.Name, where(a.SrcRange)), "pass the secret to "+m.twin.name+" by hand, and run wobump migrate again to add the counter")
	}
	for _, s := range p.scopes[m.site.block.module] {
		other := m.site
		if other.scope = s; !moving[other] {
			caller := s.root.Dir()
			if s.call != nil {
				caller = fmt.Sprintf("%s (%s)", s.call.name, where(s.call.at()))
			}
			return refuse(OtherCaller,
				fmt.Sprintf("the same code also runs as %s, which cannot be migrated, so Terraform would stop sending changes to that caller's value", caller),
				"fix that caller first, or give it its own copy of the module, and run wobump migrate again")
		}
	}
	return nil
}

// offerTwin makes the module's input the site, if the present one is only that input.
func (m *move) offerTwin() bool {
	s, b := m.site.scope, m.site.block
	variable := s.bareVariable(m.site.expr)
	if variable == nil || s.input(variable) == nil || len(s.readers[variable.name]) > 1 || variable.text("nullable") == "false" {
		return false
	}
	inputs := *m.twin
	if value, version := b.argument(m.twin.name), b.argument(m.twin.version); value != nil && version != nil {
		// The module has the offer already.
		valueInput, versionInput := s.bareVariable(value.Expr), s.bareVariable(version.Expr)
		if valueInput == nil || versionInput == nil || valueInput.text("ephemeral") != "true" {
			return false
		}
		inputs.name, inputs.version = valueInput.label(), versionInput.label()
	} else {
		inputs.name, inputs.version = variable.label()+"_wo", variable.label()+"_wo_version"
		if value != nil || version != nil || s.hasVariable(inputs.name) || s.hasVariable(inputs.version) {
			return false
		}
		m.offers = append(m.offers, offer{m.site, *m.twin, variable, inputs})
	}
	m.site, m.twin = s.inCall(variable.label()), &inputs
	m.trace = traceOf(m.site.scope, m.site.expr)
	return true
}

func (m *module) hasVariable(name string) bool {
	return m.declared["var."+name] != nil || m.unparsedWith(name) != nil
}

// otherRoots returns the root modules that run a module's code, and that were not named.
func (p *planner) otherRoots(m *module) (names []string) {
	for _, root := range p.repository.rootsOf(m.realPath) {
		if !p.isNamed(root) {
			names = append(names, p.repository.names[root])
		}
	}
	return names
}

// otherRootsRefusal refuses a move that would change the code for a root that was not named.
func (p *planner) otherRootsRefusal(m *move) *refusal {
	var roots []string
	if m.twin != nil {
		roots = p.otherRoots(m.site.block.module)
	}
	for _, b := range m.blocks() {
		if b.Type == "output" && b.text("ephemeral") != "true" {
			roots = append(roots, p.otherRoots(b.module)...)
		}
	}
	if roots = lists.Union(roots); len(roots) == 0 {
		return nil
	}
	return &refusal{ModuleShared, advice{
		"the rewrite would also change the code for " + phrase.List(roots, 5) + ", which would get no counter",
		"add those folders to the same wobump migrate command",
	}, roots}
}
