package scan

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// eval evaluates an expression one node at a time, so that it can set the marks of each result itself. HCL alone would
// copy all marks through every operation, and var.version + 1 would then look like the counter.
func (s *scope) eval(expr hclsyntax.Expression, ctx *hcl.EvalContext) cty.Value {
	defer s.leave()
	if !s.enter(expr.Range()) {
		return cty.DynamicVal
	}
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return markLiteral(e.Val, e.SrcRange)
	case *hclsyntax.ParenthesesExpr:
		return s.eval(e.Expression, ctx)
	case *hclsyntax.TemplateWrapExpr:
		return s.eval(e.Wrapped, ctx)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(e.Wrapped); name != "" && !e.ForceNonLiteral {
			return cty.StringVal(name)
		}
		return s.eval(e.Wrapped, ctx)
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(e.Traversal, ctx)
	case *hclsyntax.RelativeTraversalExpr:
		return traverse(s.eval(e.Source, ctx), e.Traversal)
	case *hclsyntax.IndexExpr:
		return index(s.eval(e.Collection, ctx), s.eval(e.Key, ctx), e.SrcRange)
	case *hclsyntax.SplatExpr:
		return s.splat(e, ctx)
	case *hclsyntax.AnonSymbolExpr:
		return ctx.Variables[splatItem]
	case *hclsyntax.ConditionalExpr:
		return s.conditional(e, ctx)
	case *hclsyntax.FunctionCallExpr:
		return s.callFunction(e, ctx)
	case *hclsyntax.BinaryOpExpr:
		return evalBinary(e, s.eval(e.LHS, ctx), s.eval(e.RHS, ctx))
	default:
		return s.evalComposite(expr, ctx)
	}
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
		node.Val = o.consumed(e.Val)
		return o.run(&node, ctx).Mark(arithmetic)
	case *hclsyntax.TemplateExpr:
		if e.IsStringLiteral() {
			return s.eval(e.Parts[0], ctx)
		}
		node := hclsyntax.TemplateExpr{SrcRange: e.SrcRange}
		for _, part := range e.Parts {
			node.Parts = append(node.Parts, o.consumed(part))
		}
		return s.limitSize(o.run(&node, ctx), e.SrcRange).Mark(template)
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
		return s.limitSize(o.loop(e, ctx), e.SrcRange)
	}
	return ambiguousValue("scan does not know this kind of expression", cty.DynamicVal)
}

// An operation lets HCL evaluate one node, and gathers the marks of the operands that it uses up.
type operation struct {
	*scope
	marks cty.ValueMarks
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
		value := o.eval(expr, ctx)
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
	return o.runCollection(&node, ctx)
}
