package scan

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

func traverse(v cty.Value, t hcl.Traversal) cty.Value {
	for _, step := range t {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			v = index(v, cty.StringVal(step.Name), step.SrcRange)
		case hcl.TraverseIndex:
			v = index(v, step.Key, step.SrcRange)
		}
	}
	return v
}

// index returns a part of a value. A part of an unknown source is a source too, which is how a
// counter's key is found in a variable that has no value here.
func index(collection, key cty.Value, at hcl.Range) cty.Value {
	name, ok := textOf(key)
	switch {
	case !key.IsKnown():
		return ambiguousValue("the key at "+placeOf(at).String()+" is not known", key).WithMarks(marksWithoutIdentity(collection))
	case !ok, isHugeNumber(name) && isSequence(collection.Type()):
		return errorValue(at, "Invalid index", key)
	}
	marks := cty.NewValueMarks(marksWithoutIdentity(collection), derivedMarks(key))
	from, isSource := sourceOf(collection)
	parents, isMixture := marksOf[collectionOf](collection.Marks()), collection.HasMark(mixture{})
	collection, _ = collection.Unmark()
	key, _ = key.Unmark()
	if from.isInstance() {
		return from.of.attribute(name, at).WithMarks(marks)
	}
	part, diags := hcl.Index(collection, key, &at)
	switch kind := collection.Type(); {
	case diags.HasErrors():
		part = errorValue(at, diags[0].Summary)
		for _, parent := range parents {
			part = part.Mark(fallbackFor(source(parent).step(name, false).String()))
		}
	case collection.IsKnown():
	case isSource:
		isMap := kind.IsMapType() || kind.IsObjectType()
		inList := kind.IsListType() || kind.IsTupleType() || key.Type() == cty.Number && !isMap
		part = part.Mark(sameAs(from.step(name, inList)))
	case isMixture, len(sourcesOf(marks)) > 1:
		part = part.Mark(ambiguous{why: "the part at " + placeOf(at).String() + " may come from any of several values"})
	}
	return part.WithMarks(marks)
}

// expandModule turns a module's instance into the object of its outputs, for an expression that reads them all.
func expandModule(v cty.Value) cty.Value {
	from, _ := sourceOf(v)
	if !from.isInstance() || from.of.module == nil {
		return v
	}
	outputs := valueMap{}
	for name, block := range from.of.module.code.outputs {
		outputs[name] = from.of.module.output(name, block.TypeRange)
	}
	return cty.ObjectVal(outputs).WithMarks(marksWithoutIdentity(v))
}

// splatItem is the element that a splat has reached. No variable can have this name.
const splatItem = "*"

func (s *scope) splat(e *hclsyntax.SplatExpr, ctx *hcl.EvalContext) cty.Value {
	subject := s.eval(e.Source, ctx)
	from, _ := sourceOf(subject)
	var items []cty.Value
	switch kind := subject.Type(); {
	case subject.IsNull():
	case !subject.IsKnown() && !from.isInstance():
		return ambiguousValue("the elements at "+placeOf(e.SrcRange).String()+" are not known", subject)
	case kind.IsListType(), kind.IsTupleType(), kind.IsSetType():
		bare, _ := subject.Unmark()
		items = bare.AsValueSlice()
	default:
		items = []cty.Value{subject}
	}
	for i, item := range items {
		inner := ctx.NewChild()
		inner.Variables = valueMap{splatItem: item}
		items[i] = s.eval(e.Each, inner)
	}
	return cty.TupleVal(items).WithMarks(marksWithoutIdentity(subject))
}

// addressOf writes a reference as an address.
func addressOf(t hcl.Traversal) string {
	return string(hclwrite.TokensForTraversal(t).Bytes())
}

// references returns the entries of a list such as depends_on. Old code has them in quotes.
func references(attribute *hclsyntax.Attribute) []hcl.Traversal {
	if attribute == nil {
		return nil
	}
	items, _ := hcl.ExprList(attribute.Expr)
	var found []hcl.Traversal
	for _, item := range items {
		t, diags := hcl.AbsTraversalForExpr(item)
		if diags.HasErrors() {
			t, diags = hclsyntax.ParseTraversalAbs([]byte(literalText(item)), "", hcl.InitialPos)
		}
		if !diags.HasErrors() {
			found = append(found, t)
		}
	}
	return found
}

// ignoreChanges returns the block's ignore_changes if that covers the path, and otherwise nil.
func (b *block) ignoreChanges(path []string) *hclsyntax.Attribute {
	ignored := innerAttribute(b.Body, "lifecycle", "ignore_changes")
	if ignored == nil {
		return nil
	}
	covers := func(t hcl.Traversal) bool {
		steps := stepsOf(t)
		return len(steps) <= len(path) && slices.Equal(steps, path[:len(steps)])
	}
	if hcl.ExprAsKeyword(ignored.Expr) == "all" || slices.ContainsFunc(references(ignored), covers) {
		return ignored
	}
	return nil
}

func stepsOf(t hcl.Traversal) []string {
	steps := make([]string, len(t))
	for i, step := range t {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			steps[i] = step.Name
		case hcl.TraverseAttr:
			steps[i] = step.Name
		case hcl.TraverseIndex:
			steps[i], _ = textOf(step.Key)
		}
	}
	return steps
}
