package plan

import (
	"bytes"
	"cmp"
	"slices"
)

// An index has an object's members in the order of their keys, as those are spelt. It takes about as
// much memory as the smallest members do.
type index struct {
	body cursor
	keys []span
}

// A span is a range in an index's body, which is smaller than MaxSize.
type span struct{ start, end uint32 }

func (v value) index() index {
	count := 0
	for range v.members {
		count++
	}
	x := index{body: v.inside('{'), keys: make([]span, count)}
	rest := x.body
	for i := range x.keys {
		start := len(x.body) - len(rest)
		x.keys[i] = span{uint32(start), uint32(start + len(rest.next()))} //nolint:gosec // See span.
		rest.next()
	}
	slices.SortFunc(x.keys, func(a, b span) int { return cmp.Or(x.compare(a, x.key(b)), cmp.Compare(a.start, b.start)) })
	return x
}

func (x index) key(s span) value { return value(x.body[s.start:s.end]) }

func (x index) compare(s span, key value) int { return bytes.Compare(x.key(s), key) }

// find returns the first value under a key.
func (x index) find(key value) value {
	i, _ := slices.BinarySearchFunc(x.keys, key, x.compare)
	x.keys = x.keys[i:]
	return x.take(key)
}

// take removes the members up to the first with a key, and returns that one's value.
func (x *index) take(key value) value {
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

// first returns the first key, which is missing if there is none.
func (x *index) first() value {
	if len(x.keys) == 0 {
		return nil
	}
	return x.key(x.keys[0])
}

// firstKey returns the key that comes first in three indexes, and is missing if all are empty. Its
// index moves to the front, so that two long keys are not compared anew for each key of the third.
func firstKey(of *[3]*index) value {
	for i := 1; i < len(of); i++ {
		if key, best := of[i].first(), of[0].first(); len(key) > 0 && (len(best) == 0 || bytes.Compare(key, best) < 0) {
			of[0], of[i] = of[i], of[0]
		}
	}
	return of[0].first()
}
