package scan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// HCL's lexers and parsers have no limits of their own. This file refuses the text that would exhaust them.

// checkSyntax is for HCL's native syntax. It ignores the lexer's errors, since the parser repeats them.
func checkSyntax(lex hclFunc[hclsyntax.Tokens], text []byte, at hcl.Range) error {
	if err := checkLength(text, at); err != nil {
		return err
	}
	// For each /* that is not closed, the lexer searches to the end of the text. The trailer closes the first one.
	tokens, _ := lex(slices.Concat(text, []byte("\n#*/")), at.Filename, at.Start)
	for _, token := range tokens {
		switch isComment := token.Type == hclsyntax.TokenComment && bytes.HasPrefix(token.Bytes, []byte("/*")); {
		case isComment && token.Range.End.Byte-at.Start.Byte > len(text):
			return errorAt(token.Range, "a comment does not end; close it with */")
		case token.Type == hclsyntax.TokenNumberLit && isHugeNumber(string(token.Bytes)):
			return errHugeNumber(token.Range)
		}
	}
	if err := checkStrings(tokens); err != nil {
		return err
	}
	return checkNesting(tokens)
}

// checkLength counts the places where a token could start, since the lexer takes 100 bytes for each.
func checkLength(text []byte, at hcl.Range) error {
	var tokens int
	var before rune
	for _, c := range string(text) {
		inWord := unicode.IsLetter(before) && (unicode.IsLetter(c) || c == '_') || before == '_' && unicode.IsLetter(c)
		if inNumber := unicode.IsDigit(before) && unicode.IsDigit(c); c >= utf8.RuneSelf || c != ' ' && !inWord && !inNumber {
			tokens++
		}
		before = c
	}
	if tokens > maxTokens {
		return errorAt(at, "the file has more than %d words, numbers, signs and line ends; split it", maxTokens)
	}
	return nil
}

// checkStrings bounds what the parser copies: for each line of a heredoc, and for each $ or % in a string, all of the
// string before it.
func checkStrings(tokens hclsyntax.Tokens) error {
	const maxCopied, bytesPerPiece = 4 << 30, 16
	var length, copied int64
	for _, token := range tokens {
		if length += int64(len(token.Bytes)) + bytesPerPiece; token.Type != hclsyntax.TokenStringLit && token.Type != hclsyntax.TokenQuotedLit {
			length = 0
		}
		if copied += length; copied > maxCopied {
			return errorAt(token.Range, "a string has too many lines, or too many $ and %% signs; move it to a separate file")
		}
	}
	return nil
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
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion, hclsyntax.TokenStar, hclsyntax.TokenDoubleColon:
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
			return errTooDeep(token.Range)
		}
	}
	return nil
}

// errNotJSON is the one error of [checkJSON] that is not about a limit.
var errNotJSON = errors.New("it is not valid JSON")

// checkJSON also returns how deep the text is nested.
func checkJSON(text []byte, at hcl.Range) (deepest int, err error) {
	if err := checkLength(text, at); err != nil {
		return 0, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	here := func() hcl.Range {
		return hcl.Range{Filename: at.Filename, Start: hcl.Pos{Line: at.Start.Line + bytes.Count(text[:decoder.InputOffset()], []byte("\n"))}}
	}
	for depth := 0; ; deepest = max(deepest, depth) {
		token, err := decoder.Token()
		number, _ := token.(json.Number)
		switch {
		case errors.Is(err, io.EOF):
			return deepest, nil
		case err != nil:
			return deepest, fmt.Errorf(`%s: %w; run "terraform validate" for details, and fix the file`, placeOf(here()), errNotJSON)
		case isHugeNumber(string(number)):
			return deepest, errHugeNumber(here())
		case token == json.Delim('[') || token == json.Delim('{'):
			if depth++; depth > maxNesting {
				return deepest, errTooDeep(here())
			}
		case token == json.Delim(']') || token == json.Delim('}'):
			depth--
		}
	}
}

func errTooDeep(at hcl.Range) error {
	return errorAt(at, "brackets and operators are nested more than %d deep; split the expression into locals", maxNesting)
}

func errHugeNumber(at hcl.Range) error {
	return errorAt(at, "a number has more than %d digits, or an exponent above %[1]d; make it shorter", maxDigits)
}
