package scan

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// docs/scan.md states these limits, so change it with them.
const (
	maxFileSize    = 4 << 20
	maxNesting     = 200 // brackets and operators, on which HCL's parser recurses without a limit
	maxModuleDepth = 32
	maxInstances   = 100_000
	maxDepth       = 5_000      // expressions that are being evaluated, one inside another
	maxValueSize   = 4 << 20    // one for each element, and for each byte of text
	maxSteps       = 50_000_000 // expressions, and elements of their values
)

// A budget stops an evaluation that would not end. Once it is spent every expression is unknown,
// and [Read] returns its error.
type budget struct {
	steps, depth, instances int
	err                     error
}

func (b *budget) exceed(at hcl.Range, format string, args ...any) {
	if b.err == nil {
		b.err = errorAt(at, format, args...)
	}
}

// enter reports whether one more expression may be evaluated. The caller must call leave whatever the answer is.
func (b *budget) enter(at hcl.Range) bool {
	b.steps++
	b.depth++
	switch {
	case b.steps > maxSteps:
		b.exceed(at, "the code takes more than %d steps to evaluate; scan a smaller configuration", maxSteps)
	case b.depth > maxDepth:
		b.exceed(at, "expressions depend on one another more than %d levels deep; shorten the chain", maxDepth)
	}
	return b.err == nil
}

func (b *budget) leave() { b.depth-- }

func (b *budget) addInstances(n int, at hcl.Range) bool {
	if b.instances += min(n, maxInstances+1); b.instances > maxInstances {
		b.exceed(at, "the code makes more than %d instances; scan a smaller configuration", maxInstances)
	}
	return b.err == nil
}

// limitSize returns the value, or ends the evaluation if it is too large. A few lines that each double a value would
// otherwise fill any memory.
func (b *budget) limitSize(v cty.Value, at hcl.Range) cty.Value {
	if b.roomAfter(v, maxValueSize) < 0 {
		b.tooLarge(at)
		return cty.DynamicVal
	}
	return v
}

func (b *budget) tooLarge(at hcl.Range) {
	b.exceed(at, "a value has more than %d elements and bytes; make it smaller", maxValueSize)
}

func (b *budget) roomAfter(v cty.Value, room int) int {
	b.steps++
	v, _ = v.Unmark()
	switch room--; {
	case !v.IsKnown() || v.IsNull():
	case v.Type() == cty.String:
		room -= len(v.AsString())
	case v.CanIterateElements():
		for it := v.ElementIterator(); room >= 0 && it.Next(); {
			_, element := it.Element()
			room = b.roomAfter(element, room)
		}
	}
	return room
}

// checkNesting refuses code that would overflow the parser's stack. Its depth counts each open bracket, and the
// operators of each unfinished expression.
func checkNesting(tokens hclsyntax.Tokens) error {
	type level struct {
		depth  int
		braces bool // Only inside braces does the end of a line end an expression.
	}
	open, depth := []level{{braces: true}}, 0
	for _, token := range tokens {
		switch inner := open[len(open)-1]; token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
			open = append(open, level{depth, token.Type == hclsyntax.TokenOBrace})
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if len(open) > 1 {
				open, depth = open[:len(open)-1], inner.depth-1
			}
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion, hclsyntax.TokenStar:
			depth++
		case hclsyntax.TokenComma:
			depth = inner.depth
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
			if inner.braces {
				depth = inner.depth
			}
		default:
		}
		if depth > maxNesting {
			return errorAt(token.Range, "brackets and operators are nested more than %d deep; split the expression into locals", maxNesting)
		}
	}
	return nil
}
