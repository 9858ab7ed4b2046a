package migrate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/wobump/wobump/internal/lists"
)

// This file has the refusals that depend on the other moves, or on the rest of the repository.

// settle refuses moves until those that are left are valid together.
func (p *planner) settle() {
	p.refuseEach(p.literalRefusal())
	for {
		before := len(p.live())
		p.shareModules()
		p.refuseEach(p.fileRefusal)
		p.refuseEach(p.requirementRefusal)
		p.refuseEach(p.providerOnlyRefusal())
		traced := p.traced()
		p.refuseEach(func(m *move) *refusal { return p.carrierRefusal(m, traced) })
		if len(p.live()) == before {
			return
		}
	}
}

// fileRefusal refuses a move if its edit would show in other folders too, or if code that is not parsed may have a say.
func (p *planner) fileRefusal(m *move) *refusal {
	for _, b := range m.blocks() {
		if link := p.repository.links[b.file.realPath]; link != "" {
			return refuse(FileNotEditable, fmt.Sprintf("%s is in a file that other folders may share through the link %s", b.name, link), "give this folder its own copy of the file, and run wobump migrate again")
		}
		for _, word := range []string{b.label(), "required_providers", "required_version"} {
			if f := b.module.unparsedWith(word); f != nil {
				return refuse(FileNotEditable, fmt.Sprintf("%s mentions %s, and migrate does not follow JSON, override or OpenTofu files", f.name, word), "move that code to an ordinary .tf file, and run wobump migrate again")
			}
		}
	}
	return nil
}

// requirementRefusal refuses a move if any root that runs the edited code is held to a release that could not.
func (p *planner) requirementRefusal(m *move) *refusal {
	if m.trace == nil {
		return nil
	}
	needed := []provider{terraformWithTwins, azurermWithEphemeral}
	if m.twin != nil {
		needed = []provider{terraformWithTwins, m.twin.provider, azurermWithEphemeral}
	}
	roots := []string{m.root.scopes[0].realPath}
	for _, b := range m.blocks() {
		roots = lists.Union(roots, p.repository.rootsOf(b.module.realPath))
	}
	for _, root := range roots {
		for _, release := range needed {
			if r := release.forbiddenBy(p.requirementsOf(root)); r != nil {
				return refuse(TooOld, fmt.Sprintf("the rewrite needs %s %s or later, which %s does not allow", release.name(), release.since, where(r.at)), r.remedy()+", apply the change, and run wobump migrate again")
			}
		}
	}
	return nil
}

// requirementsOf has none for a root that cannot be read, since that runs under no release.
func (p *planner) requirementsOf(realPath string) []requirement {
	if _, ok := p.requirements[realPath]; !ok {
		p.requirements[realPath] = nil
		if root, err := p.modules.load(p.roots[0].Root, p.repository.names[realPath]); err == nil {
			p.requirements[realPath] = requirementsOf(root)
		}
	}
	return p.requirements[realPath]
}

// providerOnlyRefusal returns the rule that a provider's argument moves only along with a resource's, since scan binds no login.
func (p *planner) providerOnlyRefusal() func(*move) *refusal {
	moving := map[*block]bool{}
	for _, m := range p.live() {
		if m.trace != nil && !m.isForProvider() {
			maps.Copy(moving, lists.Set(m.trace.sources))
		}
	}
	return func(m *move) *refusal {
		if m.isForProvider() && !lists.All(m.trace.sources, func(source *block) bool { return moving[source] }) {
			return refuse(StaysInState, "only a provider's login uses the data source", "change it to an ephemeral resource by hand")
		}
		return nil
	}
}

// literalRefusal returns the rule that a version keeps its literal if something else follows the same number, as a restart's
// trigger does. With a counter in one of the two, they would no longer change together.
func (p *planner) literalRefusal() func(*move) *refusal {
	toVersions := map[*reference]bool{}
	for _, m := range p.moves {
		maps.Copy(toVersions, lists.Set(m.literal.references))
	}
	return func(m *move) *refusal {
		for _, passed := range m.literal.references {
			for _, r := range p.readersOf(carrier{passed.target(), passed.selected[0]}) {
				isVersionAttribute := r.in.of.Type == "resource" && isVersion(r.in.Name)
				if !toVersions[r] && !isVersionAttribute && r.in.of != passed.target() {
					return refuse(ValueShared,
						fmt.Sprintf("%s comes from %s, which is also used by %s (%s), and the two would no longer change together", m.name, passed.name, r.in.of.name, where(r.SrcRange)),
						"if they must change together, replace the literal with a root variable of type number by hand; if not, give each its own number, and run wobump migrate again")
				}
			}
		}
		return nil
	}
}

// traced returns the references that give an ephemeral value after the live moves.
func (p *planner) traced() map[*reference]bool {
	traced := map[*reference]bool{}
	for _, m := range p.live() {
		if m.trace != nil {
			maps.Copy(traced, lists.Set(m.trace.references))
		}
	}
	return traced
}

// carrierRefusal refuses a move that would make a value ephemeral for something that cannot take one.
func (p *planner) carrierRefusal(m *move, traced map[*reference]bool) *refusal {
	if m.trace == nil {
		return nil
	}
	for _, c := range m.trace.carriers {
		if c.Type != "locals" && c.text("ephemeral") == "true" {
			continue
		}
		if c.Type == "output" && p.isNamed(c.module.realPath) {
			return refuse(ValueShared, fmt.Sprintf("%s (%s) is also a root module's output, which cannot be ephemeral", c.name, where(c.at())), "read the secret where it is used, and run wobump migrate again")
		}
		if c.Type == "output" && !c.module.isEphemeralAsWhole(c.argument("value").Expr, traced) {
			return refuse(NotFollowed,
				fmt.Sprintf("the secret comes through %s (%s), which may also hold other values, and Terraform 1.11 does not allow that in an ephemeral output", c.name, where(c.at())),
				"make the output return only the data source's value, and run wobump migrate again")
		}
		for _, r := range p.readersOf(c) {
			// A variable's own validation may look at an ephemeral value.
			if !traced[r] && !r.onlyNames() && r.in.of != c.block {
				return refuse(ValueShared,
					fmt.Sprintf("the secret comes through %s, which is also used by %s (%s), where an ephemeral value is not allowed", c.name, r.in.of.name, where(r.SrcRange)),
					"fix or remove that other use, or give it a separate value, and run wobump migrate again")
			}
		}
	}
	return nil
}

// isEphemeralAsWhole reports whether a value is sure to be ephemeral after the rewrite. A map of ephemeral entries is not.
func (m *module) isEphemeralAsWhole(expr hclsyntax.Expression, traced map[*reference]bool) bool {
	if text, ok := unwrapped(expr).(*hclsyntax.TemplateExpr); ok {
		return slices.ContainsFunc(text.Parts, func(part hclsyntax.Expression) bool { return m.isEphemeralAsWhole(part, traced) })
	}
	r := m.references[nameIn(expr)]
	if !traced[r] {
		return false
	}
	b := r.target()
	return b.Type == "variable" || b.Type != "locals" && !slices.Contains(r.attributes(b), anyKey)
}

// readersOf returns the references that may give a carrier's value.
func (p *planner) readersOf(c carrier) (readers []*reference) {
	if c.Type != "output" {
		return lists.Keep(c.module.readers[c.name], func(r *reference) bool { return slices.ContainsFunc(r.selected, c.overlaps) })
	}
	for _, s := range p.scopes[c.module] {
		readers = append(readers, lists.Keep(s.parent.readers[s.call.name], func(r *reference) bool { return r.mayTake(s.call, c.label()) })...)
	}
	return readers
}
