package scan

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// convertKnown converts a known primitive that is not null, and drops its marks.
func convertKnown(v cty.Value, wanted cty.Type) (cty.Value, bool) {
	v, _ = v.Unmark()
	if !v.IsKnown() || v.IsNull() || !v.Type().IsPrimitiveType() {
		return cty.NilVal, false
	}
	switch {
	case v.Type() == cty.String && wanted == cty.Number && isHugeNumber(v.AsString()):
		return cty.NilVal, false
	case v.Type() == cty.Number && wanted == cty.String:
		// cty takes a hundred times as long, and each index comes through here.
		if n, accuracy := v.AsBigFloat().Int64(); accuracy == big.Exact {
			return cty.StringVal(strconv.FormatInt(n, 10)), true
		}
	}
	v, err := convert.Convert(v, wanted)
	return v, err == nil
}

func textOf(v cty.Value) (string, bool) {
	if v, ok := convertKnown(v, cty.String); ok {
		return v.AsString(), true
	}
	return "", false
}

func isWholeNumber(v cty.Value) bool {
	v, ok := convertKnown(v, cty.Number)
	return ok && v.AsBigFloat().IsInt() && v.AsBigFloat().Sign() >= 0
}

// fixSetMarks corrects the marks of each set in a value. cty moves the marks of a set's elements onto the set itself,
// so the set can only count as derived from those sources, and not as being one of them.
func fixSetMarks(v cty.Value) cty.Value {
	if !holdsSet(v.Type()) {
		return v
	}
	v, _ = cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if !part.IsKnown() || part.IsNull() || !part.Type().IsSetType() {
			return part, nil
		}
		bare, _ := part.Unmark()
		marks := marksWithoutIdentity(part)
		for _, element := range cty.DeepValues(bare) {
			// Only unknown values and whole numbers can be secrets or counters, so a set of names needs no marks for
			// its sources.
			if !element.IsKnown() || isWholeNumber(element) {
				marks = derivedMarks(cty.DynamicVal.WithSameMarks(part))
				break
			}
		}
		if hasMark[derivedFrom](marks) {
			marks[computedBy("a set")] = struct{}{}
		}
		if !bare.IsWhollyKnown() {
			marks[ambiguous{why: "it passes through a set"}] = struct{}{}
		}
		return bare.WithMarks(marks), nil
	})
	return v
}

func holdsSet(t cty.Type) bool {
	return t.IsSetType() || slices.ContainsFunc(partsOf(t), holdsSet)
}
