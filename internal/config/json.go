package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/wobump/wobump/internal/binding"
)

// ParseBinding reads one binding from JSON, by the rules for one in a file. The error is a [Faults],
// whose faults have neither file nor line.
func (s Scope) ParseBinding(text []byte) (binding.Settings, error) {
	var l loader
	if !json.Valid(text) {
		l.report(place{}, "it is not JSON", "send one object, with secret, workspace and variable")
		return binding.Settings{}, l.faults
	}
	tokens := json.NewDecoder(bytes.NewReader(text))
	tokens.UseNumber()
	root := l.jsonValue(tokens, place{}, 0)
	if root == nil {
		l.report(place{}, fmt.Sprintf("values are nested more than %d levels deep", maxDepth), "send one object, with secret, workspace and variable")
		return binding.Settings{}, l.faults
	}
	l.validate(root, schemas().binding)
	settings, _ := l.binding(root, s)
	if len(l.faults) > 0 {
		return binding.Settings{}, l.faults.sorted("")
	}
	return settings, nil
}

// jsonValue builds the next value of valid JSON, or returns nil if that is nested too deeply. The YAML
// parser would not do, since it takes neither every escape nor a tab.
func (l *loader) jsonValue(tokens *json.Decoder, at place, depth int) *node {
	n := &node{place: at}
	token, _ := tokens.Token()
	switch token := token.(type) {
	case string:
		n.kind, n.text = textNode, strings.TrimSpace(token)
	case bool:
		n.kind, n.text, n.truth = boolNode, strconv.FormatBool(token), token
	case json.Number:
		n.setNumber(token.String())
	case json.Delim:
		if depth == maxDepth || !l.jsonMembers(tokens, n, token == '{', depth+1) {
			return nil
		}
	}
	return n
}

func (l *loader) jsonMembers(tokens *json.Decoder, n *node, object bool, depth int) bool {
	if n.kind = listNode; object {
		n.kind, n.fields = mapNode, map[string]*node{}
	}
	for tokens.More() {
		key, at := "", place{key: n.key + "[" + strconv.Itoa(len(n.items)) + "]"}
		if object {
			key = l.jsonValue(tokens, at, depth).text
			at.key = joinKey(n.key, key)
		}
		switch value := l.jsonValue(tokens, at, depth); {
		case value == nil:
			return false
		case !object:
			n.items = append(n.items, value)
		case n.fields[key] != nil:
			l.report(at, "the key is set twice", "remove one")
		default:
			n.fields[key] = value
		}
	}
	_, _ = tokens.Token() // The closing bracket.
	return true
}
