package config

import (
	"errors"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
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
	var tidied strings.Builder
	tidied.Grow(len(text))
	for line := range strings.Lines(strings.ReplaceAll(text, "\u00a0", " ")) {
		tidied.WriteString(strings.TrimRight(line, " \t\r\n"))
		if strings.HasSuffix(line, "\n") {
			tidied.WriteByte('\n')
		}
	}
	return tidied.String()
}

// parseYAML returns nil after a syntax error, and for a text without a value.
func parseYAML(root place, text string) ast.Node {
	if strings.Contains(text, "\x00") {
		root.onLine(1).reject("the file is not text", "save it as UTF-8")
		return nil
	}
	if checkText(root, text); root.rejected() {
		return nil
	}
	var number int
	for line := range strings.Lines(text) {
		if number++; tabIndent.MatchString(line) {
			root.onLine(number).reject("the line is indented with a tab, which YAML does not allow", "indent the whole file with spaces")
			return nil
		}
	}
	tokens := lexer.Tokenize(text)
	if checkTokens(root, tokens); root.rejected() {
		return nil
	}
	file, err := parser.Parse(firstDocument(root, tokens), 0, parser.AllowDuplicateMapKey())
	if err != nil {
		rejectSyntax(root, strings.Split(text, "\n"), err)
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
		at.reject("a [list] or {mapping} is not well formed", "check for a missing comma or bracket, on this line or above")
	default:
		at.reject("this is not valid YAML", `check the indentation here and above, and that each key is followed by ": "`)
	}
}

// firstDocument lets a "---" open or close the file, but not divide it.
func firstDocument(root place, tokens token.Tokens) token.Tokens {
	first := tokens
	var started bool
	var dividerLine, directiveLine int
	for i, t := range tokens {
		switch {
		case t.Type == token.DirectiveType:
			directiveLine = t.Position.Line
		case t.Type == token.CommentType, t.Position.Line == directiveLine:
		case t.Type == token.DocumentHeaderType, t.Type == token.DocumentEndType:
			if started {
				first, dividerLine = first[:min(i, len(first))], t.Position.Line
			}
			started = true
		case dividerLine > 0:
			root.onLine(dividerLine).report("a second YAML document starts here", "join the two documents, or move this one to an included file")
			return first
		default:
			started = true
		}
	}
	return first
}
