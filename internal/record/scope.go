package record

import (
	"strings"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
)

// A ScopeError says that a person may not do something in a workspace, and what to do instead.
type ScopeError string

func (e ScopeError) Error() string { return string(e) }

// A Reach says which of a secret's consumers take over what a person has asked of its renewal. The zero value is none.
type Reach struct {
	// WholeSecret is all of them.
	WholeSecret bool `json:"whole_secret,omitempty"`
	// Within has the patterns of a person who is limited to some workspaces, with spaces between. A release that does not
	// know this field takes it for none.
	Within string `json:"within,omitempty"`
}

// ReachOf returns the reach of a person who has named a secret alone.
func ReachOf(scope ref.Scope) Reach {
	if scope.Unlimited() {
		return Reach{WholeSecret: true}
	}
	var patterns []string
	for _, pattern := range scope {
		patterns = append(patterns, string(pattern))
	}
	return Reach{Within: strings.Join(patterns, " ")}
}

// Reaches reports whether a consumer in a workspace takes the request over.
func (r Reach) Reaches(w ref.ResolvedWorkspace) bool {
	for pattern := range strings.FieldsSeq(r.Within) {
		if ref.Workspace(pattern).Covers(w) {
			return true
		}
	}
	return r.WholeSecret
}

// MessageWithin returns a message as those may read it who are limited to a scope. Only that of awaiting_consumer names
// other workspaces than its own.
func MessageWithin(scope ref.Scope, code reason.Code, message string) string {
	if scope.Unlimited() || code != reason.AwaitingConsumer || message == "" {
		return message
	}
	return "The renewal waits, because a new password would lock out a consumer that is frozen, broken or behind. It starts by itself when every consumer is ready. " +
		"If wobump status and wobump freeze --list show no such consumer, ask somebody who sees every workspace."
}
