package migrate

import (
	"strconv"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/lists"
)

// A rewrite is the text that the live moves give.
type rewrite struct {
	editor
	texts map[*file][]byte
	// links are the repository's, and roots the modules that were named.
	links map[string]string
	roots map[*module]bool
	// counters has the name of each new root variable.
	counters map[counterKey]string
	// fed has the variable that each slot of the code has been given.
	fed map[slot]string
	// added has the names of the new blocks in each module.
	added map[addedName]bool
}

type addedName struct {
	*module
	name string
}

func (p *planner) rewrite() *rewrite {
	w := &rewrite{editor: newEditor(), links: p.repository.links, counters: map[counterKey]string{}, fed: map[slot]string{}, added: map[addedName]bool{}}
	w.roots = map[*module]bool{}
	for _, root := range p.roots {
		w.roots[root.scopes[0].module] = true
	}
	moves, traced, converted := p.live(), p.traced(), map[*block]bool{}
	for _, m := range lists.Keep(moves, func(m *move) bool { return m.trace != nil }) {
		for _, source := range m.trace.sources {
			if !converted[source] {
				converted[source] = true
				w.convert(source, traced, len(p.otherReaders(source, traced)) > 0)
			}
		}
		for _, c := range m.trace.carriers {
			if c.Type != "locals" && c.text("ephemeral") != "true" {
				w.set(c.block, "ephemeral", "true", nil)
			}
		}
		if m.twin != nil {
			w.switchToTwin(m)
		}
	}
	w.addCounters(moves)
	w.texts = w.apply()
	return w
}

// otherReaders returns the references for which a data source must stay. A depends_on can name the ephemeral resource instead.
func (p *planner) otherReaders(source *block, traced map[*reference]bool) []*reference {
	return lists.Keep(source.module.readers[source.name], func(r *reference) bool {
		// A data source may be copied, and its copy would miss the edit.
		canFollow := r.in.Name == "depends_on" && r.in.of.Type != "data" && p.repository.links[r.in.of.file.realPath] == ""
		return !traced[r] && !canFollow
	})
}

// convert turns a data source into an ephemeral resource or, if it stays, puts one after it.
func (w *rewrite) convert(source *block, traced map[*reference]bool, stays bool) {
	kind, text := secretSources[source.resourceType()].ephemeralType, source.file.text
	label := w.newName(source.module, "ephemeral."+kind+".", source.label())
	splices := []splice{replacement(source.TypeRange, "ephemeral"), replacement(source.LabelRanges[0], strconv.Quote(kind)), replacement(source.LabelRanges[1], strconv.Quote(label))}
	for _, timeouts := range source.Body.Blocks {
		if timeouts.Type == "timeouts" { // An ephemeral resource has none.
			splices = append(splices, removal(text, timeouts.Range()))
		}
	}
	if end := source.CloseBraceRange.End.Byte; stays {
		w.insertLines(source.file, nextLine(text, end), "\n"+string(spliced(text, source.TypeRange.Start.Byte, end, splices))+"\n")
		splices = nil
	}
	for _, s := range splices {
		w.splice(source.file, s)
	}
	for _, r := range source.module.readers[source.name] {
		if traced[r] || !stays {
			w.replace(r.in.of.file, r.Traversal[:3].SourceRange(), "ephemeral."+kind+"."+label)
		}
	}
}

// switchToTwin leaves the version at the site to [rewrite.addCounters].
func (w *rewrite) switchToTwin(m *move) {
	plain := m.site.block.argument(m.site.name)
	w.replace(plain.of.file, plain.NameRange, m.twin.name)
	if plain.of.Type == "module" {
		// The module's variable stays for its other callers, and may be required.
		w.splice(plain.of.file, splice{plain.SrcRange.Start.Byte, plain.SrcRange.Start.Byte, plain.Name + " = null\n" + indentAt(plain.of.file.text, plain.SrcRange.Start.Byte)})
	}
	for _, o := range m.offers {
		b, after := o.plain.block, o.plain.block.argument(o.plain.name)
		w.set(b, o.twin.name, "var."+o.inputs.name, after)
		w.set(b, o.twin.version, "var."+o.inputs.version, after)
		kind := "any"
		if declared := o.variable.argument("type"); declared != nil {
			kind = string(declared.Expr.Range().SliceBytes(o.variable.file.text))
		}
		w.addVariable(b, variable{o.inputs.name, "Use this instead of " + o.variable.label() + " to keep the secret out of state.", kind, "null", true})
		w.addVariable(b, variable{o.inputs.version, "Set this together with " + o.inputs.name + ". Raise it to send the secret again.", "number", "null", false})
	}
}

// newName returns a label that nothing in the module has, and keeps it for the caller.
func (w *rewrite) newName(m *module, prefix, wanted string) string {
	label := wanted
	for n := 2; m.declared[prefix+label] != nil || w.added[addedName{m, prefix + label}] || m.unparsedWith(label) != nil; n++ {
		label = wanted + "_" + strconv.Itoa(n)
	}
	w.added[addedName{m, prefix + label}] = true
	return label
}

// A variable is a block to be added. Its kind and its default are code, and it has no default if that is empty.
type variable struct {
	name, description, kind, byDefault string
	ephemeral                          bool
}

// addVariable puts a variable in the file that has most of its module's, or else in that of the block which uses it.
func (w *rewrite) addVariable(user *block, v variable) {
	b := hclwrite.NewBlock("variable", []string{v.name})
	b.Body().SetAttributeValue("description", cty.StringVal(v.description))
	b.Body().SetAttributeRaw("type", hclwrite.TokensForIdentifier(v.kind))
	if v.byDefault != "" {
		b.Body().SetAttributeRaw("default", hclwrite.TokensForIdentifier(v.byDefault))
	}
	if v.ephemeral {
		b.Body().SetAttributeValue("ephemeral", cty.True)
	}
	in := user.file
	for _, f := range user.module.files {
		if f.variables > in.variables && w.links[f.realPath] == "" {
			in = f
		}
	}
	w.added[addedName{user.module, "var." + v.name}] = true
	w.insertLines(in, len(in.text), "\n"+string(hclwrite.Format(b.BuildTokens(nil).Bytes())))
}
