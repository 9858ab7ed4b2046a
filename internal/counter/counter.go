// Package counter reads and writes the integer inside a Terraform variable's value.
//
// A value may hold other people's secrets beside the counter, so no error quotes any of it, and a
// write leaves every byte but the number's as it was.
package counter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Max is the highest counter. Above it, a reader of JSON may round.
const Max = 1<<53 - 1

const (
	maxSize  = 256 << 10 // HCP Terraform's limit for a variable's value
	maxDepth = 64
)

var (
	// ErrMissing means that the map has no such key.
	ErrMissing = errors.New("the key is missing")
	// ErrNotInteger covers every other reason why a value yields no counter.
	ErrNotInteger = errors.New("the counter is not a whole number")

	errTooLarge   = notInteger("the value is larger than %d KiB", maxSize>>10)
	errTooDeep    = notInteger("the value is nested more than %d levels deep", maxDepth)
	errOutOfRange = notInteger("it must be between 0 and %d", int64(Max))
)

func notInteger(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrNotInteger, fmt.Sprintf(format, args...))
}

// A Value is a variable's value, parsed once for all the counters in it.
type Value struct {
	text string
	root node
	err  error
}

// Parse never fails. If the text is neither HCL nor JSON, reading any counter in it says so.
func Parse(text string) *Value {
	root, err := parse(text)
	return &Value{text, root, err}
}

// IsOf reports whether the value was parsed from a text. A nil value was not.
func (v *Value) IsOf(text string) bool { return v != nil && v.text == text }

// Read returns the counter that lies at key. With no key, the value is the counter.
func (v *Value) Read(key []string) (int64, error) {
	found, err := v.locate(key)
	return found.n, err
}

// An Edit sets counters in a value. Its work grows with the size of the value, however many it sets.
type Edit struct {
	value  *Value
	digits map[span]string
	size   int
}

// Edit returns one that has set no counter yet. The value itself never changes.
func (v *Value) Edit() *Edit { return &Edit{v, map[span]string{}, len(v.text)} }

// Set sets the counter at key to n. It fails wherever [Value.Read] would, so it never adds a key or overwrites
// what is not a counter. A failure leaves the edit as it was.
func (e *Edit) Set(key []string, n int64) error {
	if n < 0 || n > Max {
		return errOutOfRange
	}
	found, err := e.value.locate(key)
	if err != nil {
		return err
	}
	digits := strconv.FormatInt(n, 10)
	size := e.size + len(digits) - cmp.Or(len(e.digits[found.span]), found.end-found.start)
	if size > maxSize {
		return errTooLarge
	}
	e.digits[found.span], e.size = digits, size
	return nil
}

// Text returns the value with the new numbers.
func (e *Edit) Text() string {
	var edited strings.Builder
	var from int
	for _, s := range slices.SortedFunc(maps.Keys(e.digits), func(a, b span) int { return a.start - b.start }) {
		edited.WriteString(e.value.text[from:s.start])
		edited.WriteString(e.digits[s])
		from = s.end
	}
	return edited.String() + e.value.text[from:]
}

// A span is a range of bytes in the value.
type span struct{ start, end int }

// A number is a counter and the place of its digits.
type number struct {
	span
	n int64
}

// A node is a part of the value, in HCL or JSON. Only a map has entries, since a key cannot lead into a list.
type node struct {
	span
	isMap bool
	// entries has all the values that a map gives each key. Its keys are in the form in which Terraform compares them.
	entries map[string][]node
	// computedKey is set if some key is an expression, and so might equal any other.
	computedKey bool
}

func (n *node) add(key string, value node) {
	if n.entries == nil {
		n.entries = map[string][]node{}
	}
	key = cty.NormalizeString(key)
	n.entries[key] = append(n.entries[key], value)
}

func (v *Value) locate(key []string) (_ number, err error) {
	if v.err != nil {
		return number{}, v.err
	}
	n := v.root
	for i, name := range key {
		if n, err = n.child(name); err != nil {
			if len(key) > 1 {
				err = fmt.Errorf("%w (key %d of %d)", err, i+1, len(key))
			}
			return number{}, err
		}
	}
	return n.number(v.text)
}

func parse(value string) (node, error) {
	switch {
	case len(value) > maxSize:
		return node{}, errTooLarge
	case json.Valid([]byte(value)): // Not all JSON is HCL.
		return parseJSON(value)
	default:
		return parseHCL(value)
	}
}

func (n node) child(key string) (node, error) {
	if !n.isMap {
		return node{}, notInteger("the binding names a key of something that is not a map")
	}
	if n.computedKey {
		return node{}, notInteger("the map has a key that is an expression")
	}
	switch matches := n.entries[cty.NormalizeString(key)]; len(matches) {
	case 0:
		return node{}, fmt.Errorf("%w: the map has no key with that spelling and case", ErrMissing)
	case 1:
		return matches[0], nil
	default:
		return node{}, notInteger("the map has the key more than once")
	}
}

// wholeNumber does not check that the quotes are paired, because the parser has done that.
var wholeNumber = regexp.MustCompile(`^"?[ \t]*(\d+)(?:\.0+)?[ \t]*"?$`)

func (n node) number(value string) (number, error) {
	if n.isMap {
		return number{}, notInteger("it is a map, so the binding must name one of its keys")
	}
	match := wholeNumber.FindStringSubmatchIndex(value[n.start:n.end])
	if match == nil {
		return number{}, notInteger("it must be digits, with or without quotes")
	}
	digits := span{n.start + match[2], n.start + match[3]}
	parsed, err := strconv.ParseInt(value[digits.start:digits.end], 10, 64)
	if err != nil || parsed > Max {
		return number{}, errOutOfRange
	}
	return number{digits, parsed}, nil
}
