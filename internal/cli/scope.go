package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
)

func (r serverClient) caller(ctx context.Context) (api.Caller, error) {
	return decodeReply[api.Caller](r.GetCaller(ctx))
}

// limitedTo returns the patterns of the workspaces in which a caller has a role, or nil if it has it everywhere or nowhere.
func limitedTo(caller api.Caller, needed auth.Role) (patterns []string) {
	for _, grant := range caller.Roles {
		if role, _ := auth.ParseRole(string(grant.Role)); role.Allows(needed) {
			patterns = lists.Union(patterns, grant.Workspaces)
		}
	}
	if slices.Contains(patterns, string(ref.Every)) {
		return nil
	}
	return patterns
}

// warnOfScope keeps a result for some workspaces from being taken for that of all. It returns the token's caller.
func (c *console) warnOfScope(ctx context.Context, server serverClient) (api.Caller, error) {
	caller, err := server.caller(ctx)
	if len(caller.Workspaces) > 0 {
		c.err.warn("Your token sees only " + strings.Join(caller.Workspaces, ", ") + ", so the result leaves out all other workspaces.")
	}
	return caller, err
}

func outOfScopeText(n int, secret *string) string {
	return fmt.Sprintf("%s outside your token's workspaces may still have the old value. Ask somebody who sees every workspace to run: %s",
		plural(n, "consumer"), statusOf(secret))
}

// statusOf returns the command that shows a secret's bindings, or all bindings if secret is nil.
func statusOf(secret *string) string {
	return "wobump status" + ifSet(secret, func(secret string) string { return " --secret " + secret })
}
