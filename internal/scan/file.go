package scan

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/wobump/wobump/internal/phrase"
)

// parseFile reads code or variables, in either syntax.
func parseFile(from location) (hcl.Body, error) {
	content, err := from.read()
	if err != nil {
		return nil, err
	}
	path := from.String()
	if !strings.HasSuffix(path, ".json") {
		return from.parseNative(content, path)
	}
	if _, err := checkJSON(content, hcl.Range{Filename: path, Start: hcl.InitialPos}); err != nil {
		return nil, err
	}
	file, diags := hcljson.Parse(content, path)
	if diags.HasErrors() {
		return nil, invalid(diags, hcl.Range{Filename: path})
	}
	return file.Body, nil
}

// A parsedFile is a path, and the digest of what it held.
type parsedFile struct {
	path   string
	digest [sha256.Size]byte
}

// parseNative parses each file once, since a migration evaluates its root several times. Nobody may change the result.
func (t *tree) parseNative(content []byte, path string) (*hclsyntax.Body, error) {
	key := parsedFile{path, sha256.Sum256(content)}
	if body := t.parsed[key]; body != nil {
		return body, nil
	}
	if err := checkSyntax(hclsyntax.LexConfig, content, hcl.Range{Filename: path, Start: hcl.InitialPos}); err != nil {
		return nil, err
	}
	file, diags := hclsyntax.ParseConfig(content, path, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, invalid(diags, hcl.Range{Filename: path})
	}
	t.parsed[key] = file.Body.(*hclsyntax.Body)
	return t.parsed[key], nil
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
	if err := checkSyntax(lex, []byte(text), at); err != nil {
		return nil, err
	}
	expr, diags := parse([]byte(text), at.Filename, at.Start)
	if diags.HasErrors() {
		return nil, invalid(diags, at)
	}
	return expr, nil
}

var quoted = regexp.MustCompile(` ".*"`)

// invalid keeps the first error's summary only, less any quotation in it, since the rest may show a value.
func invalid(diags hcl.Diagnostics, at hcl.Range) error {
	if diags[0].Subject != nil {
		at = *diags[0].Subject
	}
	return errorAt(at, `%s; run "terraform validate" for details, and fix the file`, quoted.ReplaceAllString(diags[0].Summary, ""))
}

func errorAt(at hcl.Range, format string, args ...any) error {
	return fmt.Errorf("%s: %s", placeOf(at), phrase.Shorten(fmt.Sprintf(format, args...), maxErrorLength))
}
