package plan

import (
	"bytes"
	"cmp"
	"slices"
)

// An objectIndex lists an object's members in the order of their keys' raw text. It keeps only each key's position, so
// it is hardly larger than the object, however small the members are.
type objectIndex struct {
	body cursor
	keys []span
}

// A span is a range of bytes in an objectIndex's body. 32 bits are enough, since no plan is larger than MaxSize.
type span struct{ start, end uint32 }

func (v value) index() objectIndex {
	count := 0
	for range v.members {
		count++
	}
	x := objectIndex{body: v.inside('{'), keys: make([]span, count)}
	rest := x.body
	for i := range x.keys {
		start := len(x.body) - len(rest)
		x.keys[i] = span{uint32(start), uint32(start + len(rest.next()))} //nolint:gosec // See span.
		rest.next()
	}
	slices.SortFunc(x.keys, func(a, b span) int { return cmp.Or(x.compare(a, x.key(b)), cmp.Compare(a.start, b.start)) })
	return x
}

func (x objectIndex) key(s span) value { return value(x.body[s.start:s.end]) }

func (x objectIndex) compare(s span, key value) int { return bytes.Compare(x.key(s), key) }

// find returns the first value under a key.
func (x objectIndex) find(key value) value {
	i, _ := slices.BinarySearchFunc(x.keys, key, x.compare)
	x.keys = x.keys[i:]
	return x.take(key)
}

// take removes the members up to the first with a key, and returns that one's value.
func (x *objectIndex) take(key value) value {
	for len(x.keys) > 0 {
		first := x.keys[0]
		order := x.compare(first, key)
		if order > 0 {
			break
		}
		if x.keys = x.keys[1:]; order == 0 {
			rest := x.body[first.start:]
			rest.next()
			return rest.next()
		}
	}
	return nil
}

// first returns the first key, or nil if there is none.
func (x *objectIndex) first() value {
	if len(x.keys) == 0 {
		return nil
	}
	return x.key(x.keys[0])
}

// smallestKey returns the smallest of the first keys of three indexes, or nil if all are empty. It moves that key's
// index to the front, so that two long keys are not compared again for every key of the third index.
func smallestKey(of *[3]*objectIndex) value {
	for i := 1; i < len(of); i++ {
		if key, best := of[i].first(), of[0].first(); len(key) > 0 && (len(best) == 0 || bytes.Compare(key, best) < 0) {
			of[0], of[i] = of[i], of[0]
		}
	}
	return of[0].first()
}
