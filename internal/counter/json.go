package counter

import (
	"encoding/json"
	"strings"
)

// parseJSON takes valid JSON, so it ignores the decoder's errors.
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
	token, _ := p.decoder.Token()
	if opening, ok := token.(json.Delim); ok {
		if depth == maxDepth {
			return node{}, errTooDeep
		}
		n.isMap = opening == '{'
		for p.decoder.More() {
			var key json.Token
			if n.isMap {
				key, _ = p.decoder.Token()
			}
			member, err := p.node(depth + 1)
			if err != nil {
				return node{}, err
			}
			if name, ok := key.(string); ok {
				n.add(name, member)
			}
		}
		_, _ = p.decoder.Token() // The closing bracket.
	}
	n.end = int(p.decoder.InputOffset())
	return n, nil
}
