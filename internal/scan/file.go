package scan

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/wobump/wobump/internal/smallfile"
)

func readText(path string) ([]byte, error) {
	content, err := smallfile.Read(path, maxFileSize)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return smallfile.Text(content), nil
}

// parseFile reads code or variables, in either syntax.
func parseFile(path string) (hcl.Body, error) {
	content, err := readText(path)
	if err != nil {
		return nil, err
	}
	// HCL's lexer can measure the nesting of JSON too. Its errors are ignored, since the parser repeats them.
	tokens, _ := hclsyntax.LexConfig(content, path, hcl.InitialPos)
	if err := checkNesting(tokens); err != nil {
		return nil, err
	}
	var file *hcl.File
	var diags hcl.Diagnostics
	if strings.HasSuffix(path, ".json") {
		file, diags = hcljson.Parse(content, path)
	} else {
		file, diags = hclsyntax.ParseConfig(content, path, hcl.InitialPos)
	}
	if diags.HasErrors() {
		return nil, invalid(diags, hcl.Range{Filename: path})
	}
	return file.Body, nil
}

func parseExpression(text string, at hcl.Range) (hclsyntax.Expression, error) {
	return parseWith(hclsyntax.LexExpression, hclsyntax.ParseExpression, text, at)
}

func parseTemplate(text string, at hcl.Range) (hclsyntax.Expression, error) {
	return parseWith(hclsyntax.LexTemplate, hclsyntax.ParseTemplate, text, at)
}

// An hclFunc is one of HCL's lexers or parsers.
type hclFunc[T any] func(text []byte, filename string, start hcl.Pos) (T, hcl.Diagnostics)

func parseWith(lex hclFunc[hclsyntax.Tokens], parse hclFunc[hclsyntax.Expression], text string, at hcl.Range) (hclsyntax.Expression, error) {
	tokens, _ := lex([]byte(text), at.Filename, at.Start)
	if err := checkNesting(tokens); err != nil {
		return nil, err
	}
	expr, diags := parse([]byte(text), at.Filename, at.Start)
	if diags.HasErrors() {
		return nil, invalid(diags, at)
	}
	return expr, nil
}

// invalid keeps the first error's summary only, since its detail may quote a value.
func invalid(diags hcl.Diagnostics, at hcl.Range) error {
	if diags[0].Subject != nil {
		at = *diags[0].Subject
	}
	return errorAt(at, `%s; mend it, or run "terraform validate" to learn more`, diags[0].Summary)
}

func errorAt(at hcl.Range, format string, args ...any) error {
	return fmt.Errorf("%s: %s", placeOf(at), fmt.Sprintf(format, args...))
}
