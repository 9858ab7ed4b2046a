package code

import "github.com/wobump/wobump/internal/ref"

// A Reading is what one workspace's code shows, whatever its bindings are. It is stored, and holds only names,
// addresses, files and lines.
type Reading struct {
	// Unread says why the code could not be read at all, as a sentence. Nothing else is set then.
	Unread string `json:"unread,omitempty"`
	// Counters feed a version attribute unchanged, and their numbers decide nothing else that the reading shows.
	Counters []ref.Counter `json:"counters,omitempty"`
	// Modules are those that came from the registry.
	Modules []Module `json:"modules,omitempty"`
}
