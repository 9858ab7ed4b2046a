package ref

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/phrase"
)

var (
	// workspacePath matches the URL of any of a workspace's pages.
	workspacePath = regexp.MustCompile(`^/app/([^/]+)/workspaces/([^/]+)`)
	// workspaceName also keeps a name from adding anything to a URL's path.
	workspaceName    = regexp.MustCompile(`^[A-Za-z0-9_-]{1,90}$`)
	workspacePattern = regexp.MustCompile(`^[A-Za-z0-9_*-]{1,90}$`)
)

// A Qualifier is the lower-case name of a further organization, and is empty for a server's first. So the
// references that a server has stored stay what they are when it is given more organizations.
type Qualifier string

// Qualify returns the reference to one of the organization's workspaces, given its name, its id or a pattern.
func (q Qualifier) Qualify(bare string) Workspace {
	if q == "" {
		return Workspace(bare)
	}
	return Workspace(string(q) + "/" + bare)
}

// Organizations are the names of those that a server serves. A bare name means the first. If there are none, or
// the first is empty, then any organization that is not listed counts as the first.
type Organizations []string

// Qualifier returns that of an organization, and whether it is one of them.
func (o Organizations) Qualifier(name string) (_ Qualifier, served bool) {
	switch i := slices.IndexFunc(o, func(known string) bool { return strings.EqualFold(known, name) }); {
	case i > 0:
		return Qualifier(strings.ToLower(name)), true
	case i == 0:
		return "", true
	}
	return "", len(o) == 0 || o[0] == ""
}

// ParseWorkspace reads "name", "organization/name", a ws- id, "organization/id" or a workspace's URL.
func (o Organizations) ParseWorkspace(text string) (Workspace, error) {
	return o.parse(text, workspaceName)
}

// ParsePattern is [Organizations.ParseWorkspace] for a name in which * stands for any text. * alone is every
// workspace of every organization.
func (o Organizations) ParsePattern(text string) (Workspace, error) {
	pattern, err := o.parse(text, workspacePattern)
	if pattern == Every && OrganizationIn(text) != "" {
		return everyInFirst, nil
	}
	return pattern, err
}

// Spell returns a reference as people write it. Only the pattern for all of the first organization is stored otherwise.
func (o Organizations) Spell(w Workspace) string {
	if w == everyInFirst && len(o) > 0 {
		return o[0] + "/*"
	}
	return string(w)
}

func (o Organizations) parse(text string, form *regexp.Regexp) (Workspace, error) {
	owner, name, qualified, err := splitWorkspace(text)
	q, served := o.Qualifier(owner)
	switch {
	case err != nil:
		return "", err
	case !form.MatchString(name):
		return "", errors.New("it is not a workspace; write its name (up to 90 letters, digits, - and _), organization/name, its ws- id or its https URL")
	case !qualified:
		return Workspace(name), nil
	case served:
		return q.Qualify(name), nil
	case len(o) == 1:
		return "", errors.New("it is not in the organization " + phrase.Quote(o[0]) + ", the only one that this server serves")
	}
	return "", errors.New("it is in none of the organizations that this server serves: " + phrase.List(o, len(o)))
}

// OrganizationIn returns that of a workspace which is written as organization/name, or as its URL.
func OrganizationIn(workspace string) string {
	owner, _, _, _ := splitWorkspace(workspace)
	return owner
}

func splitWorkspace(text string) (owner, name string, qualified bool, err error) {
	text = strings.TrimSpace(text)
	if u, err := url.Parse(text); err == nil && u.Scheme == "https" {
		match := workspacePath.FindStringSubmatch(u.Path)
		if match == nil {
			return "", "", false, errors.New("the URL is not a workspace's; it should look like https://HOST/app/ORGANIZATION/workspaces/NAME")
		}
		text = match[1] + "/" + match[2]
	}
	if owner, name, qualified = strings.Cut(text, "/"); !qualified {
		return "", text, false, nil
	}
	return strings.TrimSpace(owner), strings.TrimSpace(name), true, nil
}

// UnlistedKey returns the key that stands for the organization's workspaces while they cannot be listed. No workspace has it.
func (q Qualifier) UnlistedKey() string { return string(q.Qualify("*")) }
