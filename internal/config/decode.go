package config

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// decode checks a document against its schema, and fills a struct from it.
func decode[T any](root place, syntax ast.Node, schema *jsonschema.Schema, into *T) {
	typed := toJSON(root, syntax, false)
	if root.rejected() {
		return
	}
	// The second conversion has the same faults and aliases, which must not count twice.
	spelled := toJSON(newDocument(""), syntax, true)
	if (schemaValue{root, typed, schema}).validate(); root.doc.faults.overflow() {
		return
	}
	// A value of the wrong type has its fault by now, and encoding/json passes over it.
	text, _ := json.Marshal(spelled)
	_ = json.Unmarshal(text, into)
}

// A converter turns YAML syntax into the maps and slices of encoding/json. The YAML library's own
// decoder would change what a file means: it reads the key 010 as 8, and lets "<<" override the keys
// above it. It also has no limit on aliases.
type converter struct {
	root place
	// keepSpelling gives numbers and booleans as the text that was written.
	keepSpelling bool
	anchors      map[string]anchor
	// values counts an alias as all the values that it stands for.
	values int
}

type anchor struct {
	value any
	// size is the number of values in it.
	size int
}

func toJSON(root place, syntax ast.Node, keepSpelling bool) any {
	c := converter{root: root, keepSpelling: keepSpelling, anchors: map[string]anchor{}}
	return c.value(syntax, root)
}

func (c *converter) alias(node *ast.AliasNode, at place) any {
	target, found := c.anchors[textOf(node.Value)]
	if !found {
		at.reject("a leading * makes this a YAML alias, but no anchor above has that name", quoteAddresses)
	}
	if at.doc.aliased += target.size; at.doc.aliased > maxAliased {
		c.root.onLine(at.knownLine).reject(fmt.Sprintf("the aliases of all files stand for more than %d values", maxAliased), "use fewer aliases, and put what bindings share under defaults")
		return nil
	}
	c.values += target.size
	return target.value
}

func (c *converter) value(node ast.Node, at place) any {
	c.values++
	switch node := node.(type) {
	case *ast.AnchorNode:
		before := c.values
		value := c.value(node.Value, at)
		c.anchors[textOf(node.Name)] = anchor{value, c.values - before}
		return value
	case *ast.AliasNode:
		return c.alias(node, at)
	case *ast.MappingNode:
		return c.mapping(node, at)
	case *ast.SequenceNode:
		if len(node.Values) > maxEntries && !slices.Equal(at.path, []string{"bindings"}) {
			at.reject(fmt.Sprintf("the list has more than %d entries", maxEntries), "shorten the list, with patterns if the key accepts them")
			return nil
		}
		items := make([]any, len(node.Values))
		for i, item := range node.Values {
			items[i] = c.value(item, at.item(i).onLine(lineOf(item)))
		}
		return items
	case *ast.TagNode:
		at.reject("a leading ! makes this a YAML tag, which is not supported", "remove the tag, or put the value in quotes")
		return nil
	case *ast.NullNode, nil:
		return nil
	case *ast.LiteralNode:
		return c.scalar(node.Value, true)
	default:
		kind := node.GetToken().Type
		return c.scalar(node, kind == token.SingleQuoteType || kind == token.DoubleQuoteType)
	}
}

var decimalNumber = regexp.MustCompile(`^[-+]?[\d_.]+(?:[eE][-+]?\d+)?$`)

func (c *converter) scalar(node ast.Node, quoted bool) any {
	text := textOf(node)
	c.values += len(text) / bytesPerValue
	if quoted || c.keepSpelling {
		return text
	}
	if node.Type() == ast.BoolType {
		return strings.EqualFold(text, "true")
	}
	if decimalNumber.MatchString(text) {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number
		}
	}
	return text
}

func (c *converter) mapping(node *ast.MappingNode, parent place) map[string]any {
	fields := make(map[string]any, len(node.Values))
	var merged []any
	for _, pair := range node.Values {
		if pair.Key.IsMergeKey() {
			merged = append(merged, c.mergeSources(pair.Value, parent.onLine(lineOf(pair.Key)))...)
			continue
		}
		key := textOf(pair.Key)
		at := parent.child(key).onLine(lineOf(pair.Key))
		value := c.value(pair.Value, at)
		if _, repeated := fields[key]; repeated {
			at.report("the key is set twice", `remove one of the two, or start a new list entry with "- "`)
		} else {
			fields[key] = value
		}
	}
	for _, source := range merged {
		for key, value := range fieldsOf(source) {
			if _, set := fields[key]; !set {
				fields[key] = value
			}
		}
	}
	return fields
}

// mergeSources returns the mappings that follow a "<<". An earlier one wins over a later one.
func (c *converter) mergeSources(node ast.Node, at place) []any {
	value := c.value(node, at)
	sources, isList := value.([]any)
	if !isList {
		sources = []any{value}
	}
	if slices.ContainsFunc(sources, func(source any) bool { return fieldsOf(source) == nil }) {
		at.reject("<< merges only mappings", "write an alias of a mapping after it, as in <<: *name")
	}
	return sources
}
