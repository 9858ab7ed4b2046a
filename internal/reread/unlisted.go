package reread

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// Unlisted returns the unread use that stands for an organization's workspaces while they cannot be listed, and the key under
// which it is kept. Without it, a bad token in an organization that has no binding would hide all its uses in silence.
// The failure is that of the latest listing, or nil.
func Unlisted(limits record.Limits, in ref.Qualifier, organization string, f *remote.Failure) (key string, _ []*record.Use) {
	key = in.UnlistedKey()
	isWanted := slices.ContainsFunc(limits.Workspaces, func(pattern ref.Workspace) bool { return pattern == ref.Every || pattern.Qualifier() == in })
	if f == nil || !isWanted {
		return key, nil
	}
	message := fmt.Sprintf("wobump could not list the workspaces of %s (%s), so their uses may be missing or out of date. "+
		"If this continues, check the organization's name, address and token.", organization, f.Cause)
	return key, []*record.Use{{ID: key, Workspace: ref.ResolvedWorkspace{Key: key}, Use: code.Use{Status: code.UseUnread, Message: message}}}
}
