package record

import (
	"maps"
	"slices"

	"github.com/wobump/wobump/internal/ref"
)

// indexes keep the work for one binding from growing with the number of the others. Each is built when it is first
// needed, and goes only by what never changes in a row: its binding, secret and counter.
type indexes struct {
	bindings           []*Binding
	bindingsByCounter  index[*Binding]
	bindingsBySecret   index[*Binding]
	rotationsByBinding index[*Rotation]
	rotationsByCounter index[*Rotation]
	members            index[string]
}

// An index groups the items of a list by a key.
type index[T any] struct {
	indexed []T
	groups  map[string][]T
}

// find returns the items that have a key, in their order. The caller must not change the result. The index takes in
// what has been appended to the list since, and starts again if it is another list.
func (x *index[T]) find(list []T, key string, keyOf func(T) string) []T {
	if len(list) == 0 {
		return nil
	}
	if len(x.indexed) == 0 || len(list) < len(x.indexed) || &list[0] != &x.indexed[0] {
		x.indexed, x.groups = nil, make(map[string][]T, len(list))
	}
	for _, item := range list[len(x.indexed):] {
		k := keyOf(item)
		x.groups[k] = append(x.groups[k], item)
	}
	x.indexed = list
	return x.groups[key]
}

func (rows *Rows) allBindings() []*Binding {
	if len(rows.indexes.bindings) != len(rows.Bindings) {
		rows.indexes.bindings = slices.Collect(maps.Values(rows.Bindings))
	}
	return rows.indexes.bindings
}

func (rows *Rows) bindingsOn(c ref.Counter) []*Binding {
	return rows.indexes.bindingsByCounter.find(rows.allBindings(), c.String(), func(b *Binding) string { return b.Settings.Counter.String() })
}

func (rows *Rows) bindingsOf(secret ref.Secret) []*Binding {
	return rows.indexes.bindingsBySecret.find(rows.allBindings(), string(secret), func(b *Binding) string { return string(b.Settings.Secret) })
}

func (rows *Rows) rotationsOf(bindingID string) []*Rotation {
	return rows.indexes.rotationsByBinding.find(rows.Rotations, bindingID, func(r *Rotation) string { return r.BindingID })
}

func (rows *Rows) rotationsOn(c ref.Counter) []*Rotation {
	return rows.indexes.rotationsByCounter.find(rows.Rotations, c.String(), func(r *Rotation) string { return r.Settings.Counter.String() })
}

func (rows *Rows) isListed(members []string, id string) bool {
	return len(rows.indexes.members.find(members, id, func(member string) string { return member })) > 0
}
