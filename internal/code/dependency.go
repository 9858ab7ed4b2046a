package code

import (
	"iter"

	"github.com/wobump/wobump/internal/plan"
)

// docs/reference/code.md states these limits, so change it with them.
const (
	// maxDependencies is how many are kept for one resource or binding.
	maxDependencies = 50
	// dependencyBytes is the room for those of one workspace. A binding's are loaded in each of the workspace's transactions.
	dependencyBytes = 128 << 10
)

// FewDependencies returns as many of the first dependencies as fit, if so many resources or bindings share the room.
func FewDependencies(all iter.Seq[plan.Pattern], sharers int) (kept []plan.Pattern) {
	room := dependencyBytes / sharers
	for p := range all {
		if room -= len(p); room < 0 || len(kept) == maxDependencies {
			break
		}
		kept = append(kept, p)
	}
	return kept
}
