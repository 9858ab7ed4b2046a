package scan

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// arguments evaluates those of a call. A few functions read only one part of their first argument, and are often given
// a large collection once for each of its elements. That argument is not measured, or is cut down to the part.
func (s *scope) arguments(name string, e *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) []cty.Value {
	if len(e.Args) == 0 {
		return nil
	}
	args := []cty.Value{s.evalUnmeasured(e.Args[0], ctx)}
	for _, arg := range e.Args[1:] {
		args = append(args, s.eval(arg, ctx))
	}
	switch {
	case e.ExpandFinal:
	case name == "length" && !args[0].Type().IsSetType(), name == "lookup" && len(args) > 1 && !hasFailed(args[1]):
		return args
	case name == "element" && len(args) == 2:
		args[0], args[1] = narrowToElement(args[0], args[1])
	case name == "contains" && len(args) == 2 && !s.usesIterator(e.Args[0], ctx):
		args[0] = s.membersOf(e.Args[0], args[0]).narrowTo(args[1])
	}
	args[0] = s.measured(args[0], e.Args[0].Range())
	return args
}

func narrowToElement(list, index cty.Value) (_, _ cty.Value) {
	bare, marks := list.Unmark()
	if !hasElements(bare) || !isSequence(bare.Type()) || bare.Type().IsSetType() || bare.LengthInt() == 0 || !isWholeNumber(index) {
		return list, index
	}
	number, _ := convertKnown(index, cty.Number)
	element := bare.Index(number.Modulo(bare.Length()))
	return cty.TupleVal([]cty.Value{element}).WithMarks(marks), cty.Zero.WithSameMarks(index)
}

func isSequence(t cty.Type) bool { return t.IsListType() || t.IsTupleType() || t.IsSetType() }

// members are the elements of a collection, for contains.
type members struct {
	all cty.Value
	// texts is nil unless every element is a known text.
	texts map[string]bool
	marks cty.ValueMarks
}

// membersOf takes an expression that is the same for every instance, and its value.
func (s *scope) membersOf(expr hclsyntax.Expression, all cty.Value) members {
	if m, ok := s.members[expr]; ok {
		return m
	}
	m := members{all: s.measured(all, expr.Range())}
	if bare, _ := m.all.UnmarkDeep(); hasElements(bare) && isSequence(bare.Type()) {
		m.texts, m.marks = map[string]bool{}, derivedMarks(m.all)
		for _, element := range bare.AsValueSlice() {
			if !isText(element) {
				m.texts = nil
				break
			}
			m.texts[element.AsString()] = true
		}
	}
	s.members[expr] = m
	return m
}

func (m members) narrowTo(wanted cty.Value) cty.Value {
	switch wanted, _ = wanted.Unmark(); {
	case m.texts == nil || !isText(wanted):
		return m.all
	case m.texts[wanted.AsString()]:
		return cty.TupleVal([]cty.Value{wanted}).WithMarks(m.marks)
	}
	return cty.EmptyTupleVal.WithMarks(m.marks)
}

func isText(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.Type() == cty.String }
