package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/ref"
)

// A source says where a credential is kept. After a fault it has neither env nor file.
type source struct {
	place
	env, file string
	// usedFrom is the least purpose that needs it.
	usedFrom Purpose
}

// A tokenSource is a token whose credential has not been looked at yet.
type tokenSource struct {
	source
	name string
	role auth.Role
}

type credentials struct {
	terraform    source
	webhook, api []tokenSource
}

func (l *loader) credentials(root *node) credentials {
	c := credentials{terraform: source{place: root.placeOf("terraform", "token"), env: "TFE_TOKEN"}}
	if token := root.get("terraform").get("token"); token != nil {
		c.terraform = l.source(token)
	}
	c.terraform.usedFrom = ToCallTerraform
	for _, token := range root.get("webhook").get("tokens").list() {
		c.webhook = append(c.webhook, tokenSource{source: l.source(token), name: "webhook"})
	}
	names := map[string]place{}
	for _, token := range root.get("api").get("tokens").list() {
		role, _ := auth.ParseRole(token.get("role").textOr("")) // The schema has checked it.
		c.api = append(c.api, tokenSource{l.source(token), l.tokenName(token.get("name"), names), role})
	}
	return c
}

var envName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.-]*$`)

func (l *loader) source(n *node) source {
	s := source{place: n.place, usedFrom: ToServe}
	switch env, file := n.get("env"), n.get("file"); {
	case env.usable() && file == nil:
		if !envName.MatchString(env.text) {
			l.reject(env, "it is not the name of an environment variable", "write the name alone, without $ and without its value")
		}
		s.env = env.textOr("")
	case file.usable() && env == nil:
		if file.text == "" {
			l.reject(file, "it is empty", "write the path of the file that holds the credential")
		}
		s.file = l.resolve(l.path(file))
	}
	return s
}

// tokenName adds the name to those taken.
func (l *loader) tokenName(n *node, taken map[string]place) string {
	if !n.usable() {
		return ""
	}
	folded := strings.ToLower(n.text)
	switch first, seen := taken[folded]; {
	case folded == "":
		l.reject(n, "it is empty", "name the caller, for the audit trail")
	case slices.Contains([]string{ref.ActorSelf, ref.ActorConfig, ref.ActorEventGrid, ref.ActorAutoApply}, folded):
		l.reject(n, "the audit trail keeps the name "+folded+" for what is done without a token", "choose another")
	case strings.Contains(folded, ":"):
		l.reject(n, "the audit trail keeps names with a colon for people and applications that Entra or HCP Terraform names", "choose one without")
	case seen:
		l.reject(n, "the token at "+first.String()+" has the same name", "give each its own, so that the audit trail tells them apart")
	default:
		taken[folded] = n.place
	}
	return n.text
}
