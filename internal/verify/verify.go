// Package verify answers what a workspace's code means for its bindings, and which uses of a secret they cover.
package verify

import (
	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
)

// Bindings returns a verdict for each of a workspace's bindings, in their order.
func Bindings(r *code.Reading, bindings []binding.Settings) []code.Verdict {
	verdicts := make([]code.Verdict, len(bindings))
	for i := range verdicts {
		verdicts[i] = code.Verdict{Result: code.Unread, Message: r.Unread}
	}
	return verdicts
}

// Uses returns a workspace's uses in a fixed order, each with its status under the workspace's bindings.
func Uses(r *code.Reading, w ref.ResolvedWorkspace, bindings []binding.Settings, ignores []code.Ignore) []code.Use {
	return []code.Use{{Status: code.UseUnread, Message: r.Unread}}
}
