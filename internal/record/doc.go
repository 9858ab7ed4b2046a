// Package record has the records that wobump stores, and lookups in those that a transaction has
// loaded. It decides nothing and changes nothing.
//
// A type with JSON tags is stored as a document. It may gain a field, but no JSON name may change or
// take another meaning. So some names in Go differ from those in JSON.
package record

import "errors"

// ErrNotFound means that nothing matches what a person asked for.
var ErrNotFound = errors.New("not found")

// A StateError says why a rotation or a binding is in no state for what a person asked.
type StateError string

func (e StateError) Error() string { return string(e) }
