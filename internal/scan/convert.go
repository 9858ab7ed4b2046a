package scan

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// as converts a known value that is not null, and drops its marks.
func as(v cty.Value, wanted cty.Type) (cty.Value, bool) {
	v, _ = v.Unmark()
	if !v.IsKnown() || v.IsNull() || !v.Type().IsPrimitiveType() {
		return cty.NilVal, false
	}
	v, err := convert.Convert(v, wanted)
	return v, err == nil
}

func textOf(v cty.Value) (string, bool) {
	if v, ok := as(v, cty.String); ok {
		return v.AsString(), true
	}
	return "", false
}

func isWhole(v cty.Value) bool {
	v, ok := as(v, cty.Number)
	return ok && v.AsBigFloat().IsInt() && v.AsBigFloat().Sign() >= 0
}

// settle mends what cty does with a set, which takes over its elements' marks: after that, nothing
// says which element had which.
func settle(v cty.Value) cty.Value {
	if !holdsSet(v.Type()) {
		return v
	}
	v, _ = cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if !part.IsKnown() || part.IsNull() || !part.Type().IsSetType() {
			return part, nil
		}
		bare, _ := part.Unmark()
		marks := background(part)
		for _, element := range cty.DeepValues(bare) {
			// As in addDerived, a set of names needs no mark for each.
			if !element.IsKnown() || isWhole(element) {
				marks = derive(cty.DynamicVal.WithSameMarks(part))
				break
			}
		}
		if has[derived](marks) {
			marks[computed("a set")] = struct{}{}
		}
		if !bare.IsWhollyKnown() {
			marks[undecided{why: "it passes through a set"}] = struct{}{}
		}
		return bare.WithMarks(marks), nil
	})
	return v
}

func holdsSet(t cty.Type) bool {
	switch {
	case t.IsObjectType():
		return slices.ContainsFunc(slices.Collect(maps.Values(t.AttributeTypes())), holdsSet)
	case t.IsTupleType():
		return slices.ContainsFunc(t.TupleElementTypes(), holdsSet)
	}
	return t.IsSetType() || t.IsCollectionType() && holdsSet(t.ElementType())
}
