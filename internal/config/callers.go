package config

import (
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/ref"
)

// A callersSection is webhook or api. Only the tokens of api have names and roles.
type callersSection struct {
	Tokens []struct {
		credentialSource
		grantEntry
	}
	Entra *entraEntry
}

// A grantEntry is a token of api, or an app role in Entra.
type grantEntry struct {
	Name, Role string
	Workspaces []string
}

func (g grantEntry) grant(at place, organizations ref.Organizations) auth.Grant {
	role, _ := auth.ParseRole(g.Role) // The schema has checked it.
	return auth.Grant{Role: role, Workspaces: workspaceScope(g.Workspaces, at.child("workspaces"), organizations)}
}

// workspaceScope has no limit only if the key is left out. The schema refuses a list that is empty or null, which is
// what a template gives for an unset value.
func workspaceScope(patterns []string, at place, organizations ref.Organizations) ref.Scope {
	if patterns == nil {
		return ref.Everywhere()
	}
	return workspacePatterns(patterns, at, organizations)
}

func (l *loader) webhookTokens(section callersSection, at place) (tokens auth.Tokens) {
	for i, entry := range section.Tokens {
		tokens = append(tokens, auth.Token{Name: "webhook", Credential: l.token(entry.credentialSource, at.item(i), ToServe)})
	}
	return tokens
}

func (l *loader) apiTokens(section callersSection, at place, organizations ref.Organizations) (tokens auth.Tokens) {
	names := map[string]place{}
	for i, entry := range section.Tokens {
		checkTokenName(strings.ToLower(entry.Name), at.item(i).child("name"), names)
		tokens = append(tokens, auth.Token{Name: entry.Name, Grant: entry.grant(at.item(i), organizations), Credential: l.token(entry.credentialSource, at.item(i), ToServe)})
	}
	return tokens
}

// checkTokenName adds a good name to those taken.
func checkTokenName(name string, at place, taken map[string]place) {
	switch first, seen := taken[name]; {
	case name == "":
		at.reject("the value is empty", "write the caller's name, which the audit trail will show")
	case slices.Contains([]string{ref.ActorSelf, ref.ActorConfig, ref.ActorEventGrid, ref.ActorAutoApply}, name):
		at.reject("the name "+name+" is reserved for actions that need no token", "choose another name")
	case strings.Contains(name, ":"):
		at.reject("names with a colon are reserved for users and applications from Entra or HCP Terraform", "choose a name without a colon")
	case seen:
		at.reject("the token at "+first.String()+" has the same name", "give each token its own name, so that the audit trail can tell them apart")
	default:
		taken[name] = at
	}
}
