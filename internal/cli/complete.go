package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/api"
)

// completionTimeout is as long as a person will wait after the tab key.
const completionTimeout = 3 * time.Second

func (c *console) secretFlag(cmd *cobra.Command, usage string) {
	cmd.Flags().String("secret", "", usage)
	registerCompletion(cmd, "secret", c.completeFromServer(boundSecrets))
}

func (c *console) workspaceFlag(cmd *cobra.Command, usage string) {
	cmd.Flags().String("workspace", "", usage)
	registerCompletion(cmd, "workspace", c.completeFromServer(boundWorkspaces))
}

// A suggester asks the server for the completions of what has been typed so far.
type suggester func(ctx context.Context, server serverClient, typed string) ([]cobra.Completion, error)

// completeFromServer suggests nothing if the server cannot be asked. The command itself will say why.
func (c *console) completeFromServer(suggest suggester) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
		defer cancel()
		var found []cobra.Completion
		if server, err := c.connect(cmd); err == nil {
			found, _ = suggest(ctx, server, typed)
		}
		found = slices.DeleteFunc(found, func(word string) bool { return !strings.HasPrefix(word, typed) })
		slices.Sort(found)
		return slices.Compact(found), cobra.ShellCompDirectiveNoFileComp
	}
}

func describedCompletion(word, description string) cobra.Completion {
	return cobra.CompletionWithDesc(escapeControls(word), escapeControls(description))
}

var (
	boundSecrets    = suggestFromBindings(func(b api.Binding) string { return b.Secret })
	boundWorkspaces = suggestFromBindings(func(b api.Binding) string { return b.Workspace })
)

func suggestFromBindings(word func(api.Binding) string) suggester {
	return suggestFromPage(word, func(ctx context.Context, server serverClient, search *string) ([]api.Binding, bool, error) {
		page, err := decodeReply[api.BindingPage](server.ListBindings(ctx, &api.ListBindingsParams{Search: search, Limit: new(maxPage)}))
		return page.Bindings, page.NextCursor != nil, err
	})
}

var (
	usedSecrets    = suggestFromUses(func(u api.Use) string { return u.Secret })
	readWorkspaces = suggestFromUses(func(u api.Use) string { return u.Workspace })
)

func suggestFromUses(word func(api.Use) string) suggester {
	return suggestFromPage(word, func(ctx context.Context, server serverClient, search *string) ([]api.Use, bool, error) {
		page, err := decodeReply[api.UsePage](server.ListUses(ctx, &api.ListUsesParams{Search: search, Limit: new(maxPage)}))
		return page.Uses, page.NextCursor != nil, err
	})
}

// suggestFromPage reads one page, since nobody chooses among more. The next letters narrow the search.
func suggestFromPage[T any](word func(T) string, list func(ctx context.Context, server serverClient, search *string) (_ []T, more bool, _ error)) suggester {
	return func(ctx context.Context, server serverClient, typed string) (words []cobra.Completion, err error) {
		var search *string
		if typed != "" {
			search = &typed
		}
		items, more, err := list(ctx, server, search)
		for _, item := range items {
			if word(item) != "" {
				words = append(words, escapeControls(word(item)))
			}
		}
		if more {
			// Otherwise the shell would fill in what only this page's words have in common.
			words = append(words, typed, typed+"...")
		}
		return words, err
	}
}

// rotationsIn suggests the newest rotations in some states.
func rotationsIn(states ...api.State) suggester {
	return func(ctx context.Context, server serverClient, _ string) (ids []cobra.Completion, err error) {
		page, err := decodeReply[api.RotationPage](server.ListRotations(ctx, &api.ListRotationsParams{State: states, Limit: new(maxPage)}))
		for _, r := range page.Rotations {
			ids = append(ids, describedCompletion(r.ID, r.Secret+" in "+workspaceOfRotation(r)+", "+withReason(r.State, r.Reason)))
		}
		return ids, err
	}
}

func freezesInForce(ctx context.Context, server serverClient, _ string) (ids []cobra.Completion, err error) {
	freezes, err := server.freezes(ctx)
	for _, f := range freezes {
		ids = append(ids, describedCompletion(f.ID, f.Workspace+": "+f.Reason))
	}
	return ids, err
}
