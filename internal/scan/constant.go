package scan

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// constant evaluates a default, or a value that is given to a variable. Though it refers to nothing, it may hold loops.
func (b *budget) constant(expr hcl.Expression) (cty.Value, error) {
	at := expr.Range()
	native, isNative := expr.(hclsyntax.Expression)
	if !isNative {
		// JSON computes nothing where it has no context.
		value, diags := expr.Value(nil)
		if diags.HasErrors() {
			return cty.NilVal, invalid(diags, at)
		}
		return b.measured(value, at), b.err
	}
	if references := native.Variables(); len(references) > 0 {
		return cty.NilVal, invalid(hcl.Diagnostics{{Summary: "Variables not allowed"}}, references[0].SourceRange())
	}
	value, _ := (&evaluation{budget: b}).newScope(nil, nil).eval(native, nil).UnmarkDeep()
	if b.err == nil && !value.IsWhollyKnown() {
		return cty.NilVal, invalid(hcl.Diagnostics{{Summary: "Invalid constant"}}, at)
	}
	return value, b.err
}

// literalText returns the text of a literal, and "" for whatever would have to be computed.
func literalText(expr hcl.Expression) string {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return literalText(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return literalText(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		if len(e.Parts) == 1 {
			return literalText(e.Parts[0])
		}
	case *hclsyntax.LiteralValueExpr:
		text, _ := textOf(e.Val)
		return text
	}
	return ""
}

// lengthOf returns the bytes of code in a range.
func lengthOf(at hcl.Range) int { return max(0, at.End.Byte-at.Start.Byte) }
