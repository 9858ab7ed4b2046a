package plan

import (
	"bytes"

	"github.com/buger/jsonparser"
)

// A value is a piece of a plan's text that is known to be valid JSON, or is empty for a missing value. Values are
// slices of the plan and are never decoded, because decoding a plan of many small parts would take a hundred times its
// size.
type value []byte

func (v value) isTrue() bool   { return string(v) == "true" }
func (v value) isFalse() bool  { return v.isNull() || string(v) == "false" }
func (v value) isNull() bool   { return len(v) == 0 || string(v) == "null" }
func (v value) isText() bool   { return len(v) > 0 && v[0] == '"' }
func (v value) isList() bool   { return len(v) > 0 && v[0] == '[' }
func (v value) isObject() bool { return len(v) > 0 && v[0] == '{' }

// same compares two values byte for byte. One encoder writes both sides of a change, so equal values are spelt alike.
// If they were not, the run would only be held.
func same(a, b value) bool { return bytes.Equal(a, b) || a.isNull() && b.isNull() }

// textBytes returns the content of a string, and nil for any other value. It copies only if the string has escapes.
func (v value) textBytes() []byte { return v.unescape(nil) }

func (v value) text() string { return string(v.textBytes()) }

// isNonEmptyText reports whether the value is a string other than "".
func (v value) isNonEmptyText() bool { return v.isText() && len(v) > len(`""`) }

// unescape returns the content of a string. If that needs a copy, it uses buffer when that is large enough.
func (v value) unescape(buffer []byte) []byte {
	if !v.isText() {
		return nil
	}
	content, _ := jsonparser.Unescape(v[1:len(v)-1], buffer) // The JSON has been validated, so this cannot fail.
	return content
}

// holdsTrue reports whether true occurs anywhere in the value. Outside strings, only true has the letter t.
func (v value) holdsTrue() bool {
	for rest := cursor(v); ; rest.next() {
		at := bytes.IndexAny(rest, `"t`)
		if at < 0 || rest[at] == 't' {
			return at >= 0
		}
		rest = rest[at:]
	}
}

// items yields the items of a list, and nothing for any other value.
func (v value) items(yield func(value) bool) {
	for rest := v.inside('['); len(rest) > 0; {
		if !yield(rest.next()) {
			return
		}
	}
}

// members yields the keys and values of an object, and nothing for any other value.
func (v value) members(yield func(key, member value) bool) {
	for rest := v.inside('{'); len(rest) > 0; {
		if !yield(rest.next(), rest.next()) {
			return
		}
	}
}

// member returns the last value that an object has under a name.
func (v value) member(name string) (found value) {
	for key, member := range v.members {
		if string(key.textBytes()) == name {
			found = member
		}
	}
	return found
}

// A cursor is what is left of a list or an object, from the start of a key or a value. Several can
// advance side by side, which is how the sides of a change are compared.
type cursor []byte

// inside returns a cursor on the content of a list or an object. It is empty unless the value opens with that bracket.
func (v value) inside(bracket byte) cursor {
	if len(v) == 0 || v[0] != bracket {
		return nil
	}
	return bytes.TrimSpace(v[1 : len(v)-1])
}

// next takes one key or value, and returns nil at the end.
func (c *cursor) next() value {
	_, _, end, err := jsonparser.Get(*c)
	if err != nil {
		*c = nil
		return nil
	}
	taken := value((*c)[:end])
	*c = bytes.TrimLeft((*c)[end:], ",: \t\r\n")
	return taken
}
