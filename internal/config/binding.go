package config

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
)

// A Scope is what a binding is read under. A part that has a fault of its own is empty.
type Scope struct {
	Cloud, Organization string
	Defaults            binding.Options
}

// Scope returns that of the configuration's bindings.
func (c *Config) Scope() Scope { return Scope{c.Azure.Cloud, c.Terraform.Organization, c.Defaults} }

func (l *loader) bindings(main *node, included []*node, scope Scope) []binding.Settings {
	var bindings []binding.Settings
	l.places = map[string]place{}
	producers := map[ref.Secret]place{}
	for _, root := range slices.Concat([]*node{main}, included) {
		for _, n := range root.get("bindings").list() {
			s, identified := l.binding(n, scope)
			if !identified {
				continue
			}
			id := s.BindingID()
			if other, seen := l.places[id]; seen {
				l.report(n.place, "the binding at "+other.String()+" has the same secret, workspace and counter", "remove one of the two")
				continue
			}
			l.places[id] = n.place
			if other, taken := producers[s.Secret]; taken && s.Produces() {
				l.report(n.placeOf("renew"), "the binding at "+other.String()+" already produces this secret", "keep renew only on the binding whose workspace writes the secret")
			} else if s.Produces() {
				producers[s.Secret] = n.place
			}
			bindings = append(bindings, s)
		}
	}
	if len(bindings) == 0 && !main.get("bindings").isEmptyList() {
		l.warn(main.placeOf("bindings"), "the files have none", `add some or, if they all come through the API, write "bindings: []"`)
	}
	return bindings
}

// options reads the keys that defaults and a binding have in common.
func (l *loader) options(n *node) binding.Options {
	duration := func(key string) *time.Duration { return ifSet(n.get(key), l.duration(n.get(key), 0)) }
	count := func(key string) *int { return ifSet(n.get(key), n.get(key).countOr(0)) }
	return binding.Options{
		Apply: binding.ApplyMode(n.get("apply").textOr("")), Targeted: binding.TargetedMode(n.get("targeted").textOr("")),
		Debounce: duration("debounce"), HoldTimeout: duration("hold_timeout"), RetryDelay: duration("retry_delay"),
		Retries: count("retries"), MaxRotationsPerDay: count("max_rotations_per_day"),
	}
}

func ifSet[T any](n *node, value T) *T {
	if n == nil {
		return nil
	}
	return &value
}

// binding also reports whether the parts that make up the binding's id are sound.
func (l *loader) binding(n *node, scope Scope) (s binding.Settings, identified bool) {
	if n.kind != mapNode {
		return s, false
	}
	s.Own = l.options(n)
	s.Secret = l.secret(n.get("secret"), scope.Cloud)
	s.Workspace = l.workspace(n.get("workspace"), scope.Organization)
	s.Counter.Variable = l.variable(n.get("variable"))
	s.Counter.Key = l.key(n.get("key"))
	s.Attribute = l.attribute(n.get("attribute"))
	s.Resources = l.addresses(n.get("resources"))
	s.AllowChanges = l.addresses(n.get("allow_changes"))
	s.AllowReplace = l.addresses(n.get("allow_replace"))
	s.Renew = l.renew(n.get("renew"))
	if cmp.Or(s.Own.Targeted, scope.Defaults.Targeted) == binding.TargetedAlways {
		l.checkTargets(n)
	}
	return s.Under(scope.Defaults), s.Secret != "" && s.Workspace != "" && s.Counter.Variable != "" && !slices.Contains(s.Counter.Key, "")
}

func (l *loader) secret(n *node, cloud string) ref.Secret {
	if !n.usable() {
		return ""
	}
	secret, err := ref.ParseSecret(n.text, cloud)
	if err != nil {
		l.rejectFor(n, err, "write vault/name, or the secret's URL")
	}
	return secret
}

func (l *loader) workspace(n *node, organization string) ref.Workspace {
	if !n.usable() {
		return ""
	}
	workspace, err := ref.ParseWorkspace(n.text, organization)
	if err != nil {
		l.rejectFor(n, err, "write the name of a workspace there, or run a second server for the other organization")
	}
	return workspace
}

var (
	variableName     = regexp.MustCompile(`^` + identifier + `$`)
	prefixedVariable = regexp.MustCompile(`^(?:TF_VAR_|var\.)(` + identifier + `)$`)
	attributePath    = regexp.MustCompile(`^` + identifier + `(?:[.\[].+)?$`)
)

func (l *loader) variable(n *node) string {
	if !n.usable() {
		return ""
	}
	if match := prefixedVariable.FindStringSubmatch(n.text); match != nil {
		l.reject(n, "a variable is named without a prefix, even where it is set as TF_VAR_", "write "+match[1])
	} else if !variableName.MatchString(n.text) {
		l.reject(n, "it is not the name of a Terraform variable", "use only letters, digits, _ and -, and put a map's key under key")
	}
	return n.textOr("")
}

// key returns an empty string in the place of a key with a fault.
func (l *loader) key(n *node) []string {
	if n == nil {
		return nil
	}
	parts := n.list()
	if len(parts) == 0 {
		parts = []*node{n}
	}
	key := make([]string, len(parts))
	for i, part := range parts {
		if key[i] = part.textOr(""); key[i] == "" {
			l.reject(part, "it is empty", "write the counter's key in the map, or remove it")
		}
	}
	return key
}

func (l *loader) attribute(n *node) string {
	if n.usable() && !attributePath.MatchString(n.text) {
		l.reject(n, "it is not the name of an attribute", "write one such as secure_version, without wildcards")
	}
	return n.textOr("")
}

func (l *loader) checkTargets(binding *node) {
	resources := binding.get("resources")
	if (resources == nil || resources.usable()) && len(resources.list()) == 0 {
		l.report(binding.placeOf("targeted"), "targeted: always needs resources", "list the addresses to target under resources, or use on_drift")
	}
	for _, address := range resources.list() {
		if plan.Pattern(address.text).Wild() {
			l.reject(address, "targeted: always cannot target a wildcard", "write each address in full, or use on_drift")
		}
	}
}
