package scan

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func (s *scope) conditional(e *hclsyntax.ConditionalExpr, ctx *hcl.EvalContext) cty.Value {
	condition := s.eval(e.Condition, ctx)
	switch choice, known := convertKnown(condition, cty.Bool); {
	case known && choice.True():
		return s.evalUnmeasured(e.TrueResult, ctx).WithMarks(derivedMarks(condition))
	case known:
		return s.evalUnmeasured(e.FalseResult, ctx).WithMarks(derivedMarks(condition))
	case condition.IsKnown():
		return errorValue(e.SrcRange, "Invalid condition", condition)
	}
	ifTrue, ifFalse := s.eval(e.TrueResult, ctx), s.eval(e.FalseResult, ctx)
	// Two unknown values are equal only if both are the same source.
	if ifTrue.RawEquals(ifFalse) && (ifTrue.IsWhollyKnown() || hasMark[sameAs](ifTrue.Marks())) {
		return ifTrue
	}
	return ambiguousValue("the condition at "+placeOf(e.SrcRange).String()+" is not known", condition, ifTrue, ifFalse)
}

func evalBinary(e *hclsyntax.BinaryOpExpr, left, right cty.Value) cty.Value {
	if e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual {
		if isBlank(left) {
			left, right = right, left
		}
		if equal, known := compareWithBlank(left, right); known {
			return cty.BoolVal(equal == (e.Op == hclsyntax.OpEqual)).WithMarks(marksWithoutIdentity(left), marksWithoutIdentity(right))
		}
	}
	node := *e
	bareLeft, _ := left.UnmarkDeep()
	bareRight, _ := right.UnmarkDeep()
	node.LHS, node.RHS = literal(bareLeft, e.SrcRange), literal(bareRight, e.SrcRange)
	value, diags := node.Value(nil)
	isGreater := e.Op == hclsyntax.OpGreaterThan || e.Op == hclsyntax.OpGreaterThanOrEqual
	switch {
	case diags.HasErrors():
		return errorValue(e.SrcRange, diags[0].Summary, left, right)
	case e.Op.Type == cty.Number:
		return value.WithMarks(derivedMarks(left, right)).Mark(arithmetic)
	case isGreater && value.RawEquals(cty.True):
		// A counter on the left only rises, so no bump can change this result.
		return value.WithMarks(marksWithoutIdentity(left), derivedMarks(right))
	case e.Op == hclsyntax.OpLogicalAnd && value.RawEquals(cty.False), e.Op == hclsyntax.OpLogicalOr && value.RawEquals(cty.True):
		// One side decided the result. The other side's marks are dropped, since it may be an error, as in x != null
		// && x.y.
		if first, _ := convertKnown(left, cty.Bool); first != cty.NilVal && first.RawEquals(value) {
			return value.WithMarks(derivedMarks(left))
		}
		return value.WithMarks(derivedMarks(right))
	}
	return value.WithMarks(derivedMarks(left, right))
}

func isBlank(v cty.Value) bool {
	v, _ = v.Unmark()
	return v.IsNull() || v.RawEquals(cty.StringVal(""))
}

// compareWithBlank reports whether v equals blank, if that is null or "". No bump can change the answer.
func compareWithBlank(v, blank cty.Value) (equal, known bool) {
	switch {
	case !isBlank(blank):
		return false, false
	case v.IsKnown():
		return isBlank(v) && v.IsNull() == blank.IsNull(), true
	case !blank.IsNull() && v.Type() != cty.Number && hasMark[unsetVariable](v.Marks()):
		return false, false // A variable that has no value here may well be "" in the workspace.
	}
	return false, isPresent(v)
}

// isPresent reports whether an unknown value is taken to be neither null nor empty. That holds for
// a required variable, and for the attributes that identify a resource or hold its secret.
func isPresent(v cty.Value) bool {
	from, ok := sourceOf(v)
	if !ok || from.of == nil {
		return ok && from.path == "" && !hasMark[hiddenVariable](v.Marks())
	}
	steps := from.steps()
	if len(steps) == 1 && from.of.Type != "module" {
		return steps[0] == "id" || steps[0] == "result" || from.isSecretValue() || from.is(secretType, "value")
	}
	return len(steps) == 0
}

// firstUsable returns the first alternative that is not skipped, as try and coalesce do.
func firstUsable(alternatives []cty.Value, skip func(cty.Value) bool, at hcl.Range) cty.Value {
	marks := cty.ValueMarks{}
	for i, v := range alternatives {
		if !skip(v) {
			return chooseOrAmbiguous(v, alternatives[i+1:], at).WithMarks(marks)
		}
		maps.Copy(marks, fallbackMarks(v))
	}
	return errorValue(at, "No alternative has a value", alternatives...)
}

// fallbackMarks returns the marks for a value that is used in place of v, because v is null or an error.
func fallbackMarks(v cty.Value) cty.ValueMarks {
	marks := cty.ValueMarks{}
	for mark := range v.Marks() {
		switch m := mark.(type) {
		case dependsOn, evaluatedAfter, fallbackFor:
			marks[mark] = struct{}{}
		case derivedFrom:
			// A root variable may hold a counter whose number caused the fallback. A resource holds none.
			if m.of == nil {
				marks[mark] = struct{}{}
			}
		}
	}
	if from, ok := sourceOf(v); ok && from.of == nil {
		marks[fallbackFor(from.String())] = struct{}{}
	}
	return marks
}

// chooseOrAmbiguous returns v, unless it is unknown whether v or one of the fallbacks will be used. An unknown v wins
// over fallbacks that are constants: a binding for it is right if it has a value, and otherwise fails its check.
func chooseOrAmbiguous(v cty.Value, others []cty.Value, at hcl.Range) cty.Value {
	competes := func(other cty.Value) bool {
		return !hasFailed(other) && (!other.IsWhollyKnown() || hasMark[derivedFrom](derivedMarks(other)))
	}
	if v.IsKnown() || isPresent(v) || !slices.ContainsFunc(others, competes) {
		return v
	}
	return ambiguousValue("the choice at "+placeOf(at).String()+" is not known", v, others...)
}

// hasFailed reports whether a value is certain to be an error. An ambiguous one may have it from a branch that is not taken.
func hasFailed(v cty.Value) bool {
	marks := derivedMarks(v)
	return hasMark[evalError](marks) && !hasMark[ambiguous](marks)
}

func try(args []cty.Value, at hcl.Range) cty.Value { return firstUsable(args, hasFailed, at) }

func coalesce(args []cty.Value, at hcl.Range) cty.Value { return firstUsable(args, isBlank, at) }

func can(args []cty.Value, _ hcl.Range) cty.Value {
	switch v := args[0]; {
	case hasFailed(v):
		return cty.False.WithMarks(fallbackMarks(v))
	case v.IsWhollyKnown() || isPresent(v):
		return cty.True.WithMarks(marksWithoutIdentity(v))
	}
	return cty.UnknownVal(cty.Bool).WithMarks(derivedMarks(args...))
}

func lookup(args []cty.Value, at hcl.Range) cty.Value {
	// An error inside one of the map's elements does not fail the lookup.
	isError := func(v cty.Value) bool { return hasMark[evalError](v.Marks()) }
	if len(args) < 2 || args[0].IsNull() || isError(args[0]) || hasFailed(args[1]) {
		return errorValue(at, "Invalid function argument", args...)
	}
	return firstUsable(append([]cty.Value{index(args[0], args[1], at)}, args[2:]...), isError, at)
}
