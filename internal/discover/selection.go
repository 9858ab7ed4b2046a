package discover

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// A Selection narrows the workspaces to those that match one of Workspaces, are in one of Projects, and have all of Tags.
type Selection struct {
	Workspaces []ref.Workspace `json:"workspaces,omitempty"`
	Projects   []string        `json:"projects,omitempty"`
	Tags       []string        `json:"tags,omitempty"`
}

// String returns the selection as flags. It is empty for the whole organization.
func (s Selection) String() string {
	var words []string
	for _, pattern := range s.Workspaces {
		words = append(words, "--workspace", quoted(string(pattern)))
	}
	for _, project := range s.Projects {
		words = append(words, "--project", quoted(project))
	}
	for _, tag := range s.Tags {
		words = append(words, "--tag", quoted(tag))
	}
	return strings.Join(words, " ")
}

// Filters returns one for each of the projects, and then one for each of the tags. known are the organization's projects.
func (s Selection) Filters(known []remote.Project) (filters []remote.Filter, _ error) {
	for _, name := range s.Projects {
		i := slices.IndexFunc(known, func(p remote.Project) bool { return p.ID == name || strings.EqualFold(p.Name, name) })
		if i < 0 {
			return nil, fmt.Errorf("--project %s matches no project that the token can see; correct the flag, or give the token's team access", quoted(name))
		}
		filters = append(filters, remote.Filter{ProjectID: known[i].ID})
	}
	for _, tag := range s.Tags {
		filters = append(filters, remote.Filter{Tag: tag})
	}
	return filters, nil
}

// Select picks from all the workspaces. filtered has those that pass each of [Selection.Filters].
//
// An entry that matches nothing is an error, because a report that a typo has left empty would look like good news.
func (s Selection) Select(all []*remote.Workspace, filtered [][]*remote.Workspace) ([]*remote.Workspace, error) {
	if len(all) == 0 {
		return nil, errors.New("the token cannot see any workspace in the organization; give its team access to the workspaces")
	}
	var matched [][]*remote.Workspace
	for _, pattern := range s.Workspaces {
		matches := lists.Keep(all, func(w *remote.Workspace) bool { return pattern.Covers(w.Resolved()) })
		if matched = append(matched, matches); len(matches) == 0 {
			return nil, matchesNothing("--workspace", string(pattern))
		}
	}
	inProjects, tagged := filtered[:len(s.Projects)], filtered[len(s.Projects):]
	if i := slices.IndexFunc(inProjects, isEmpty); i >= 0 {
		return nil, matchesNothing("--project", s.Projects[i])
	}
	if i := slices.IndexFunc(tagged, isEmpty); i >= 0 {
		return nil, matchesNothing("--tag", s.Tags[i])
	}

	selected := within(within(all, matched...), inProjects...)
	for _, withTag := range tagged {
		selected = within(selected, withTag)
	}
	if len(selected) == 0 {
		return nil, fmt.Errorf("no workspace matches all of %s; remove some of these flags", s)
	}
	return selected, nil
}

func isEmpty(workspaces []*remote.Workspace) bool { return len(workspaces) == 0 }

func matchesNothing(flag, value string) error {
	return fmt.Errorf("%s %s matches no workspace that the token can see; correct the flag, or give the token's team access", flag, quoted(value))
}

// within keeps the workspaces that are in one of the groups, or all of them if there is no group.
func within(workspaces []*remote.Workspace, groups ...[]*remote.Workspace) []*remote.Workspace {
	ids := map[string]bool{}
	for _, w := range slices.Concat(groups...) {
		ids[w.ID] = true
	}
	return lists.Keep(workspaces, func(w *remote.Workspace) bool { return len(groups) == 0 || ids[w.ID] })
}
