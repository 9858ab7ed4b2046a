package migrate

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// This file tells from an expression's form what its value is made of.

// valuesOf returns the operands that an expression's value comes from, with nil for a null. keepsAll is set only for the forms that
// are known to give all of each, so that any other is taken for a choice between them.
func (s syntax) valuesOf(expr hclsyntax.Expression) (values []hclsyntax.Expression, keepsAll bool) {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.TemplateExpr, *hclsyntax.TupleConsExpr:
		return s.operands[e], true
	case *hclsyntax.TemplateJoinExpr:
		return []hclsyntax.Expression{nil}, false // A loop in a template gives no text if its list is empty.
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			values = append(values, item.ValueExpr)
		}
		return values, true
	case *hclsyntax.ForExpr:
		return []hclsyntax.Expression{e.ValExpr}, true
	case *hclsyntax.ConditionalExpr:
		return []hclsyntax.Expression{e.TrueResult, e.FalseResult}, false
	case *hclsyntax.IndexExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.SplatExpr:
		// A reference knows which of its parts are taken, and only those are followed.
		return s.operands[e][:1], nameIn(e) != nil
	case *hclsyntax.FunctionCallExpr:
		return valuesOfCall(e)
	}
	return s.operands[expr], false
}

func valuesOfCall(call *hclsyntax.FunctionCallExpr) (values []hclsyntax.Expression, keepsAll bool) {
	switch call.Name {
	case "base64encode", "chomp", "concat", "format", "indent", "jsonencode", "merge", "nonsensitive", "replace", "sensitive", "templatefile",
		"tomap", "tostring", "trim", "trimprefix", "trimspace", "trimsuffix", "urlencode", "yamlencode":
		return call.Args, true
	case "join":
		// A list that is not written out may be empty, as a splat is when its count is 0.
		return call.Args, slices.ContainsFunc(call.Args, func(list hclsyntax.Expression) bool {
			_, isWrittenOut := list.(*hclsyntax.TupleConsExpr)
			return isWrittenOut
		})
	case "element", "lookup":
		if len(call.Args) > 1 {
			return slices.Concat(call.Args[:1], call.Args[2:]), false // The second is the key.
		}
	case "one":
		return []hclsyntax.Expression{nil}, false
	}
	return call.Args, false
}

// nameIn returns the name that an expression is, or takes an entry of. It returns nil for any other expression.
func nameIn(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := unwrapped(expr).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return e
	case *hclsyntax.IndexExpr:
		return nameIn(e.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		return nameIn(e.Source)
	}
	return nil
}

// loopOf returns the loop of whose element an expression is the name, or nil.
func (s syntax) loopOf(expr hclsyntax.Expression) *hclsyntax.ForExpr {
	name, isName := expr.(*hclsyntax.ScopeTraversalExpr)
	for inner := expr; isName && inner != nil; inner = s.parent[inner] {
		if loop, ok := s.parent[inner].(*hclsyntax.ForExpr); ok && inner != loop.CollExpr && loop.ValVar == name.Traversal.RootName() {
			return loop
		}
	}
	return nil
}

// unwrapped takes off parentheses, and the quotes of "${x}".
func unwrapped(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return unwrapped(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return unwrapped(e.Wrapped)
	}
	return expr
}

// literalText returns a number, a bool or a string that is written out, and "" for any other expression. It evaluates
// nothing, since the code may be anybody's.
func literalText(expr hclsyntax.Expression) string {
	switch e := unwrapped(expr).(type) {
	case *hclsyntax.LiteralValueExpr:
		return textOf(e.Val)
	case *hclsyntax.TemplateExpr:
		if e.IsStringLiteral() {
			return literalText(e.Parts[0])
		}
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(e.Wrapped); name != "" && !e.ForceNonLiteral {
			return name
		}
		return literalText(e.Wrapped)
	}
	return ""
}

func textOf(value cty.Value) string {
	text, err := convert.Convert(value, cty.String)
	if err != nil || text.IsNull() {
		return ""
	}
	return text.AsString()
}

// A part is the expression that gives a part of a value.
type part struct {
	keys
	expr hclsyntax.Expression
}

// partsAt follows keys into an object that is written out, as far as it can.
func partsAt(expr hclsyntax.Expression, wanted keys) (parts []part) {
	object, ok := unwrapped(expr).(*hclsyntax.ObjectConsExpr)
	if !ok || len(wanted) == 0 {
		return []part{{nil, expr}}
	}
	rest := wanted[1:]
	for _, item := range object.Items {
		if key := cmp.Or(literalText(item.KeyExpr), anyKey); wanted.overlaps(keys{key}) {
			for _, inner := range partsAt(item.ValueExpr, rest) {
				parts = append(parts, part{append(keys{key}, inner.keys...), inner.expr})
			}
		}
	}
	return parts
}
