package ref

import (
	"errors"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
)

var (
	workspaceID = regexp.MustCompile(`^ws-[A-Za-z0-9]{16}$`)
	// workspacePath matches the URL of any of a workspace's pages.
	workspacePath = regexp.MustCompile(`^/app/([^/]+)/workspaces/([^/]+)`)
	// workspaceName also keeps a name from adding anything to a URL's path.
	workspaceName    = regexp.MustCompile(`^[A-Za-z0-9_-]{1,90}$`)
	workspacePattern = regexp.MustCompile(`^[A-Za-z0-9_*-]{1,90}$`)
)

// A Workspace is a workspace's name, without its organization, or its ws- id.
type Workspace string

// ParseWorkspace reads "name", "organization/name", a ws- id or a workspace's URL. One server serves
// one organization, so any other than the given one is an error, unless that is empty.
func ParseWorkspace(text, organization string) (Workspace, error) {
	return parseWorkspace(text, organization, workspaceName)
}

// ParseWorkspacePattern is [ParseWorkspace] for a name in which * stands for any text.
func ParseWorkspacePattern(text, organization string) (Workspace, error) {
	return parseWorkspace(text, organization, workspacePattern)
}

// OrganizationIn returns that of a workspace which is written as organization/name, or as its URL.
func OrganizationIn(workspace string) string {
	owner, _, _ := splitWorkspace(workspace, "")
	return owner
}

func parseWorkspace(text, organization string, form *regexp.Regexp) (Workspace, error) {
	switch owner, name, err := splitWorkspace(text, organization); {
	case err != nil:
		return "", err
	case !form.MatchString(name):
		return "", errors.New("it is not a workspace; write its name (up to 90 letters, digits, - and _), organization/name, its ws- id or its https URL")
	case organization != "" && !strings.EqualFold(owner, organization):
		return "", errors.New("it is not in the organization " + strconv.Quote(organization) + ", the only one that this server serves")
	default:
		return Workspace(name), nil
	}
}

// splitWorkspace takes a bare name to be in the given organization.
func splitWorkspace(text, organization string) (owner, name string, err error) {
	text = strings.TrimSpace(text)
	if u, err := url.Parse(text); err == nil && u.Scheme == "https" {
		match := workspacePath.FindStringSubmatch(u.Path)
		if match == nil {
			return "", "", errors.New("the URL is not a workspace's; it should look like https://HOST/app/ORGANIZATION/workspaces/NAME")
		}
		text = match[1] + "/" + match[2]
	}
	owner, name, qualified := strings.Cut(text, "/")
	if !qualified {
		owner, name = organization, text
	}
	return strings.TrimSpace(owner), strings.TrimSpace(name), nil
}

// IsID reports whether the reference is a ws- id rather than a name.
func (w Workspace) IsID() bool { return workspaceID.MatchString(string(w)) }

// Key is the form in which references compare: names ignore case, and ids do not.
func (w Workspace) Key() string {
	if w.IsID() {
		return string(w)
	}
	return strings.ToLower(string(w))
}

// Unresolved returns what the reference alone tells, before HCP Terraform has been asked.
func (w Workspace) Unresolved() ResolvedWorkspace {
	if w.IsID() {
		return ResolvedWorkspace{Key: w.Key()}
	}
	return ResolvedWorkspace{Key: w.Key(), Name: string(w)}
}

// Covers reports whether a name, a pattern or an id stands for a workspace, however a binding spells that.
func (w Workspace) Covers(resolved ResolvedWorkspace) bool {
	named, _ := path.Match(strings.ToLower(string(w)), strings.ToLower(resolved.Name)) // Only a bracket or a backslash makes a pattern malformed, and a parsed one has neither.
	return named || w.Key() == resolved.Key
}

// A ResolvedWorkspace is a workspace's id and name, as far as they are known.
type ResolvedWorkspace struct {
	// Key is the ws- id, or the lower-case name until HCP Terraform has told us the id.
	Key string `json:"key"`
	// Name is empty while only the id is known.
	Name string `json:"name,omitempty"`
}

// ID returns the ws- id, or "" while it is not known.
func (w ResolvedWorkspace) ID() string {
	if Workspace(w.Key).IsID() {
		return w.Key
	}
	return ""
}
