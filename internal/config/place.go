package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// A document is a source of settings: a file, a request's body, a flag or an environment variable.
type document struct {
	name string
	// outline is zero outside a file.
	outline outline
	// aliased counts the values that aliases stand for, here and in the files that were read before.
	aliased int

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
	if p.knownLine > 0 {
		return p.knownLine
	}
	value := p.doc.outline
	for _, step := range p.path {
		i, err := strconv.Atoi(strings.Trim(step, "[]"))
		if err != nil || !strings.HasPrefix(step, "[") {
			i = slices.IndexFunc(value.parts, func(part outline) bool { return part.key == step })
		}
		if i < 0 || i >= len(value.parts) {
			break
		}
		value = value.parts[i]
	}
	return value.line
}

// An outline has the lines of a value and of its parts. It is kept in place of the syntax, which is many times larger.
type outline struct {
	// key is empty for an entry of a list.
	key   string
	line  int
	parts []outline
}

func outlineOf(node ast.Node, key string, line int) outline {
	o := outline{key: key, line: line}
	switch node := node.(type) {
	case *ast.AnchorNode:
		return outlineOf(node.Value, key, line)
	case *ast.SequenceNode:
		o.parts = make([]outline, len(node.Values))
		for i, item := range node.Values {
			o.parts[i] = outlineOf(item, "", lineOf(item))
		}
	case *ast.MappingNode:
		o.parts = make([]outline, len(node.Values))
		for i, pair := range node.Values {
			o.parts[i] = outlineOf(pair.Value, textOf(pair.Key), lineOf(pair.Key))
		}
	}
	return o
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }

func textOf(node ast.Node) string { return strings.TrimSpace(node.GetToken().Value) }
