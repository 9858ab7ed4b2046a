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
	switch choice, known := as(condition, cty.Bool); {
	case known && choice.True():
		return s.eval(e.TrueResult, ctx).WithMarks(derive(condition))
	case known:
		return s.eval(e.FalseResult, ctx).WithMarks(derive(condition))
	case condition.IsKnown():
		return failure(e.SrcRange, "Invalid condition", condition)
	}
	either, or := s.eval(e.TrueResult, ctx), s.eval(e.FalseResult, ctx)
	if either.RawEquals(or) && (either.IsWhollyKnown() || has[exact](either.Marks())) {
		return either
	}
	return undecidable("the condition at "+placeOf(e.SrcRange).String()+" is not known", condition, either, or)
}

func binary(e *hclsyntax.BinaryOpExpr, left, right cty.Value) cty.Value {
	if e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual {
		if isBlank(left) {
			left, right = right, left
		}
		if equal, known := compareWithBlank(left, right); known {
			return cty.BoolVal(equal == (e.Op == hclsyntax.OpEqual)).WithMarks(background(left), background(right))
		}
	}
	node := *e
	bareLeft, _ := left.UnmarkDeep()
	bareRight, _ := right.UnmarkDeep()
	node.LHS, node.RHS = literal(bareLeft, e.SrcRange), literal(bareRight, e.SrcRange)
	value, diags := node.Value(nil)
	switch {
	case diags.HasErrors():
		return failure(e.SrcRange, diags[0].Summary, left, right)
	case e.Op.Type == cty.Number:
		return value.WithMarks(derive(left, right)).Mark(arithmetic)
	case (e.Op == hclsyntax.OpGreaterThan || e.Op == hclsyntax.OpGreaterThanOrEqual) && value.RawEquals(cty.True):
		// It stays true as a counter on the left rises.
		return value.WithMarks(background(left), derive(right))
	case e.Op == hclsyntax.OpLogicalAnd && value.RawEquals(cty.False), e.Op == hclsyntax.OpLogicalOr && value.RawEquals(cty.True):
		// The other side had no say, and may be an error, as in x != null && x.y.
		if first, _ := as(left, cty.Bool); first != cty.NilVal && first.RawEquals(value) {
			return value.WithMarks(derive(left))
		}
		return value.WithMarks(derive(right))
	}
	return value.WithMarks(derive(left, right))
}

func isBlank(v cty.Value) bool {
	v, _ = v.Unmark()
	return v.IsNull() || v.RawEquals(cty.StringVal(""))
}

// compareWithBlank answers whether v equals null or "". No bump changes that answer.
func compareWithBlank(v, blank cty.Value) (equal, known bool) {
	switch {
	case !isBlank(blank):
		return false, false
	case v.IsKnown():
		return isBlank(v) && v.IsNull() == blank.IsNull(), true
	case !blank.IsNull() && v.Type() != cty.Number && has[unset](v.Marks()):
		return false, false // Empty text is a common way to say "none".
	}
	return false, isPresent(v)
}

// isPresent reports whether an unknown value is taken to be neither null nor empty. That holds for
// a required variable, and for the attributes that identify a resource or hold its secret.
func isPresent(v cty.Value) bool {
	from, ok := sourceOf(v)
	if !ok || from.of == nil {
		return ok && from.path == ""
	}
	steps := from.steps()
	return len(steps) == 0 || from.of.Type != "module" && len(steps) == 1 && slices.Contains([]string{"id", "value", "result"}, steps[0])
}

// first returns the first alternative that is not passed over, as try and coalesce do.
func first(alternatives []cty.Value, passedOver func(cty.Value) bool, at hcl.Range) cty.Value {
	marks := cty.ValueMarks{}
	for i, v := range alternatives {
		if !passedOver(v) {
			return choose(v, alternatives[i+1:], at).WithMarks(marks)
		}
		maps.Copy(marks, standingInFor(v))
	}
	return failure(at, "No alternative has a value", alternatives...)
}

// standingInFor returns the marks for what takes the place of a value that is null or an error.
func standingInFor(v cty.Value) cty.ValueMarks {
	marks := cty.ValueMarks{}
	for mark := range v.Marks() {
		switch m := mark.(type) {
		case restsOn, after, wanting:
			marks[mark] = struct{}{}
		case derived:
			// A counter may be why it was passed over. A secret cannot.
			if m.of == nil {
				marks[mark] = struct{}{}
			}
		}
	}
	if from, ok := sourceOf(v); ok && from.of == nil {
		marks[wanting(from.String())] = struct{}{}
	}
	return marks
}

// choose decides between v and what would stand in for it. An unknown source beats a constant: a
// binding for it is right if it has a value, and fails its check if not.
func choose(v cty.Value, others []cty.Value, at hcl.Range) cty.Value {
	rivals := func(other cty.Value) bool {
		return !hasFailed(other) && (!other.IsWhollyKnown() || has[derived](derive(other)))
	}
	if v.IsKnown() || isPresent(v) || !slices.ContainsFunc(others, rivals) {
		return v
	}
	return undecidable("the choice at "+placeOf(at).String()+" is not known", v, others...)
}

func hasFailed(v cty.Value) bool { return has[failed](derive(v)) }

func try(args []cty.Value, at hcl.Range) cty.Value { return first(args, hasFailed, at) }

func coalesce(args []cty.Value, at hcl.Range) cty.Value { return first(args, isBlank, at) }

func can(args []cty.Value, _ hcl.Range) cty.Value {
	switch v := args[0]; {
	case hasFailed(v):
		return cty.False.WithMarks(standingInFor(v))
	case v.IsWhollyKnown() || isPresent(v):
		return cty.True.WithMarks(background(v))
	}
	return cty.UnknownVal(cty.Bool).WithMarks(derive(args...))
}

func lookup(args []cty.Value, at hcl.Range) cty.Value {
	if len(args) < 2 || args[0].IsNull() || hasFailed(args[1]) || has[failed](args[0].Marks()) {
		return failure(at, "Invalid function argument", args...)
	}
	return first(append([]cty.Value{index(args[0], args[1], at)}, args[2:]...), func(v cty.Value) bool { return has[failed](v.Marks()) }, at)
}
