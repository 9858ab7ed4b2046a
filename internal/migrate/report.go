package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
)

// findings says what becomes of each move, and of each secret in state or version without a counter that has none.
func (p *planner) findings(w *rewrite) Findings {
	var all Findings
	for _, m := range p.moves {
		switch {
		case m.isForProvider():
		case m.refusal != nil:
			all = append(all, m.refusal.at(m.at.Filename, m.at.Start.Line, m.address))
		default:
			all = slices.Concat(all, Findings{m.moved(w.counters[m.counter])}, m.notes(w))
		}
	}
	for _, root := range p.roots {
		all = append(all, p.unmoved(root)...)
	}
	return all.sorted()
}

func (r *refusal) at(file string, line int, address string) Finding {
	return Finding{file, line, address, Left, r.reason, r.message, r.remedy, r.with}
}

func note(at hcl.Range, address string, a advice) Finding {
	return Finding{at.Filename, at.Start.Line, address, Note, AfterSwitch, a.message, a.remedy, nil}
}

func (m *move) moved(counter string) Finding {
	f := Finding{File: m.at.Filename, Line: m.at.Start.Line, Address: m.address, Outcome: Moved}
	switch {
	case m.twin != nil:
		f.Reason, f.Message = WriteOnly, fmt.Sprintf("%s becomes a write-only argument, with the counter %s", m.name, counter)
	case m.trace != nil:
		f.Reason, f.Message = Ephemeral, m.name+" uses the ephemeral resource instead of the data source"
	default:
		f.Reason, f.Message = Counter, fmt.Sprintf("%s uses the counter %s, which starts at %d", m.name, counter, m.counter.start)
	}
	return f
}

// notes returns what a person should know of a move that is made.
func (m *move) notes(w *rewrite) (notes Findings) {
	if m.trace == nil {
		if m.counter.start == 0 {
			notes = append(notes, note(m.at, m.address, advice{
				"the counter starts at 0, which counts as not set, so wobump holds its first rotation", "confirm that run in HCP Terraform",
			}))
		}
		return append(notes, w.unusedLocal(m)...)
	}
	for _, b := range m.blocks() {
		for _, test := range b.module.tests {
			notes = append(notes, note(hcl.Range{Filename: test, Start: hcl.InitialPos}, "terraform test", advice{
				"migrate does not edit tests, and this test may lack a new variable or mock a data source that was removed", "run terraform test, and fix what fails",
			}))
		}
	}
	if m.twin != nil && m.twin.note.message != "" {
		notes = append(notes, note(m.at, m.address, m.twin.note))
	}
	if m.twin != nil && m.trace.mixed {
		notes = append(notes, note(m.at, m.address, advice{
			"the other values in " + m.name + " become write-only too, so Terraform sends them only when the counter rises",
			"after you edit one of them, run wobump rotate SECRET --workspace NAME --reason TEXT",
		}))
	}
	for _, o := range m.offers {
		notes = append(notes, note(o.variable.at(), o.variable.name, advice{
			fmt.Sprintf("the module's other callers keep using %s, and this caller uses the new variable %s", o.variable.label(), o.inputs.name),
			fmt.Sprintf("make sure that the other callers run Terraform %s and %s %s, or later", terraformWithTwins.since, o.twin.source, o.twin.since),
		}))
	}
	for _, waiter := range m.trace.waiters {
		notes = append(notes, note(waiter.SrcRange, waiter.of.name, advice{
			"Terraform reads an ephemeral resource during the plan as soon as its arguments are known, even if the resources that it depends on do not exist yet", "in a new workspace, apply those resources first",
		}))
	}
	return notes
}

// unusedLocal warns of a local that held a version, since raising it now does nothing.
func (w *rewrite) unusedLocal(m *move) Findings {
	if len(m.literal.references) == 0 || m.literal.byCaller {
		return nil
	}
	r := m.literal.references[0]
	isReplaced := func(other *reference) bool {
		return !slices.ContainsFunc(other.selected, r.selected[0].overlaps) || w.fed[slot{nil, other.in.of, other.in.Name, other.in.Expr}] != ""
	}
	if !lists.All(m.site.scope.readers[r.name], isReplaced) {
		return nil
	}
	return Findings{note(r.target().at(), r.name, advice{strings.Join(keysOf(r.Traversal), ".") + " is no longer used, so raising it would do nothing", "remove it"})}
}

// movedSecrets names the secrets of the data sources that the live moves take out of their arguments. It sets apart those that a
// data source still reads afterwards.
func (p *planner) movedSecrets() (leaving, staying []ref.Secret) {
	sources, moved, stays := p.movedSources(), map[ref.Secret]bool{}, map[ref.Secret]bool{}
	for _, root := range p.roots {
		for _, read := range root.report.InState {
			if read.Secret != "" && sources[root.blockAt(read.Address)] {
				moved[read.Secret] = true
			}
		}
		for _, read := range cmp.Or(root.after, root.evaluation).report.InState {
			stays[read.Secret] = true
		}
	}
	for _, secret := range slices.Sorted(maps.Keys(moved)) {
		if stays[secret] {
			staying = append(staying, secret)
		} else {
			leaving = append(leaving, secret)
		}
	}
	return leaving, staying
}

func (p *planner) movedSources() map[*block]bool {
	sources := map[*block]bool{}
	for _, m := range p.live() {
		if m.trace != nil {
			maps.Copy(sources, lists.Set(m.trace.sources))
		}
	}
	return sources
}

// blockAt returns the block that an instance is of, or nil if it is in a module that is not local.
func (root *rootModule) blockAt(address string) *block {
	s, rest := root.scopes[0], withoutKeys(address)
	for s != nil && strings.HasPrefix(rest, "module.") {
		label, inner, _ := strings.Cut(strings.TrimPrefix(rest, "module."), ".")
		s, rest = s.inner[s.declared["module."+label]], inner
	}
	if s == nil {
		return nil
	}
	return s.declared[rest]
}
