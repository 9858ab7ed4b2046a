package config

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/ref"
)

// Terraform says how to reach HCP Terraform or Terraform Enterprise.
type Terraform struct {
	Address      string // https://host, with nothing after it but a port
	Organization string
	Token        auth.Credential
	// TokenFound is set if Token is the one that a person keeps for Terraform, which the server would not use.
	TokenFound   bool
	PollInterval time.Duration
	RateLimit    float64 // requests a second
	MaxRuns      int
	FullPlans    bool
	// Workspaces are patterns for those whose code is read, besides the bound ones.
	Workspaces []ref.Workspace
}

type terraformSection struct {
	Address, Organization string
	Token                 *credentialSource
	PollInterval          string  `json:"poll_interval"`
	RateLimit             number  `json:"rate_limit"`
	MaxRuns               number  `json:"max_runs"`
	FullPlans             boolean `json:"full_plans"`
	Workspaces            []string
}

// limits returns the settings that no flag or variable overrides, apart from Workspaces.
func (t terraformSection) limits(at place) Terraform {
	return Terraform{
		PollInterval: positiveDuration(t.PollInterval, at.child("poll_interval")),
		RateLimit:    float64(t.RateLimit),
		MaxRuns:      t.MaxRuns.count(),
		FullPlans:    bool(t.FullPlans),
	}
}

func (l *loader) terraform(t terraformSection, at place) Terraform {
	terraform := t.limits(at)
	terraform.Address = address(l.override(t.Address, at.child("address"), "TFE_ADDRESS", ToCallTerraform))
	terraform.Organization = l.organization(l.override(t.Organization, at.child("organization"), "TFE_ORGANIZATION", ToCallTerraform))
	mayFindToken := l.flags.findToken != nil && l.purpose >= ToCallTerraform && terraform.Address != ""
	terraform.TokenFound = mayFindToken && t.Token == nil && l.getenv("TFE_TOKEN") == ""
	if terraform.TokenFound {
		terraform.Token = foundToken(l.flags.findToken, terraform.Address, at.child("token"))
	} else {
		terraform.Token = l.token(*cmp.Or(t.Token, &credentialSource{Env: new("TFE_TOKEN")}), at.child("token"), ToCallTerraform)
	}
	for i, text := range t.Workspaces {
		terraform.Workspaces = append(terraform.Workspaces, workspacePattern(text, at.child("workspaces").item(i), terraform.Organization))
	}
	return terraform
}

const otherOrganization = "write the name of a workspace there, or run a second server for the other organization"

func workspacePattern(text string, at place, organization string) ref.Workspace {
	pattern, err := ref.ParseWorkspacePattern(text, organization)
	if err != nil {
		at.rejectFor(err, otherOrganization)
	}
	return pattern
}

func address(text string, at place) string {
	const remedy = "write only the scheme and host, such as https://app.terraform.io"
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "https" || u.Hostname() == "" {
		at.reject("it is not an https URL", remedy)
		return ""
	}
	if afterHost := strings.Trim(u.Path, "/") + u.RawQuery + u.Fragment; afterHost != "" || u.User != nil {
		at.reject("the URL has a path, a query or a user", remedy)
	}
	return "https://" + strings.ToLower(u.Host)
}

var organizationName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// organization returns "" after a fault, so that no workspace is faulted for being outside it.
func (l *loader) organization(name string, at place) string {
	switch {
	case name == "" && l.purpose == ToRead:
		at.warn("it is missing", "write the organization's name here, unless the server has TFE_ORGANIZATION")
	case name == "":
		at.reject("it is missing", "write the organization's name here, or set TFE_ORGANIZATION")
	case !organizationName.MatchString(name):
		at.reject("it is not an organization's name", "use only letters, digits, - and _")
	default:
		return name
	}
	return ""
}
