package plan

import "fmt"

// MaxSize is the size of the largest plan that is read, in bytes.
const MaxSize = 64 << 20

// A plan that exceeds one of these limits is unreadable, because skipping a part of it could hide a change.
const (
	// maxEntries bounds what is kept of a plan: one entry for each resource and version attribute
	// that changes, each invoked action and deferred change, and each part of those resources' schemas
	// that matters. Terraform spends some 300 bytes on a resource, so MaxSize holds about as many.
	maxEntries = 200_000
	// maxAddress bounds a resource's address, and the names of its type, provider and actions.
	maxAddress = 64 << 10
)

var (
	errTooMany = fmt.Errorf("%w (it has more than %d changes)", ErrNotUnderstood, maxEntries)
	errTooLong = fmt.Errorf("%w (it has an address longer than %d KiB)", ErrNotUnderstood, maxAddress>>10)
)

// A plan that exceeds one of these limits is still judged, but its changes are described in less detail.
const (
	// maxDepth is the deepest nesting inside a resource that is compared. A change below it shows as
	// a difference at that depth.
	maxDepth = 32
	// maxNamed is how many differences of a plan are listed by path. After that, only the first of each resource is.
	maxNamed = 1000
	// maxShown is how many bytes of a path are shown.
	maxShown = 200
	// maxModules is how many levels of modules, from the outermost, a pattern is tried against.
	maxModules = 32
)
