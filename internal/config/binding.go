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

// A Scope has the settings of the main file that a binding depends on. One that has a fault is empty.
type Scope struct {
	Cloud         string
	Organizations ref.Organizations
	Defaults      binding.Options
}

// Scope returns the scope of the configuration's bindings.
func (c *Config) Scope() Scope { return Scope{c.Azure.Cloud, c.Terraform.Names(), c.Defaults} }

// bindings also returns the place of each binding, by id.
func bindings(files []bindingsFile, scope Scope) (all []binding.Settings, places map[string]place) {
	places = map[string]place{}
	producers := map[ref.Secret]place{}
	for _, file := range files {
		for i, entry := range file.Bindings {
			if file.root.rejected() {
				break
			}
			at := file.root.child("bindings").item(i)
			s := entry.settings(at, scope)
			if !hasID(s) {
				continue
			}
			id := s.BindingID()
			if other, seen := places[id]; seen {
				at.reject("the binding at "+other.String()+" has the same secret, workspace and counter", "remove one of the two")
				continue
			}
			places[id] = at
			if other, taken := producers[s.Secret]; taken && s.Produces() {
				at.child("renew").reject("the binding at "+other.String()+" already has renew for this secret, and a secret can have only one producer", "keep renew only on the binding whose workspace writes the secret")
			} else if s.Produces() {
				producers[s.Secret] = at
			}
			all = append(all, s)
		}
	}
	return all, places
}

// hasID is false if a fault has left a part of the binding's id empty.
func hasID(s binding.Settings) bool {
	return !slices.Contains([]string{string(s.Secret), string(s.Workspace), s.Counter.Variable}, "") && !slices.Contains(s.Counter.Key, "")
}

// An optionsEntry has the keys that defaults and a binding have in common.
type optionsEntry struct {
	Apply              binding.ApplyMode
	Targeted           binding.TargetedMode
	Debounce           *string
	HoldTimeout        *string `json:"hold_timeout"`
	RetryDelay         *string `json:"retry_delay"`
	Retries            *number
	MaxRotationsPerDay *number  `json:"max_rotations_per_day"`
	VerifyCode         *boolean `json:"verify_code"`
}

func (o optionsEntry) options(at place) binding.Options {
	optionalDuration := func(text *string, key string) *time.Duration {
		if text == nil {
			return nil
		}
		return new(duration(*text, at.child(key)))
	}
	optionalCount := func(n *number) *int {
		if n == nil {
			return nil
		}
		return new(n.count())
	}
	return binding.Options{
		Apply:              o.Apply,
		Targeted:           o.Targeted,
		Debounce:           optionalDuration(o.Debounce, "debounce"),
		HoldTimeout:        optionalDuration(o.HoldTimeout, "hold_timeout"),
		RetryDelay:         optionalDuration(o.RetryDelay, "retry_delay"),
		Retries:            optionalCount(o.Retries),
		MaxRotationsPerDay: optionalCount(o.MaxRotationsPerDay),
		VerifyCode:         (*bool)(o.VerifyCode),
	}
}

type bindingEntry struct {
	optionsEntry
	Secret, Workspace, Variable string
	Key                         oneOrMore
	Attribute                   *string
	Resources                   []plan.Pattern
	AllowChanges                []plan.Pattern `json:"allow_changes"`
	AllowReplace                []plan.Pattern `json:"allow_replace"`
	Renew                       *renewEntry
}

var (
	variableName     = regexp.MustCompile(`^` + identifier + `$`)
	prefixedVariable = regexp.MustCompile(`^(?:TF_VAR_|var\.)(` + identifier + `)$`)
	attributePath    = regexp.MustCompile(`^` + identifier + `(?:[.\[].+)?$`)
)

func (b bindingEntry) settings(at place, scope Scope) binding.Settings {
	s := binding.Settings{
		Own:          b.options(at),
		Counter:      b.counter(at),
		Resources:    addresses(b.Resources, at.child("resources")),
		AllowChanges: addresses(b.AllowChanges, at.child("allow_changes")),
		AllowReplace: addresses(b.AllowReplace, at.child("allow_replace")),
	}
	var err error
	if s.Secret, err = ref.ParseSecret(b.Secret, scope.Cloud); err != nil {
		at.child("secret").rejectFor(err, "write vault/name, or the secret's URL")
	}
	if s.Workspace, err = scope.Organizations.ParseWorkspace(b.Workspace); err != nil {
		at.child("workspace").rejectFor(err, otherOrganization)
	}
	if b.Attribute != nil {
		if s.Attribute = *b.Attribute; !attributePath.MatchString(s.Attribute) {
			at.child("attribute").reject("the value is not the name of an argument", "write a name such as secure_version, without wildcards")
		}
	}
	if b.Renew != nil {
		s.Renew = b.Renew.schedule(at.child("renew"))
	}
	if cmp.Or(b.Targeted, scope.Defaults.Targeted) == binding.TargetedAlways {
		b.checkTargets(at)
	}
	return s.Under(scope.Defaults)
}

func (b bindingEntry) counter(at place) ref.Counter {
	if match := prefixedVariable.FindStringSubmatch(b.Variable); match != nil {
		at.child("variable").reject("the variable's name must not start with TF_VAR_ or var., even for an environment variable", "write "+match[1])
	} else if !variableName.MatchString(b.Variable) {
		at.child("variable").reject("the value is not the name of a Terraform variable", "use only letters, digits, _ and -, and if the counter is in a map, write its key under key")
	}
	for i, key := range b.Key.items {
		if key == "" {
			b.Key.itemPlace(at.child("key"), i).reject("the value is empty", "write the counter's key in the map, or remove it")
		}
	}
	return ref.Counter{Variable: b.Variable, Key: b.Key.items}
}

func (b bindingEntry) checkTargets(at place) {
	if len(b.Resources) == 0 && !at.child("resources").rejected() {
		at.child("targeted").reject("targeted: always needs resources", "list the addresses to target under resources, or use on_drift")
	}
	for i, address := range b.Resources {
		if address.HasWildcard() {
			at.child("resources").item(i).reject("targeted: always cannot target a wildcard", "write each address in full, or use on_drift")
		}
	}
}
