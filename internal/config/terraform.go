package config

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/ref"
)

// Terraform says how to reach HCP Terraform or Terraform Enterprise.
type Terraform struct {
	// Organizations begins with that of terraform.organization.
	Organizations []Organization
	// TokenFound is set if the first's token is the one that a person keeps for Terraform, which the server would not use.
	TokenFound   bool
	PollInterval time.Duration
	// Workspaces are patterns for those whose code is read, besides the bound ones.
	Workspaces []ref.Workspace
}

// An Organization has a token and limits of its own.
type Organization struct {
	Name      string
	Qualifier ref.Qualifier
	Address   string // https://host, with nothing after it but a port
	Token     auth.Credential
	RateLimit float64 // requests a second
	MaxRuns   int
	FullPlans bool
}

// First returns the organization that a bare name means.
func (t Terraform) First() Organization { return t.Organizations[0] }

// Named returns the organization with a name, or the first if the name is empty.
func (t Terraform) Named(name string) (_ Organization, found bool) {
	for _, o := range t.Organizations {
		if name == "" || strings.EqualFold(o.Name, name) {
			return o, true
		}
	}
	return Organization{}, false
}

// Names returns those of the organizations, by which a workspace is read.
func (t Terraform) Names() (names ref.Organizations) {
	for _, o := range t.Organizations {
		names = append(names, o.Name)
	}
	return names
}

type terraformSection struct {
	Address, Organization string
	Token                 *credentialSource
	PollInterval          string  `json:"poll_interval"`
	RateLimit             number  `json:"rate_limit"`
	MaxRuns               number  `json:"max_runs"`
	FullPlans             boolean `json:"full_plans"`
	Workspaces            []string
	Organizations         []organizationEntry
}

// An organizationEntry takes what it leaves out from the terraform section.
type organizationEntry struct {
	Name      string
	Token     credentialSource
	Address   *string
	RateLimit *number  `json:"rate_limit"`
	MaxRuns   *number  `json:"max_runs"`
	FullPlans *boolean `json:"full_plans"`
}

// limits returns the settings that no flag or variable overrides, apart from Workspaces and the further organizations.
func (t terraformSection) limits(at place) Terraform {
	return Terraform{
		PollInterval:  positiveDuration(t.PollInterval, at.child("poll_interval")),
		Organizations: []Organization{t.limitsOf(organizationEntry{})},
	}
}

func (t terraformSection) limitsOf(entry organizationEntry) Organization {
	return Organization{
		RateLimit: float64(*cmp.Or(entry.RateLimit, &t.RateLimit)),
		MaxRuns:   cmp.Or(entry.MaxRuns, &t.MaxRuns).count(),
		FullPlans: bool(*cmp.Or(entry.FullPlans, &t.FullPlans)),
	}
}

func (l *loader) terraform(t terraformSection, at place) Terraform {
	terraform := t.limits(at)
	first := &terraform.Organizations[0]
	first.Address = address(l.override(t.Address, at.child("address"), addressVariable, ToCallTerraform))
	first.Name = l.firstOrganization(l.override(t.Organization, at.child("organization"), organizationVariable, ToCallTerraform))
	mayFindToken := l.flags.findToken != nil && l.purpose >= ToCallTerraform && first.Address != ""
	terraform.TokenFound = mayFindToken && t.Token == nil && l.getenv(tokenVariable) == ""
	if terraform.TokenFound {
		first.Token = foundToken(l.flags.findToken, first.Address, at.child("token"))
	} else {
		first.Token = l.token(*cmp.Or(t.Token, &credentialSource{Env: new(tokenVariable)}), at.child("token"), ToCallTerraform)
	}
	for i, entry := range t.Organizations {
		terraform.Organizations = append(terraform.Organizations, l.furtherOrganization(t, entry, at.child("organizations").item(i), terraform))
	}
	terraform.Workspaces = workspacePatterns(t.Workspaces, at.child("workspaces"), terraform.Names())
	return terraform
}

func (l *loader) furtherOrganization(t terraformSection, entry organizationEntry, at place, before Terraform) Organization {
	o := t.limitsOf(entry)
	o.Name = organizationName(entry.Name, at.child("name"))
	if slices.ContainsFunc(before.Names(), func(name string) bool { return name != "" && strings.EqualFold(name, o.Name) }) {
		at.child("name").reject("the organization is named twice", "list each organization once, and do not repeat terraform.organization here")
	}
	o.Qualifier, o.Address = ref.Qualifier(strings.ToLower(o.Name)), before.First().Address
	if entry.Address != nil {
		o.Address = address(*entry.Address, at.child("address"))
	}
	o.Token = l.token(entry.Token, at.child("token"), ToCallTerraform)
	return o
}

const otherOrganization = "correct the organization, or add it to terraform.organizations"

func workspacePattern(text string, at place, organizations ref.Organizations) ref.Workspace {
	pattern, err := organizations.ParsePattern(text)
	if err != nil {
		at.rejectFor(err, otherOrganization)
	}
	return pattern
}

func workspacePatterns(texts []string, list place, organizations ref.Organizations) (patterns []ref.Workspace) {
	for i, text := range texts {
		patterns = append(patterns, workspacePattern(text, list.item(i), organizations))
	}
	return patterns
}

func address(text string, at place) string {
	const remedy = "write only the scheme and host, such as https://app.terraform.io"
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "https" || u.Hostname() == "" {
		at.reject("the value is not an https URL", remedy)
		return ""
	}
	if afterHost := strings.Trim(u.Path, "/") + u.RawQuery + u.Fragment; afterHost != "" || u.User != nil {
		at.reject("the URL has a path, a query or a user", remedy)
	}
	return "https://" + strings.ToLower(u.Host)
}

// firstOrganization returns "" after a fault, so that no workspace is faulted for being outside it.
func (l *loader) firstOrganization(name string, at place) string {
	switch {
	case name == "" && l.purpose == ToRead:
		at.warn("the key is missing", "write the organization's name here, unless the server has TFE_ORGANIZATION")
	case name == "":
		at.reject("the key is missing", "write the organization's name here, or set TFE_ORGANIZATION")
	default:
		return organizationName(name, at)
	}
	return ""
}

var organizationForm = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// organizationName returns "" after a fault.
func organizationName(name string, at place) string {
	if !organizationForm.MatchString(name) {
		at.reject("the value is not an organization's name", "use only letters, digits, - and _")
		return ""
	}
	return name
}
