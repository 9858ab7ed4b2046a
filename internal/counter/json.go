package counter

import (
	"encoding/json"
	"strings"
)

// The decoder's own errors may quote the value.
var errNotJSON = notInteger("the value is not valid JSON")

func parseJSON(value string) (node, error) {
	p := jsonParser{value, json.NewDecoder(strings.NewReader(value))}
	p.decoder.UseNumber() // A neighbour need not fit a float64.
	return p.node(0)
}

type jsonParser struct {
	value   string
	decoder *json.Decoder
}

// node reads the next value, which lies inside depth objects and arrays.
func (p jsonParser) node(depth int) (node, error) {
	var n node
	// The decoder says where a token ends, but not where it starts.
	n.start = len(p.value) - len(strings.TrimLeft(p.value[p.decoder.InputOffset():], " \t\r\n,:"))
	token, err := p.decoder.Token()
	if err != nil {
		return node{}, errNotJSON
	}
	if opening, ok := token.(json.Delim); ok {
		n.isMap = opening == '{'
		if err := p.members(&n, depth+1); err != nil {
			return node{}, err
		}
	}
	n.end = int(p.decoder.InputOffset())
	return n, nil
}

// members reads the rest of an object or array.
func (p jsonParser) members(parent *node, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	for p.decoder.More() {
		var key string
		if parent.isMap {
			token, err := p.decoder.Token()
			if err != nil {
				return errNotJSON
			}
			key, _ = token.(string)
		}
		member, err := p.node(depth)
		if err != nil {
			return err
		}
		if parent.isMap {
			parent.entries = append(parent.entries, entry{key, member})
		}
	}
	if _, err := p.decoder.Token(); err != nil {
		return errNotJSON
	}
	return nil
}
