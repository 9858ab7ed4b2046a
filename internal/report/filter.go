package report

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
)

// A Filter picks the secrets of a report. It never picks among a secret's consumers, since each must have got it.
// An empty list picks all.
type Filter struct {
	// Secrets are lower-case names, in which * stands for any text within the vault's name or the secret's.
	Secrets []string `json:"secrets,omitempty"`
	// Workspaces pick the secrets that are bound or used in them.
	Workspaces []ref.Workspace `json:"workspaces,omitempty"`
}

// A selection is what a filter has picked.
type selection struct {
	secrets map[string]*takers
	// otherUses are the uses whose secret is not known, or was not picked because they are ignored.
	otherUses       []api.Use
	unreadElsewhere int
}

// takers are the bindings of one secret, and its uses that none covers.
type takers struct {
	bindings []*api.Binding
	uses     []api.Use
}

// A place is a secret in a workspace that binds or uses it. In unread code the secret is empty.
type place struct {
	secret    string
	workspace ref.ResolvedWorkspace
}

func placeOf(u api.Use) place {
	w := ref.Shown(u.Workspace, "", u.WorkspaceID)
	// A * stands for the workspaces of an organization that could not be listed, whose names are not known.
	if strings.HasSuffix(w.Name, "*") {
		w.Name = ""
	}
	return place{u.Secret, w}
}

// placesOf leaves out the ignored uses, which do not make a secret one to judge.
func placesOf(bindings []api.Binding, uses []api.Use) (places []place) {
	for _, b := range bindings {
		places = append(places, place{b.Secret, ref.Shown(b.Workspace, b.WorkspaceName, b.WorkspaceID)})
	}
	for _, u := range uses {
		if u.Status != api.UseStatusIgnored {
			places = append(places, placeOf(u))
		}
	}
	return places
}

// parsed returns the filter with its workspaces as the server reads them.
func (f Filter) parsed(organizations ref.Organizations) (Filter, error) {
	parsed := Filter{Secrets: f.Secrets}
	for _, written := range f.Workspaces {
		pattern, err := organizations.ParsePattern(string(written))
		if err != nil {
			return parsed, fmt.Errorf("the workspace %q: %w", written, err)
		}
		parsed.Workspaces = append(parsed.Workspaces, pattern)
	}
	return parsed, nil
}

// inFull names the organization of each bare pattern if there are several, so that no reader takes the pattern to cover them all.
func (f Filter) inFull(organizations ref.Organizations) Filter {
	full := Filter{Secrets: f.Secrets, Workspaces: slices.Clone(f.Workspaces)}
	for i, written := range full.Workspaces {
		if len(organizations) > 1 && written != ref.Every && ref.OrganizationIn(string(written)) == "" {
			full.Workspaces[i] = ref.Workspace(organizations[0]) + "/" + written
		}
	}
	return full
}

func (f Filter) pick(organizations ref.Organizations, bindings []api.Binding, uses []api.Use) (selection, error) {
	f, err := f.parsed(organizations)
	if err != nil {
		return selection{}, err
	}
	places := lists.Keep(placesOf(bindings, uses), f.picks)
	if err := f.requireMatches(organizations, places); err != nil {
		return selection{}, err
	}
	s := selection{secrets: map[string]*takers{}}
	for _, p := range places {
		if p.secret != "" {
			s.secrets[p.secret] = &takers{}
		}
	}
	for i, b := range bindings {
		if t := s.secrets[b.Secret]; t != nil {
			t.bindings = append(t.bindings, &bindings[i])
		}
	}
	for _, u := range uses {
		switch t := s.secrets[u.Secret]; {
		case t != nil:
			t.uses = append(t.uses, u)
		case f.picks(placeOf(u)):
			s.otherUses = append(s.otherUses, u)
		case u.Status == api.UseStatusUnread:
			s.unreadElsewhere++
		}
	}
	return s, nil
}

// picks takes a secret or a workspace whose name is not known to match, since it may.
func (f Filter) picks(p place) bool {
	return (len(f.Secrets) == 0 || p.secret == "" || slices.ContainsFunc(f.Secrets, p.isOf)) &&
		(len(f.Workspaces) == 0 || p.workspace.Name == "" || slices.ContainsFunc(f.Workspaces, p.isIn))
}

func (p place) isOf(pattern string) bool {
	matches, _ := path.Match(pattern, p.secret) // A malformed pattern matches nothing, which is refused.
	return matches
}

func (p place) isIn(pattern ref.Workspace) bool { return pattern.Covers(p.workspace) }

// requireMatches fails if any one pattern has picked nothing, so that a typo cannot leave secrets out of a report that passes.
func (f Filter) requireMatches(organizations ref.Organizations, picked []place) error {
	const remedy = "; check the spelling against this list: wobump status --all"
	var faults []error
	for _, pattern := range f.Secrets {
		if !slices.ContainsFunc(picked, func(p place) bool { return p.isOf(pattern) }) {
			faults = append(faults, fmt.Errorf("the report would be empty for --secret %q"+remedy, pattern))
		}
	}
	for _, pattern := range f.Workspaces {
		if !slices.ContainsFunc(picked, func(p place) bool { return p.isIn(pattern) }) {
			faults = append(faults, fmt.Errorf("the report would be empty for --workspace %q"+remedy, organizations.Spell(pattern)))
		}
	}
	if len(faults) == 0 && len(picked) == 0 {
		return errors.New("your token sees no secret that is bound or used, so there is nothing to report; check --server and the token's workspaces")
	}
	return errors.Join(faults...)
}
