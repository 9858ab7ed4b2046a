package plan

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// endOfText stands for a string's closing quote, and sorts before every character.
const endOfText = -1

// text returns what a JSON string says, and "" for any other value.
func (v value) text() string {
	if bytes.IndexByte(v, '\\') < 0 || !v.isText() {
		return string(v.word())
	}
	var text strings.Builder
	text.Grow(len(v) - 2)
	for r, rest := nextRune(v[1:]); r != endOfText; r, rest = nextRune(rest) {
		text.WriteRune(r)
	}
	return text.String()
}

// says reports whether the value is a string other than "".
func (v value) says() bool { return v.isText() && len(v) > len(`""`) }

// word is [value.text] for comparing with a keyword. It makes no copy, unless the string has escapes.
func (v value) word() []byte {
	switch {
	case !v.isText():
		return nil
	case bytes.IndexByte(v, '\\') < 0:
		return v[1 : len(v)-1]
	}
	return []byte(v.text())
}

// compareText orders the JSON strings with which a and b begin, however they are escaped.
func compareText(a, b []byte) int {
	for a, b = a[1:], b[1:]; ; {
		for a[0] == b[0] && a[0] < utf8.RuneSelf && a[0] != '"' && a[0] != '\\' {
			a, b = a[1:], b[1:]
		}
		var ra, rb rune
		ra, a = nextRune(a)
		rb, b = nextRune(b)
		if ra != rb || ra == endOfText {
			return cmp.Compare(ra, rb)
		}
	}
}

// nextRune takes one character from inside a JSON string.
func nextRune(text []byte) (r rune, rest []byte) {
	switch {
	case text[0] == '"':
		return endOfText, nil
	case text[0] != '\\':
		r, size := utf8.DecodeRune(text)
		return r, text[size:]
	case text[1] != 'u':
		return rune("\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, text[1])]), text[2:]
	}
	r, rest = codeUnit(text)
	if !utf16.IsSurrogate(r) {
		return r, rest
	}
	if bytes.HasPrefix(rest, []byte(`\u`)) {
		low, after := codeUnit(rest)
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, after
		}
	}
	return utf8.RuneError, rest
}

// codeUnit takes one \uXXXX.
func codeUnit(text []byte) (r rune, rest []byte) {
	var unit [2]byte
	_, _ = hex.Decode(unit[:], text[2:6]) // Valid JSON has four digits here.
	return rune(unit[0])<<8 | rune(unit[1]), text[6:]
}
