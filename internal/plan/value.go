package plan

import "bytes"

// A value is a piece of a plan's text, which has been found to be valid JSON. It is empty if it is
// missing. Values are cut out of one another and never copied, since decoding a plan of many small
// parts would take a hundred times its size.
type value []byte

func (v value) isTrue() bool   { return string(v) == "true" }
func (v value) isFalse() bool  { return v.isNull() || string(v) == "false" }
func (v value) isNull() bool   { return len(v) == 0 || string(v) == "null" }
func (v value) isText() bool   { return len(v) > 0 && v[0] == '"' }
func (v value) isList() bool   { return len(v) > 0 && v[0] == '[' }
func (v value) isObject() bool { return len(v) > 0 && v[0] == '{' }

// holdsTrue reports whether a mark is set anywhere. Outside strings, only true has a t.
func (v value) holdsTrue() bool {
	for at := 0; at < len(v); at++ {
		switch v[at] {
		case '"':
			at = closingQuote(v, at)
		case 't':
			return true
		}
	}
	return false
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

// member returns the last value that an object has under a name, which needs no escapes.
func (v value) member(name string) (found value) {
	quoted := []byte(`"` + name + `"`)
	for key, member := range v.members {
		if compareText(key, quoted) == 0 {
			found = member
		}
	}
	return found
}

// A cursor is what is left of a list or an object, from the start of a key or a value.
type cursor []byte

// inside is empty unless the value opens with that bracket.
func (v value) inside(bracket byte) cursor {
	if len(v) == 0 || v[0] != bracket {
		return nil
	}
	return skipSeparators(v[1 : len(v)-1])
}

// next takes one key or value, which is missing once all have been taken.
func (c *cursor) next() value {
	text, end := *c, 0
	for depth := 0; end < len(text) && (depth > 0 || !isSeparator(text[end])); end++ {
		switch text[end] {
		case '"':
			end = closingQuote(text, end)
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
	}
	*c = skipSeparators(text[end:])
	return value(text[:end])
}

func closingQuote(text []byte, opening int) int {
	at := opening + 1
	for ; text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at
}

func isSeparator(b byte) bool { return b <= ' ' || b == ',' || b == ':' }

func skipSeparators(text []byte) cursor {
	for len(text) > 0 && isSeparator(text[0]) {
		text = text[1:]
	}
	return text
}

func same(a, b value) bool { return bytes.Equal(a, b) || a.isNull() && b.isNull() }
