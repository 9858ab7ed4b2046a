package plan_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wobump/wobump/internal/plan"
)

// target is the number that the bumps in these tests raise their counter to.
const target = 7

// schemas describe db_role. No other type has a schema.
const schemas = `{"test": {"resource_schemas": {"db_role": {"block": {
	"attributes": {
		"password_wo": {"optional": true, "write_only": true},
		"password_wo_version": {"optional": true},
		"password": {"optional": true, "computed": true},
		"token_wo": {"optional": true, "write_only": true},
		"token": {"optional": true},
		"id": {"computed": true},
		"metadata": {"computed": true},
		"body": {"computed": true, "optional": true},
		"zone": {"optional": true},
		"admin_key": {"optional": true},
		"triggers": {"optional": true},
		"users": {"optional": true, "nested_type": {"nesting_mode": "map", "attributes": {
			"uid": {"computed": true}, "shell": {"optional": true}, "key_wo_version": {"optional": true}}}}
	},
	"block_types": {
		"auth": {"nesting_mode": "list", "block": {"attributes": {
			"secret_wo": {"optional": true, "write_only": true}, "secret_wo_version": {"optional": true},
			"secret": {"optional": true, "computed": true}, "etag": {"computed": true}, "user": {"optional": true}}}},
		"login": {"nesting_mode": "list", "block": {"attributes": {"serial": {"optional": true}}}},
		"network": {"nesting_mode": "single", "block": {"attributes": {"ip": {"computed": true}}}}
	}
}}}}}`

// A resource is one entry of resource_changes. Its zero value is an update of db_role.app.
type resource struct {
	address, mode, kind, movedFrom string
	actions                        string // separated by commas
	imported                       bool
	// These are the members of an object, without its braces.
	before, after, unknown, sensitive string
}

// bumped is a resource whose password_wo_version rises to the target.
func bumped(address string) resource {
	return resource{address: address, before: `"password_wo_version": 6`, after: `"password_wo_version": 7`}
}

// renamed is a resource with a change that is no bump.
func renamed(address string) resource {
	return resource{address: address, before: `"name": "old"`, after: `"name": "new"`}
}

// and adds members to both sides.
func (r resource) and(before, after string) resource {
	r.before, r.after = strings.Trim(r.before+","+before, ","), strings.Trim(r.after+","+after, ",")
	return r
}

func (r resource) doing(actions string) resource  { r.actions = actions; return r }
func (r resource) unknowns(marks string) resource { r.unknown = marks; return r }
func (r resource) hiding(marks string) resource   { r.sensitive = marks; return r }

func (r resource) json() string {
	before, after, importing := "{"+r.before+"}", "{"+r.after+"}", "null"
	switch r.actions {
	case "create":
		before = "null"
	case "delete", "forget":
		after = "null"
	}
	if r.imported {
		importing = `{"id": "planted-id"}`
	}
	return fmt.Sprintf(`{"address": %q, "previous_address": %q, "mode": %q, "type": %q, "provider_name": "test", "change": {
		"actions": ["%s"], "importing": %s, "before": %s, "after": %s,
		"after_unknown": {%s}, "before_sensitive": {%[10]s}, "after_sensitive": {%[10]s}}}`,
		cmp.Or(r.address, app), r.movedFrom, cmp.Or(r.mode, "managed"), cmp.Or(r.kind, "db_role"),
		strings.ReplaceAll(cmp.Or(r.actions, "update"), ",", `","`), importing, before, after, r.unknown, r.sensitive)
}

const app = "db_role.app"

// document is a plan with some top-level members and some resources.
func document(members string, resources ...resource) plan.Source {
	entries := make([]string, len(resources))
	for i, r := range resources {
		entries[i] = r.json()
	}
	return plan.Source{JSON: fmt.Appendf(nil, `{%s, "resource_changes": [%s]}`, members, strings.Join(entries, ","))}
}

const redactedMembers = `"plan_format_version": "1.2", "provider_schemas": ` + schemas

func redacted(resources ...resource) plan.Source { return document(redactedMembers, resources...) }

func full(resources ...resource) plan.Source {
	src := document(`"format_version": "1.2", "errored": false`, resources...)
	src.Schemas = []byte(`{"format_version": "1.0", "provider_schemas": ` + schemas + `}`)
	return src
}

func inspect(t *testing.T, src plan.Source, bumps ...plan.Bump) plan.Findings {
	t.Helper()
	var attributes []string
	for _, b := range bumps {
		attributes = append(attributes, b.Attribute)
	}
	p, err := plan.Read(src, attributes)
	if err != nil {
		t.Fatalf("Read: %v", err)
	}
	return p.Inspect(bumps)
}

// A scene is a plan, one bump to the target, and what is to be found.
type scene struct {
	name      string
	plan      plan.Source
	bump      plan.Bump
	delivered []string
	unrelated []plan.Unrelated
}

func play(t *testing.T, scenes []scene) {
	t.Helper()
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) {
			s.bump.Target = target
			equal(t, inspect(t, s.plan, s.bump), plan.Findings{Effects: []plan.Effect{{Delivered: s.delivered}}, Unrelated: s.unrelated})
		})
	}
}

// elsewhere is one unrelated change to a resource without a delivery.
func elsewhere(address string, details ...string) []plan.Unrelated {
	return []plan.Unrelated{{Address: address, Details: details}}
}

// beside is one unrelated change to db_role.app, beside its delivery.
func beside(details ...string) []plan.Unrelated {
	return []plan.Unrelated{{Address: app, Details: details, OnDelivered: true}}
}

var toApp = []string{app}

// exceptKind leaves the kind of an unrelated change to TestKind.
var exceptKind = cmpopts.IgnoreFields(plan.Unrelated{}, "Kind")

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := gocmp.Diff(want, got, exceptKind); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
