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
)

const (
	// The parser's time grows with the square of the depth, and of the number of keys in one mapping.
	maxDepth = 32
	maxKeys  = 1000
	// The parser copies a key once for each value under it.
	maxKeyLength = 64
)

const quoteAddresses = `put quotes around an address or pattern that has brackets or starts with *, as in ['a.b["c"]', '*.d']`

var (
	tabIndent = regexp.MustCompile(`^ *\t[ \t]*[^\s#]`)
	// bareAddress finds a bracket after a name, or a * that starts a value.
	bareAddress = regexp.MustCompile(`[\w*]\[|(?:[\[,]|[:-] )\s*\*`)
)

// tidy removes what the parser trips over: trailing tabs, and the no-break spaces of text copied
// from a web page.
func tidy(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\u00a0", " "), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t\r")
	}
	return strings.Join(lines, "\n")
}

// parseYAML returns nil after a syntax error, and for a text without a value.
func parseYAML(root place, text string) ast.Node {
	if strings.Contains(text, "\x00") {
		root.onLine(1).reject("the file is not text", "save it as UTF-8")
		return nil
	}
	lines := strings.Split(text, "\n")
	if i := slices.IndexFunc(lines, tabIndent.MatchString); i >= 0 {
		root.onLine(i+1).reject("the line is indented with a tab, which YAML does not allow", "indent the whole file with spaces")
		return nil
	}
	tokens := lexer.Tokenize(text)
	if checkLimits(root, tokens); root.rejected() {
		return nil
	}
	checkOneDocument(root, tokens)
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		rejectSyntax(root, lines, err)
		return nil
	}
	for _, doc := range file.Docs {
		if doc.Body != nil && doc.Body.Type() != ast.DirectiveType {
			return doc.Body
		}
	}
	return nil
}

// rejectSyntax does not pass on the parser's message, which quotes the file and so perhaps a credential.
func rejectSyntax(root place, lines []string, err error) {
	line, message := 1, ""
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		line, message = min(max(syntax.GetToken().Position.Line, 1), len(lines)), syntax.GetMessage()
	}
	switch at := root.onLine(line); {
	case strings.Contains(message, "quoted text"):
		at.reject("a quote is not closed", "add the closing quote")
	case strings.Contains(message, "escape"):
		at.reject("a backslash in double quotes starts an escape", "use single quotes")
	case bareAddress.MatchString(lines[line-1]):
		at.reject("this is not valid YAML", quoteAddresses)
	case strings.ContainsAny(message, "]}"), strings.Contains(message, "flow"):
		at.reject("a [list] or {mapping} is not well formed", "look for a missing comma or bracket, here or above")
	default:
		at.reject("this is not valid YAML", `check the indentation here and above, and that each key is followed by ": "`)
	}
}

// checkOneDocument lets a "---" open or close the file, but not divide it.
func checkOneDocument(root place, tokens token.Tokens) {
	var started bool
	var dividerLine, directiveLine int
	for _, t := range tokens {
		switch {
		case t.Type == token.DirectiveType:
			directiveLine = t.Position.Line
		case t.Type == token.CommentType, t.Position.Line == directiveLine:
		case t.Type == token.DocumentHeaderType, t.Type == token.DocumentEndType:
			if started {
				dividerLine = t.Position.Line
			}
			started = true
		case dividerLine > 0:
			root.onLine(dividerLine).report("a second YAML document starts here", "join the two, or move this one to an included file")
			return
		default:
			started = true
		}
	}
}

// checkLimits measures nesting on the tokens, since the parser has no limits of its own.
func checkLimits(root place, tokens token.Tokens) {
	type block struct{ column, keys int }
	blocks := []block{{}} // These are the open blocks, the outermost first.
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

		switch at := root.onLine(t.Position.Line); {
		case len(blocks)-1+brackets > maxDepth:
			at.reject(fmt.Sprintf("values are nested more than %d levels deep", maxDepth), "look for brackets that are not closed")
			return
		case isKey && len(t.Value) > maxKeyLength:
			at.reject(fmt.Sprintf("a key is longer than %d characters", maxKeyLength), "remove it or, if it is part of a value, put the value in quotes")
			return
		case blocks[len(blocks)-1].keys > maxKeys:
			at.reject(fmt.Sprintf("a mapping has more than %d keys", maxKeys), `start each binding with "- "`)
			return
		}
	}
}
