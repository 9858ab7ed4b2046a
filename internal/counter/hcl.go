package counter

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

const (
	// maxOperators bounds two kinds of chain: the parser recurses once for each step of !!!x, and copies the whole
	// name at each step of a::b::c.
	maxOperators = 1000
	// The parser's work grows with the square of a number's length, and of the pieces in one string:
	// its lines, and the stretches between $ and % signs.
	maxDigits = 1000
	maxPieces = 5000
)

// parseHCL evaluates nothing, so a neighbour may be any expression.
func parseHCL(value string) (node, error) {
	if strings.TrimSpace(value) == "" {
		return node{}, notInteger("the value is empty")
	}
	if err := checkHCLLimits(value); err != nil {
		return node{}, err
	}
	// A heredoc needs a line end after its marker.
	expr, diags := hclsyntax.ParseExpression([]byte(value+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() {
		return node{}, syntaxError(diags[0])
	}
	return hclNode(expr, value), nil
}

// syntaxError keeps only the line, since a diagnostic's text may quote the value.
func syntaxError(diag *hcl.Diagnostic) error {
	if diag.Subject == nil {
		return notInteger("the value is neither HCL nor JSON")
	}
	return notInteger("the value is neither HCL nor JSON (line %d)", diag.Subject.Start.Line)
}

// checkHCLLimits refuses what would exhaust the parser, which has no limits of its own.
func checkHCLLimits(value string) error {
	// For every /* that is not closed, the lexer searches to the end of the text. This trailer closes the first one.
	const trailer = "\n#*/"
	tokens, diags := hclsyntax.LexExpression([]byte(value+trailer), "", hcl.InitialPos)
	if diags.HasErrors() {
		return syntaxError(diags[0])
	}
	if last := tokens[len(tokens)-2]; last.Type != hclsyntax.TokenComment || last.Range.Start.Byte < len(value) {
		return notInteger("the value has a comment, string or heredoc that does not end")
	}
	if err := checkLiterals(tokens); err != nil {
		return err
	}
	return checkNesting(tokens)
}

func checkLiterals(tokens hclsyntax.Tokens) error {
	var pieces int
	for _, token := range tokens {
		pieces++
		if token.Type != hclsyntax.TokenStringLit && token.Type != hclsyntax.TokenQuotedLit {
			pieces = 0
		}
		switch {
		case pieces > maxPieces:
			return notInteger("the value has a string with thousands of lines, or of $ or %% signs")
		case token.Type == hclsyntax.TokenNumberLit && len(token.Bytes) > maxDigits:
			return notInteger("the value has a number of more than %d digits", maxDigits)
		}
	}
	return nil
}

func checkNesting(tokens hclsyntax.Tokens) error {
	var depth, operators int
	for i, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp:
			depth++
		case hclsyntax.TokenTemplateControl:
			depth++
			operators++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(0, depth-1)
		case hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenStar, hclsyntax.TokenDoubleColon:
			operators++
		case hclsyntax.TokenMinus:
			if tokens[i+1].Type != hclsyntax.TokenNumberLit {
				operators++
			}
		default:
		}
		if depth > maxDepth {
			return errTooDeep
		}
	}
	if operators > maxOperators {
		return notInteger("the value has more than %d operators", maxOperators)
	}
	return nil
}

func hclNode(expr hclsyntax.Expression, value string) node {
	expr = withoutParentheses(expr)
	n := node{span: span{expr.Range().Start.Byte, min(expr.Range().End.Byte, len(value))}}
	object, ok := expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		return n
	}
	n.isMap = true
	for _, item := range object.Items {
		if key, ok := hclKey(item.KeyExpr, value); ok {
			n.add(key, hclNode(item.ValueExpr, value))
		} else {
			n.computedKey = true
		}
	}
	return n
}

// hclKey returns a key that is a name, a number or a literal string.
func hclKey(expr hclsyntax.Expression, value string) (string, bool) {
	if name := hcl.ExprAsKeyword(expr); name != "" {
		return name, true
	}
	if key, ok := expr.(*hclsyntax.ObjectConsKeyExpr); ok {
		expr = key.Wrapped
	}
	switch key := withoutParentheses(expr).(type) {
	case *hclsyntax.LiteralValueExpr:
		text := value[key.SrcRange.Start.Byte:key.SrcRange.End.Byte]
		if key.Val.Type() == cty.Number {
			text = numberAsKey(text)
		}
		return text, true
	case *hclsyntax.TemplateExpr:
		if literal, ok := key.Parts[0].(*hclsyntax.LiteralValueExpr); ok && key.IsStringLiteral() && literal.Val.Type() == cty.String {
			return literal.Val.AsString(), true
		}
	}
	return "", false
}

// numberAsKey spells a number as Terraform does, for which 07, 7.0 and 7 are one key. It avoids cty, which would write
// out every digit of 1e99999999.
func numberAsKey(text string) string {
	if strings.Trim(text, "0123456789") == "" {
		return cmp.Or(strings.TrimLeft(text, "0"), "0")
	}
	n, _ := strconv.ParseFloat(text, 64) // Out of range is infinite, which no binding names.
	return strconv.FormatFloat(n, 'f', -1, 64)
}

func withoutParentheses(expr hclsyntax.Expression) hclsyntax.Expression {
	for {
		parentheses, ok := expr.(*hclsyntax.ParenthesesExpr)
		if !ok {
			return expr
		}
		expr = parentheses.Expression
	}
}
