package discover_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// selected plays HCP Terraform's part too. Each workspace's name has its project's id and its tags.
func selected(s discover.Selection, names ...string) string {
	var all []*remote.Workspace
	for _, name := range names {
		all = append(all, &remote.Workspace{ID: "ws-" + name, Name: name})
	}
	filters, err := s.Filters([]remote.Project{{ID: "pay", Name: "Payments"}, {ID: "shop", Name: "The Shop"}, {ID: "none", Name: "Empty"}})
	if err != nil {
		return err.Error()
	}
	var filtered [][]*remote.Workspace
	for _, f := range filters {
		filtered = append(filtered, lists.Keep(all, func(w *remote.Workspace) bool { return slices.Contains(strings.Split(w.Name, "-"), f.ProjectID+f.Tag) }))
	}
	picked, err := s.Select(all, filtered)
	if err != nil {
		return err.Error()
	}
	names = nil
	for _, w := range picked {
		names = append(names, w.Name)
	}
	return strings.Join(names, " ")
}

func TestSelect(t *testing.T) {
	type selection = discover.Selection
	const nothing = " that the token can see; correct the flag, or give the token's team access"
	for _, tt := range []struct {
		selection
		want string
	}{
		{selection{}, "pay-prod-eu pay-dev shop-prod ops"},
		{selection{Workspaces: []ref.Workspace{"OPS", "pay-*", "*-dev"}}, "pay-prod-eu pay-dev ops"},
		{selection{Projects: []string{"the shop", "pay"}}, "pay-prod-eu pay-dev shop-prod"},
		{selection{Tags: []string{"prod", "eu"}}, "pay-prod-eu"},
		{selection{Workspaces: []ref.Workspace{"*p*"}, Projects: []string{"The Shop"}, Tags: []string{"prod"}}, "shop-prod"},
		{selection{Workspaces: []ref.Workspace{"ops", "typo*"}}, "--workspace 'typo*' matches no workspace" + nothing},
		{selection{Projects: []string{"Payments", "Typo"}}, "--project Typo matches no project" + nothing},
		{selection{Projects: []string{"Payments", "Empty"}}, "--project Empty matches no workspace" + nothing},
		{selection{Tags: []string{"prod", "a=b"}}, "--tag a=b matches no workspace" + nothing},
		{selection{Workspaces: []ref.Workspace{"ops"}, Projects: []string{"The Shop"}, Tags: []string{"dev"}}, "no workspace matches all of --workspace ops --project 'The Shop' --tag dev; remove some of these flags"},
	} {
		equal(t, selected(tt.selection, "pay-prod-eu", "pay-dev", "shop-prod", "ops"), tt.want)
	}
	equal(t, selected(selection{}), "the token cannot see any workspace in the organization; give its team access to the workspaces")
}
