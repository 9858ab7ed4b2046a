package plan

import (
	"cmp"
	"slices"
)

// An index has an object's members in the order of their keys. It takes four bytes for each,
// which is less than their text does.
type index struct {
	body   cursor
	starts []uint32
}

func (v value) index() index {
	count := 0
	for range v.members {
		count++
	}
	x := index{body: v.inside('{'), starts: make([]uint32, count)}
	rest := x.body
	for i := range x.starts {
		x.starts[i] = uint32(len(x.body) - len(rest)) //nolint:gosec // It is below MaxSize.
		rest.next()
		rest.next()
	}
	slices.SortFunc(x.starts, func(a, b uint32) int { return cmp.Or(compareText(x.body[a:], x.body[b:]), cmp.Compare(a, b)) })
	return x
}

// find returns the first value under a key.
func (x index) find(key value) value {
	if !key.isText() {
		return nil
	}
	i, _ := slices.BinarySearchFunc(x.starts, key, func(start uint32, key value) int { return compareText(x.body[start:], key) })
	x.starts = x.starts[i:]
	return x.take(key)
}

// take removes the members up to the first with a key, and returns that one's value.
func (x *index) take(key value) value {
	for len(x.starts) > 0 {
		rest := x.first()
		order := compareText(rest, key)
		if order > 0 {
			break
		}
		if x.starts = x.starts[1:]; order == 0 {
			rest.next()
			return rest.next()
		}
	}
	return nil
}

// first starts at the first key, and is empty if there is none.
func (x *index) first() cursor {
	if len(x.starts) == 0 {
		return nil
	}
	return x.body[x.starts[0]:]
}

// firstKey returns the key that comes first in three indexes, and is missing if all are empty. Its
// index moves to the front, so that two long keys are not compared anew for each key of the third.
func firstKey(of *[3]*index) value {
	for i := 1; i < len(of); i++ {
		if key, best := of[i].first(), of[0].first(); len(key) > 0 && (len(best) == 0 || compareText(key, best) < 0) {
			of[0], of[i] = of[i], of[0]
		}
	}
	best := of[0].first()
	return best.next()
}
