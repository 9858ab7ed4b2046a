package scan

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// eval returns an expression's value, and pays for the caller to visit each of its parts.
func (s *scope) eval(expr hclsyntax.Expression, ctx *hcl.EvalContext) cty.Value {
	return s.measured(s.evalUnmeasured(expr, ctx), expr.Range())
}

// evalUnmeasured is for a caller that passes the value on, or picks a part of it. Each of thousands of instances may
// pick its own entry from one large map.
func (s *scope) evalUnmeasured(expr hclsyntax.Expression, ctx *hcl.EvalContext) cty.Value {
	defer s.leave()
	if !s.enter(expr.Range()) {
		return cty.DynamicVal
	}
	value := s.evalNode(expr, ctx)
	s.spend(priceOfMarks(value), expr.Range())
	return value
}

// evalNode evaluates one node at a time, so that it can set the marks of each result itself. HCL alone would copy all
// marks through every operation, and var.version + 1 would then look like the counter.
func (s *scope) evalNode(expr hclsyntax.Expression, ctx *hcl.EvalContext) cty.Value {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return markLiteral(e.Val, e.SrcRange)
	case *hclsyntax.ParenthesesExpr:
		return s.evalUnmeasured(e.Expression, ctx)
	case *hclsyntax.TemplateWrapExpr:
		return s.evalUnmeasured(e.Wrapped, ctx)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(e.Wrapped); name != "" && !e.ForceNonLiteral {
			return cty.StringVal(name)
		}
		return s.evalUnmeasured(e.Wrapped, ctx)
	case *hclsyntax.ScopeTraversalExpr:
		return s.follow(e.Traversal, func() cty.Value { return s.reference(e.Traversal, ctx) })
	case *hclsyntax.RelativeTraversalExpr:
		return s.follow(e.Traversal, func() cty.Value { return traverse(s.evalUnmeasured(e.Source, ctx), e.Traversal) })
	case *hclsyntax.IndexExpr:
		return index(s.evalUnmeasured(e.Collection, ctx), s.eval(e.Key, ctx), e.SrcRange)
	case *hclsyntax.SplatExpr:
		return s.splat(e, ctx)
	case *hclsyntax.AnonSymbolExpr:
		return ctx.Variables[splatItem]
	case *hclsyntax.ConditionalExpr:
		return s.conditional(e, ctx)
	case *hclsyntax.FunctionCallExpr:
		return s.callFunction(e, ctx)
	case *hclsyntax.BinaryOpExpr:
		return evalBinary(e, s.evalOperand(e.Op, e.LHS, ctx), s.evalOperand(e.Op, e.RHS, ctx))
	default:
		return s.evalComposite(expr, ctx)
	}
}

// follow pays for a traversal, each step of which copies the marks of the one before.
func (s *scope) follow(t hcl.Traversal, work func() cty.Value) cty.Value {
	at := t.SourceRange()
	if len(t) > maxNesting {
		s.fail(errTooDeep(at))
	}
	if !s.spend(len(t)*expressionSteps+lengthOf(at)/2, at) {
		return cty.DynamicVal
	}
	value := work()
	s.spend(times(len(t), priceOfMarks(value)), at)
	return value
}

// evalOperand also pays for the operator, which may read a text as a number.
func (s *scope) evalOperand(op *hclsyntax.Operation, expr hclsyntax.Expression, ctx *hcl.EvalContext) cty.Value {
	value := s.evalUnmeasured(expr, ctx)
	z, _ := s.measure(value, expr.Range())
	if value.Type() == cty.String && op.Impl.Params()[0].Type == cty.Number {
		if z.steps += numberSteps; z.hasHugeText {
			s.fail(errHugeNumber(expr.Range()))
		}
	}
	if !s.spend(expressionSteps+2*z.steps, expr.Range()) {
		return cty.DynamicVal
	}
	return value
}

func markLiteral(v cty.Value, at hcl.Range) cty.Value {
	if isWholeNumber(v) {
		return v.Mark(literalAt{at: placeOf(at)})
	}
	return v
}

// evalComposite evaluates the expressions that build a new value out of their operands.
func (s *scope) evalComposite(expr hclsyntax.Expression, ctx *hcl.EvalContext) cty.Value {
	o := &operation{scope: s, marks: cty.ValueMarks{}}
	switch e := expr.(type) {
	case *hclsyntax.UnaryOpExpr:
		node := *e
		value := s.evalOperand(e.Op, e.Val, ctx)
		o.marks = derivedMarks(value)
		value, _ = value.UnmarkDeep()
		node.Val = literal(value, e.Val.Range())
		return o.run(&node, ctx).Mark(arithmetic)
	case *hclsyntax.TemplateExpr:
		if e.IsStringLiteral() {
			return s.evalNode(e.Parts[0], ctx)
		}
		return o.join(e, ctx).Mark(template)
	case *hclsyntax.TemplateJoinExpr:
		return o.run(&hclsyntax.TemplateJoinExpr{Tuple: o.consumed(e.Tuple)}, ctx)
	case *hclsyntax.TupleConsExpr:
		node := hclsyntax.TupleConsExpr{SrcRange: e.SrcRange}
		for _, item := range e.Exprs {
			node.Exprs = append(node.Exprs, o.kept(item))
		}
		return o.run(&node, ctx)
	case *hclsyntax.ObjectConsExpr:
		node := hclsyntax.ObjectConsExpr{SrcRange: e.SrcRange}
		for _, item := range e.Items {
			node.Items = append(node.Items, hclsyntax.ObjectConsItem{KeyExpr: o.consumed(item.KeyExpr), ValueExpr: o.kept(item.ValueExpr)})
		}
		return o.runCollection(&node, ctx)
	case *hclsyntax.ForExpr:
		return o.loop(e, ctx)
	}
	return ambiguousValue("scan does not know this kind of expression", cty.DynamicVal)
}

// An operation lets HCL evaluate one node, and gathers the marks of the operands that it uses up.
type operation struct {
	*scope
	marks cty.ValueMarks
	// bytes counts the text in those operands, which a template would join.
	bytes int
}

// An operand replaces a node's child, so that HCL calls back into [scope.eval] to evaluate it.
type operand struct {
	hclsyntax.Expression
	value func(*hcl.EvalContext) cty.Value
}

func (o operand) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) { return o.value(ctx), nil }

// kept wraps a child whose value becomes a part of the result, with its own marks.
func (o *operation) kept(expr hclsyntax.Expression) hclsyntax.Expression {
	return operand{expr, func(ctx *hcl.EvalContext) cty.Value { return o.eval(expr, ctx) }}
}

// consumed wraps a child from which the result is computed, and moves its marks to the result. expr may be nil.
func (o *operation) consumed(expr hclsyntax.Expression) hclsyntax.Expression {
	if expr == nil {
		return nil
	}
	return operand{expr, func(ctx *hcl.EvalContext) cty.Value {
		value := o.evalUnmeasured(expr, ctx)
		z, _ := o.measure(value, expr.Range())
		if o.bytes += z.bytes; o.bytes > maxValueSize {
			o.tooLarge(expr.Range())
		}
		if !o.spend(z.steps+2*z.textSteps, expr.Range()) {
			return cty.DynamicVal
		}
		maps.Copy(o.marks, derivedMarks(value))
		value, _ = value.UnmarkDeep()
		return value
	}}
}

func (o *operation) run(node hclsyntax.Expression, ctx *hcl.EvalContext) cty.Value {
	value, diags := node.Value(ctx)
	if diags.HasErrors() {
		value = errorValue(node.Range(), diags[0].Summary)
	}
	return value.WithMarks(o.marks)
}

// runCollection is run for a node that builds a collection. An unknown collection has lost its elements and their
// marks, so it is marked as ambiguous.
func (o *operation) runCollection(node hclsyntax.Expression, ctx *hcl.EvalContext) cty.Value {
	value := o.run(node, ctx)
	if !value.IsKnown() {
		return ambiguousValue("the elements at "+placeOf(node.Range()).String()+" are not known", value)
	}
	return value
}

// maxEnd is more than the end of a vault's id takes.
const maxEnd = 128

// join evaluates a template. It notes the end of an unknown result, since a vault's id has the vault's name there.
func (o *operation) join(e *hclsyntax.TemplateExpr, ctx *hcl.EvalContext) cty.Value {
	node, end := hclsyntax.TemplateExpr{SrcRange: e.SrcRange}, ""
	for _, part := range e.Parts {
		value, _ := o.consumed(part).Value(ctx)
		if text, known := textOf(value); known {
			end += text
		} else {
			end = ""
		}
		node.Parts, end = append(node.Parts, literal(value, part.Range())), end[max(0, len(end)-maxEnd):]
	}
	value := o.run(&node, ctx)
	if value.IsKnown() {
		return value
	}
	return value.Mark(endsWith(end))
}

func (o *operation) loop(e *hclsyntax.ForExpr, ctx *hcl.EvalContext) cty.Value {
	collection, marks := unmarkCollection(expandModule(o.eval(e.CollExpr, ctx)))
	o.marks = marks
	node := *e
	node.CollExpr = literal(collection, e.CollExpr.Range())
	node.KeyExpr, node.ValExpr = o.consumed(e.KeyExpr), o.kept(e.ValExpr)
	if e.CondExpr != nil {
		condition := o.consumed(e.CondExpr)
		var tried bool
		node.CondExpr = operand{e.CondExpr, func(ctx *hcl.EvalContext) cty.Value {
			// HCL first tries the condition with unknown variables, which must leave no marks.
			if !tried {
				tried = true
				return cty.UnknownVal(cty.Bool)
			}
			value, _ := condition.Value(ctx)
			return value
		}}
	}
	value := o.runCollection(&node, ctx)
	if value.IsKnown() {
		return value
	}
	// HCL has skipped the elements that it could not work out, and any of them may hold a secret.
	inner := ctx.NewChild()
	inner.Variables = valueMap{e.KeyVar: cty.DynamicVal, e.ValVar: cty.DynamicVal}
	return value.WithMarks(blockMarks(derivedMarks(collection, o.eval(e.ValExpr, inner))))
}
