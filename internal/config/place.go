package config

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// A document is a source of settings: a file, a request's body, a flag or an environment variable.
type document struct {
	name string
	// text is a file's YAML. It is parsed again when a line number is first needed, because syntax
	// is many times the size of its text.
	text   string
	syntax ast.Node

	faults, warnings Faults
	// rejected has the paths of the values that cannot be used.
	rejected map[string]bool
}

func newDocument(name string) place {
	return place{doc: &document{name: name, rejected: map[string]bool{}}}
}

// A place is where a value is written in a document, or where a missing one belongs.
type place struct {
	doc *document
	// path has keys, and list indexes such as "[2]".
	path []string
	// knownLine is 0 if the line has to be looked up.
	knownLine int
}

func (p place) child(keys ...string) place {
	return place{doc: p.doc, path: slices.Concat(p.path, keys)}
}

func (p place) item(i int) place { return p.child("[" + strconv.Itoa(i) + "]") }

func (p place) onLine(line int) place {
	p.knownLine = line
	return p
}

func (p place) String() string { return p.doc.name + ":" + strconv.Itoa(p.line()) }

// hiddenKey replaces a key that might be a credential in a message.
const hiddenKey = "(key)"

var (
	plainKey  = regexp.MustCompile(`^[A-Za-z_-]{1,24}$`)
	listIndex = regexp.MustCompile(`^\[\d+\]$`)
)

// key returns the path as messages show it, such as bindings[2].secret.
func (p place) key() string {
	var key strings.Builder
	for _, step := range p.path {
		switch {
		case listIndex.MatchString(step):
			key.WriteString(step)
		case plainKey.MatchString(step):
			key.WriteString("." + step)
		default:
			key.WriteString("." + hiddenKey)
		}
	}
	return strings.TrimPrefix(key.String(), ".")
}

// line follows the path as far as it is written out. So a missing value, or one that comes through
// an alias, gets the line of the value that holds it. The line is 0 outside a file.
func (p place) line() int {
	if p.knownLine > 0 || p.doc.text == "" {
		return p.knownLine
	}
	if p.doc.syntax == nil {
		p.doc.syntax = parseYAML(newDocument(""), p.doc.text)
	}
	node, line := p.doc.syntax, lineOf(p.doc.syntax)
	for _, step := range p.path {
		var childLine int
		node, childLine = childOf(node, step)
		line = cmp.Or(childLine, line)
	}
	return line
}

// childOf returns nil and 0 if the node has no such child.
func childOf(node ast.Node, step string) (child ast.Node, line int) {
	switch node := node.(type) {
	case *ast.AnchorNode:
		return childOf(node.Value, step)
	case *ast.SequenceNode:
		if i, err := strconv.Atoi(strings.Trim(step, "[]")); err == nil && i < len(node.Values) {
			return node.Values[i], lineOf(node.Values[i])
		}
	case *ast.MappingNode:
		for _, pair := range node.Values {
			if textOf(pair.Key) == step {
				return pair.Value, lineOf(pair.Key)
			}
		}
	}
	return nil, 0
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }

func textOf(node ast.Node) string { return strings.TrimSpace(node.GetToken().Value) }
