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

// suggestFromBindings reads one page, since nobody chooses among more. The next letters narrow the search.
func suggestFromBindings(word func(api.Binding) string) suggester {
	return func(ctx context.Context, server serverClient, typed string) (words []cobra.Completion, err error) {
		params := api.ListBindingsParams{Limit: new(maxPage)}
		if typed != "" {
			params.Search = &typed
		}
		page, err := decodeReply[api.BindingPage](server.ListBindings(ctx, &params))
		for _, b := range page.Bindings {
			words = append(words, escapeControls(word(b)))
		}
		if page.NextCursor != nil {
			// Otherwise the shell would fill in what only this page's words have in common.
			words = append(words, typed, typed+"...")
		}
		return words, err
	}
}

var (
	usedSecrets    = suggestFromUses(boundSecrets, func(u api.Use) string { return u.Secret })
	readWorkspaces = suggestFromUses(boundWorkspaces, func(u api.Use) string { return u.Workspace })
)

// suggestFromUses takes the names of the bound uses, which are nearly all, from the bindings, since those can be searched.
func suggestFromUses(bound suggester, word func(api.Use) string) suggester {
	return func(ctx context.Context, server serverClient, typed string) ([]cobra.Completion, error) {
		words, err := bound(ctx, server, typed)
		if err != nil {
			return nil, err
		}
		uses, err := server.uses(ctx, api.ListUsesParams{Status: []api.UseStatus{
			api.UseStatusUnbound, api.UseStatusNoCounter, api.UseStatusInState, api.UseStatusIgnored, api.UseStatusUnread,
		}})
		for _, u := range uses {
			if word(u) != "" {
				words = append(words, escapeControls(word(u)))
			}
		}
		return words, err
	}
}

// rotationsIn suggests the newest rotations in some states.
func rotationsIn(states ...api.State) suggester {
	return func(ctx context.Context, server serverClient, _ string) (ids []cobra.Completion, err error) {
		page, err := decodeReply[api.RotationPage](server.ListRotations(ctx, &api.ListRotationsParams{State: states, Limit: new(maxPage)}))
		for _, r := range page.Rotations {
			ids = append(ids, describedCompletion(r.ID, r.Secret+" in "+r.Workspace+", "+withReason(r.State, r.Reason)))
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
