// Package drafts keeps a folder of binding files in step with the bindings that workspaces' code calls for.
//
// The files belong to people. So it only ever adds text at the end of a file, and whatever else differs it reports. It reads
// each file as the server does, before and after, so that it writes nothing that the server would refuse.
package drafts

import "github.com/wobump/wobump/internal/ref"

// A Change is a difference between the files and the code.
type Change struct {
	Kind      Kind
	Workspace string
	Secret    ref.Secret
	Counter   ref.Counter
	// File is where the binding is written, and is empty for one that is withheld. Line is 0 for a new one.
	File string
	Line int
	// Message says what a person should do. It is empty for a new binding that needs nothing.
	Message string
}

// A Kind says how a binding differs.
type Kind string

// The kinds.
const (
	New      Kind = "new"      // The code calls for it, and it was added.
	Withheld Kind = "withheld" // The code calls for it, but it could not safely be added.
	Changed  Kind = "changed"  // The code calls for it with other resources, or in another role.
	Gone     Kind = "gone"     // The code no longer calls for it.
	Unlisted Kind = "unlisted" // Its workspace does not exist, or the token cannot see it.
)
