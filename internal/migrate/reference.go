package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A reference is a name in an expression, such as var.x or data.t.x.
type reference struct {
	*hclsyntax.ScopeTraversalExpr
	name string
	in   *argument
	// selected are the parts of the named value that the expression takes. There is at least one.
	selected []keys
}

// keys lead to a part of a value. None stands for the whole.
type keys []string

// No attribute has either of these names.
const (
	anyKey = "*" // The code computes the key.
	noKey  = "-" // A loop takes nothing of its elements. It still reads whatever holds them.
)

// overlaps reports whether one of two parts may hold the other.
func (k keys) overlaps(other keys) bool {
	shared := min(len(k), len(other))
	return slices.EqualFunc(k[:shared], other[:shared], func(a, b string) bool { return a == b || a == anyKey || b == anyKey })
}

// syntax lets expressions be walked in both directions.
type syntax struct {
	parent     map[hclsyntax.Expression]hclsyntax.Expression
	operands   map[hclsyntax.Expression][]hclsyntax.Expression
	references map[hclsyntax.Expression]*reference
}

func newSyntax() syntax {
	return syntax{map[hclsyntax.Expression]hclsyntax.Expression{}, map[hclsyntax.Expression][]hclsyntax.Expression{}, map[hclsyntax.Expression]*reference{}}
}

// A syntaxWalker fills in a [syntax].
type syntaxWalker struct {
	syntax
	open       []hclsyntax.Expression
	traversals []*hclsyntax.ScopeTraversalExpr
}

func (w *syntaxWalker) Enter(node hclsyntax.Node) hcl.Diagnostics {
	expr, ok := node.(hclsyntax.Expression)
	if !ok {
		return nil
	}
	if len(w.open) > 0 {
		parent := w.open[len(w.open)-1]
		w.parent[expr], w.operands[parent] = parent, append(w.operands[parent], expr)
	}
	if traversal, ok := expr.(*hclsyntax.ScopeTraversalExpr); ok {
		w.traversals = append(w.traversals, traversal)
	}
	w.open = append(w.open, expr)
	return nil
}

func (w *syntaxWalker) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if _, ok := node.(hclsyntax.Expression); ok {
		w.open = w.open[:len(w.open)-1]
	}
	return nil
}

// referencesIn records an argument's syntax, and returns its references.
func (s syntax) referencesIn(a *argument) (found []*reference) {
	w := &syntaxWalker{syntax: s}
	_ = hclsyntax.Walk(a.Expr, w) // The walker reports nothing.
	for _, t := range w.traversals {
		steps := keysOf(t.Traversal)
		length := 2
		if slices.Contains([]string{"data", "ephemeral", "resource"}, steps[0]) {
			length = 3
		}
		length = min(length, len(steps))
		r := &reference{t, strings.TrimPrefix(strings.Join(steps[:length], "."), "resource."), a, under(steps[length:], w.selected(t))}
		s.references[t], found = r, append(found, r)
	}
	return found
}

// selected returns the parts of an expression's value that the expressions around it take.
func (w *syntaxWalker) selected(expr hclsyntax.Expression) []keys {
	switch p := w.parent[expr].(type) {
	case *hclsyntax.ParenthesesExpr:
		return w.selected(p)
	case *hclsyntax.RelativeTraversalExpr:
		return under(keysOf(p.Traversal), w.selected(p))
	case *hclsyntax.IndexExpr:
		if p.Collection == expr {
			return under(keys{anyKey}, w.selected(p))
		}
	case *hclsyntax.SplatExpr:
		if p.Source == expr {
			return under(keys{anyKey}, w.selected(p.Item))
		}
	case *hclsyntax.ForExpr:
		if p.CollExpr == expr {
			return under(keys{anyKey}, w.selectedInLoop(p))
		}
	}
	return []keys{nil}
}

// selectedInLoop returns the parts that a loop takes of each element.
func (w *syntaxWalker) selectedInLoop(loop *hclsyntax.ForExpr) (parts []keys) {
	for _, t := range w.traversals {
		if t.Traversal.RootName() == loop.ValVar && w.loopOf(t) == loop {
			parts = append(parts, under(keysOf(t.Traversal[1:]), w.selected(t))...)
		}
		// Loops inside loops could multiply the parts without bound.
		if len(parts) > maxParts {
			return []keys{nil}
		}
	}
	if len(parts) == 0 {
		return []keys{{noKey}}
	}
	return parts
}

const maxParts = 64

func under(prefix keys, parts []keys) (longer []keys) {
	for _, part := range parts {
		longer = append(longer, slices.Concat(prefix, part))
	}
	return longer
}

func keysOf(t hcl.Traversal) (steps keys) {
	for _, step := range t {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			steps = append(steps, step.Name)
		case hcl.TraverseAttr:
			steps = append(steps, step.Name)
		case hcl.TraverseIndex:
			steps = append(steps, cmp.Or(textOf(step.Key), anyKey))
		}
	}
	return steps
}

// target returns the block that the reference names, or nil.
func (r *reference) target() *block { return r.in.of.module.declared[r.name] }

// selectedOfInstance returns the parts that the reference takes of each instance of a resource, a data source or a module. Each
// starts with an attribute, or with [anyKey] if the instance is taken whole.
func (r *reference) selectedOfInstance(of *block) (parts []keys) {
	selected := r.selected
	if whole := slices.EqualFunc(selected, []keys{nil}, slices.Equal); whole && r.in == r.in.of.argument("for_each") && r.in.Expr == r.ScopeTraversalExpr {
		selected = under(keys{anyKey}, r.in.of.selected("each.value"))
	}
	for _, part := range selected {
		if of.isRepeated() && len(part) > 0 {
			part = part[1:]
		}
		if len(part) == 0 {
			part = keys{anyKey}
		}
		parts = append(parts, part)
	}
	return parts
}

// attributes returns the first key of each part that the reference takes of an instance.
func (r *reference) attributes(of *block) (names []string) {
	for _, part := range r.selectedOfInstance(of) {
		names = append(names, part[0])
	}
	return names
}

// mayTake reports whether the reference may give an attribute of a block.
func (r *reference) mayTake(of *block, attribute string) bool {
	if r.onlyNames() {
		return false
	}
	return slices.ContainsFunc(r.attributes(of), func(name string) bool { return name == attribute || name == anyKey })
}

// onlyNames reports whether the reference is an address, which gives no value.
func (r *reference) onlyNames() bool {
	return r.in.Name == "depends_on" || r.in.of.Type == "moved" || r.in.of.Type == "import" && r.in.Name == "to"
}

// selected returns the parts that the block takes of a name such as each.value.
func (b *block) selected(name string) (parts []keys) {
	for _, r := range b.module.readers[name] {
		if r.in.of == b {
			parts = append(parts, r.selected...)
		}
	}
	return parts
}

// bareVariable returns the variable that an expression is, with nothing around it, or nil.
func (m *module) bareVariable(expr hclsyntax.Expression) *block {
	if r := m.references[unwrapped(expr)]; r != nil && len(r.Traversal) == 2 && r.Traversal.RootName() == "var" {
		return m.declared[r.name]
	}
	return nil
}
