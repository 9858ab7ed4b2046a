package config

import (
	"cmp"
	"crypto/x509"
	"errors"
	"regexp"
	"strings"

	"github.com/wobump/wobump/internal/auth"
)

// An environment is what only the server's own host can answer for: its variables, its flags, and
// the files that hold credentials, certificates and the database.
type environment struct {
	*loader
	lookup func(string) (string, bool)
}

func (e environment) get(name string) string {
	value, _ := e.lookup(name)
	return strings.TrimSpace(value)
}

func (e environment) overrides(flags Flags) overrides {
	variable := func(name string, from Purpose) *node {
		if e.purpose < from {
			return nil
		}
		return override(name, e.get(name))
	}
	return overrides{
		listen:       cmp.Or(override("--listen", flags.Listen), variable("WOBUMP_LISTEN", ToServe)),
		database:     cmp.Or(override("--database", flags.Database), variable("WOBUMP_DATABASE", ToServe)),
		address:      variable("TFE_ADDRESS", ToCallTerraform),
		organization: variable("TFE_ORGANIZATION", ToCallTerraform),
	}
}

func override(name, value string) *node {
	if value = strings.TrimSpace(value); value == "" {
		return nil
	}
	return &node{place: place{file: name}, kind: textNode, text: value}
}

// complete fills in the credentials and the roots, and checks all else that the file expects of the host.
func (e environment) complete(cfg *Config, root *node, c credentials) {
	values := map[string]place{}
	cfg.Terraform.Token = e.token(c.terraform, values)
	cfg.WebhookTokens = e.tokens(c.webhook, values)
	cfg.APITokens = e.tokens(c.api, values)
	cfg.Notifications = e.channels(root.get("notifications"), values)
	cfg.TLS = e.tls(root.get("tls"))
	cfg.Roots = e.roots(root.get("ca_file"))

	if choice := root.get("azure").get("credential"); e.purpose >= ToCallBoth && (choice == nil || choice.text == "environment") {
		e.checkAzure(root.placeOf("azure", "credential"))
	}
}

func (e environment) tokens(sources []tokenSource, values map[string]place) auth.Tokens {
	var tokens auth.Tokens
	for _, s := range sources {
		tokens = append(tokens, auth.Token{Name: s.name, Role: s.role, Credential: e.token(s.source, values)})
	}
	return tokens
}

// token adds the token's value to those in use.
func (e environment) token(s source, values map[string]place) auth.Credential {
	credential, value := e.credential(s, "token")
	if value != "" && e.unused(s, "token", value, values) {
		values[value] = s.place
	}
	return credential
}

// unused reports a value that a token already has.
func (e environment) unused(s source, what, value string, values map[string]place) bool {
	first, seen := values[value]
	if seen {
		e.report(s.place, "the "+what+" has the same value as "+first.key+" at "+first.String(), "give each its own, or whoever holds one has the rights of both")
	}
	return !seen
}

// conventionalName tells TFE_TOKEN, which a message may quote, from a token put in its place.
var conventionalName = regexp.MustCompile(`^[A-Z][A-Z0-9]{0,15}(?:_[A-Z0-9]{1,16})+$`)

// credential also returns the value, which is empty after a fault and if it is not needed. Faults call it what.
func (e environment) credential(s source, what string) (credential auth.Credential, value string) {
	var subject, remedy string
	switch {
	case e.purpose < s.usedFrom:
		return credential, ""
	case s.env != "":
		subject, remedy = "the environment variable", "set it to the "+what+", or name another source with {env: NAME} or {file: PATH}"
		if conventionalName.MatchString(s.env) {
			subject += " " + s.env
		}
		value, set := e.lookup(s.env)
		if !set {
			e.report(s.place, subject+" is not set", remedy)
			return credential, ""
		}
		credential = auth.FromEnv(s.env, value)
	case s.file != "":
		subject, remedy = "the credential's file", "name a readable file that holds only the "+what+"; a relative path starts at this file's folder"
		credential = auth.FromFile(s.file)
	default:
		return credential, ""
	}

	value, err := credential.Value()
	if err != nil {
		e.report(s.place, subject+" cannot be used: "+errors.Unwrap(err).Error(), remedy)
	}
	return credential, value
}

func (e environment) roots(n *node) *x509.CertPool {
	const remedy = "name a readable file of PEM certificates; a relative path starts at this file's folder"
	path := e.resolve(e.path(n))
	if path == "" || e.purpose < ToCallTerraform {
		return nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		e.reject(n, "the system's roots cannot be read: "+err.Error(), "make them readable")
	} else if content, err := readFile(path); err != nil {
		e.reject(n, "the file cannot be read: "+err.Error(), remedy)
	} else if !roots.AppendCertsFromPEM(content) {
		e.reject(n, "the file holds no PEM certificate", remedy)
	}
	return roots
}
