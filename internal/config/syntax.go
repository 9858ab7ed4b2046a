package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The parser's time grows with the square of either.
const (
	maxDepth = 32
	maxKeys  = 1000 // in one mapping
)

const quoteAddresses = `put quotes around an address or pattern that has brackets or starts with *, as in ['a.b["c"]', '*.d']`

var (
	tabIndent = regexp.MustCompile(`^ *\t[ \t]*[^\s#]`)
	// bareAddress finds a bracket after a name, or a * that starts a value.
	bareAddress = regexp.MustCompile(`[\w*]\[|(?:[\[,]|[:-] )\s*\*`)
)

// parse returns nil if the file cannot be read as YAML, and a null node if it is empty.
func (l *loader) parse(path string, content []byte) *node {
	content, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	if err != nil || slices.Contains(content, 0) {
		l.report(place{file: path, line: 1}, "the file is not text", "save it as UTF-8")
		return nil
	}
	lines := strings.Split(string(content), "\n")
	for i, line := range lines {
		// The parser trips over a trailing tab, and over the no-break spaces of text from a web page.
		lines[i] = strings.TrimRight(strings.ReplaceAll(line, "\u00a0", " "), " \t\r")
		if tabIndent.MatchString(line) {
			l.report(place{file: path, line: i + 1}, "the line is indented with a tab, which YAML does not allow", "indent the whole file with spaces")
			return nil
		}
	}

	tokens := lexer.Tokenize(strings.Join(lines, "\n"))
	if !l.withinLimits(path, tokens) {
		return nil
	}
	l.checkOneDocument(path, tokens)
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		l.reportSyntax(path, lines, err)
		return nil
	}
	for _, doc := range file.Docs {
		if doc.Body != nil && doc.Body.Type() != ast.DirectiveType {
			return l.buildTree(path, doc.Body)
		}
	}
	return &node{place: place{file: path, line: 1}}
}

// reportSyntax uses words of its own, since the parser's quote the file.
func (l *loader) reportSyntax(path string, lines []string, err error) {
	at, message := place{file: path, line: 1}, ""
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		at.line, message = min(max(syntax.GetToken().Position.Line, 1), len(lines)), syntax.GetMessage()
	}
	switch {
	case strings.Contains(message, "quoted text"):
		l.report(at, "a quote is not closed", "add the closing quote")
	case strings.Contains(message, "escape"):
		l.report(at, "a backslash in double quotes starts an escape", "use single quotes")
	case bareAddress.MatchString(lines[at.line-1]):
		l.report(at, "this is not valid YAML", quoteAddresses)
	case strings.ContainsAny(message, "]}"), strings.Contains(message, "flow"):
		l.report(at, "a [list] or {mapping} is not well formed", "look for a missing comma or bracket, here or above")
	default:
		l.report(at, "this is not valid YAML", `check the indentation here and above, and that each key is followed by ": "`)
	}
}

// checkOneDocument lets a "---" open or close the file, but not divide it.
func (l *loader) checkOneDocument(path string, tokens token.Tokens) {
	var started bool
	var divider, directive int // lines
	for _, t := range tokens {
		switch {
		case t.Type == token.DirectiveType:
			directive = t.Position.Line
		case t.Type == token.CommentType, t.Position.Line == directive:
		case t.Type == token.DocumentHeaderType, t.Type == token.DocumentEndType:
			if started {
				divider = t.Position.Line
			}
			started = true
		case divider > 0:
			l.report(place{file: path, line: divider}, "a second YAML document starts here", "join the two, or move this one to an included file")
			return
		default:
			started = true
		}
	}
}

// withinLimits measures nesting on the tokens, since the parser has no limits of its own.
func (l *loader) withinLimits(path string, tokens token.Tokens) bool {
	type block struct{ column, keys int }
	blocks := []block{{}} // those open, by indentation
	var brackets int
	for _, t := range tokens {
		isKey := t.NextType() == token.MappingValueType
		switch {
		case t.Type == token.SequenceStartType, t.Type == token.MappingStartType:
			brackets++
		case t.Type == token.SequenceEndType, t.Type == token.MappingEndType:
			brackets = max(0, brackets-1)
		case t.Type == token.SequenceEntryType, t.Type == token.MappingKeyType, isKey && brackets == 0:
			for len(blocks) > 1 && blocks[len(blocks)-1].column > t.Position.Column {
				blocks = blocks[:len(blocks)-1]
			}
			if blocks[len(blocks)-1].column < t.Position.Column {
				blocks = append(blocks, block{column: t.Position.Column})
			}
			if isKey {
				blocks[len(blocks)-1].keys++
			}
		}

		switch at := (place{file: path, line: t.Position.Line}); {
		case len(blocks)-1+brackets > maxDepth:
			l.report(at, fmt.Sprintf("values are nested more than %d levels deep", maxDepth), "look for brackets that are not closed")
			return false
		case blocks[len(blocks)-1].keys > maxKeys:
			l.report(at, fmt.Sprintf("a mapping has more than %d keys", maxKeys), `start each binding with "- "`)
			return false
		}
	}
	return true
}
