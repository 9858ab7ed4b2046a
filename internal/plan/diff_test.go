package plan_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/plan"
)

// changing is a redacted plan in which only db_role.app changes.
func changing(before, after string) plan.Source {
	return redacted(resource{before: before, after: after})
}

func TestVersionAttributes(t *testing.T) {
	named := func(attribute string) plan.Bump { return plan.Bump{Attribute: attribute} }
	login := changing(`"login": [{"serial": 6}]`, `"login": [{"serial": 7}]`)
	play(t, []scene{
		{name: "number", plan: redacted(bumped(app)), delivered: toApp},
		{name: "string", plan: changing(`"password_wo_version": "6"`, `"password_wo_version": "7"`), delivered: toApp},
		{name: "revision", plan: changing(`"set_wo_revision": 6`, `"set_wo_revision": 7`), delivered: toApp},
		{name: "nested block", plan: changing(`"auth": [{"secret_wo_version": 6}]`, `"auth": [{"secret_wo_version": 7}]`), delivered: toApp},
		{name: "sensitive_body_version", plan: changing(`"sensitive_body_version": {"a.b": "6"}`, `"sensitive_body_version": {"a.b": "7"}`), delivered: toApp},
		{name: "two on one resource", plan: redacted(bumped(app).and(`"key_wo_version": 2`, `"key_wo_version": 7`)), delivered: toApp},
		{name: "another name", plan: changing(`"version": 6`, `"version": 7`), unrelated: elsewhere(app, "version")},
		{name: "the suffix inside a name", plan: changing(`"a_wo_versions": 6`, `"a_wo_versions": 7`), unrelated: elsewhere(app, "a_wo_versions")},
		{name: "named by leaf", plan: login, bump: named("serial"), delivered: toApp},
		{name: "named by path", plan: login, bump: named("login[0].serial"), delivered: toApp},
		{name: "another path is named", plan: login, bump: named("login[1].serial"), unrelated: elsewhere(app, "login[0].serial")},
		{name: "the block is named", plan: login, bump: named("login"), unrelated: elsewhere(app, "login[0].serial")},
		{name: "a name adds to the convention", plan: redacted(bumped(app)), bump: named("serial"), delivered: toApp},
	})
}

func TestOnlyARiseToTheTargetDelivers(t *testing.T) {
	version := func(from, to string) plan.Source {
		return changing(`"password_wo_version": `+from, `"password_wo_version": `+to)
	}
	differs, first := elsewhere(app, "password_wo_version"), beside("password_wo_version set for the first time")
	play(t, []scene{
		{name: "a rise by several", plan: version("2", "7"), delivered: toApp},
		{name: "short of it", plan: version("5", "6"), unrelated: differs},
		{name: "past it", plan: version("6", "8"), unrelated: differs},
		{name: "a fall to it", plan: version("9", "7"), unrelated: differs},
		{name: "to null", plan: version("7", "null"), unrelated: differs},
		{name: "the same number spelt otherwise", plan: version(`"07"`, `"7"`), unrelated: differs},
		{name: "a fraction", plan: version("6", "7.5"), unrelated: differs},
		{name: "from a word", plan: version(`"v1"`, `"7"`), unrelated: differs},
		{name: "from null", plan: version("null", "7"), delivered: toApp, unrelated: first},
		{name: "from 0", plan: version("0", "7"), delivered: toApp, unrelated: first},
		{name: "from an empty string", plan: version(`""`, `"7"`), delivered: toApp, unrelated: first},
		{name: "beside a stranger's", plan: redacted(bumped(app).and(`"key_wo_version": 1`, `"key_wo_version": 2`)), delivered: toApp, unrelated: beside("key_wo_version")},
	})
}

func TestDifferencesBesideADelivery(t *testing.T) {
	tests := []struct {
		name, before, after string
		want                []string
	}{
		{"equal but for layout", `"tags": {"a": 1, "b": [2]}`, `"tags": {"b":[ 2 ],"a":1}`, nil},
		{"null and missing", `"zone": null`, ``, nil},
		{"to null", `"zone": "1"`, `"zone": null`, []string{"zone"}},
		{"several, in order", `"b": 1, "a": 1`, `"b": 2, "a": 2`, []string{"a", "b"}},
		{"a key comes and one goes", `"tags": {"a": "1"}`, `"tags": {"b": "1"}`, []string{"tags.a", "tags.b"}},
		{"a list grows", `"ips": [1]`, `"ips": [1, 2]`, []string{"ips[1]"}},
		{"a list grows by a null", `"ips": [1]`, `"ips": [1, null]`, []string{"ips"}},
		{"a list grows by a null, after a delivery", `"auth": [{"secret_wo_version": 6}]`, `"auth": [{"secret_wo_version": 7}, null]`, []string{"auth"}},
		{"a key with an escape", `"tags": {"\u003c": 1, "\u003e": 1}`, `"tags": {"\u003c": 1, "\u003e": 2}`, []string{"tags.>"}},
		{"a key spelt in two ways, which errs towards a hold", `"tags": {"<": 1}`, `"tags": {"\u003c": 1}`, []string{"tags.<", "tags.<"}},
		{"a key twice", `"tags": {"a": 1, "a": 1}`, `"tags": {"a": 2, "a": 1}`, []string{"tags.a"}},
		{"an empty block comes", `"auth": []`, `"auth": [{"user": null}]`, []string{"auth[0]"}},
		{"an empty block goes", `"network": {"ip": null}`, `"network": null`, []string{"network"}},
		{"another type", `"body": []`, `"body": {}`, []string{"body"}},
		{"a known computed value", `"id": "a"`, `"id": "b"`, []string{"id"}},
		{"write-only", `"password_wo": null`, `"password_wo": "digest"`, nil},
		{"write-only in a block", `"auth": [{"secret_wo": "a"}]`, `"auth": [{"secret_wo": "b"}]`, nil},
		{"write-only by name alone", `"other_wo": "a"`, `"other_wo": "b"`, []string{"other_wo"}},
	}
	var scenes []scene
	for _, tt := range tests {
		s := scene{name: tt.name, plan: redacted(bumped(app).and(tt.before, tt.after)), delivered: toApp}
		if tt.want != nil {
			s.unrelated = beside(tt.want...)
		}
		scenes = append(scenes, s)
	}
	play(t, scenes)
}

func TestUnknownValues(t *testing.T) {
	turning := func(before, after, marks string) resource { return bumped(app).and(before, after).unknowns(marks) }
	id := turning(`"id": "a"`, ``, `"id": true`)
	schemaless, fullWithoutSchemas := id, full(id)
	schemaless.kind, fullWithoutSchemas.Schemas = "other_role", nil
	play(t, []scene{
		{name: "computed", plan: redacted(id), delivered: toApp},
		{name: "computed, in a full plan", plan: full(id), delivered: toApp},
		{name: "inside a computed value", plan: redacted(turning(`"metadata": [{"a": 1}]`, `"metadata": [{}]`, `"metadata": [{"a": true}]`)), delivered: toApp},
		{name: "computed, in a list block", plan: redacted(turning(`"auth": [{"etag": 1}]`, `"auth": [{}]`, `"auth": [{"etag": true}]`)), delivered: toApp},
		{name: "computed, in a single block", plan: redacted(turning(`"network": {"ip": 1}`, `"network": {}`, `"network": {"ip": true}`)), delivered: toApp},
		{name: "computed, in a nested type", plan: redacted(turning(`"users": {"x": {"uid": 1}}`, `"users": {"x": {}}`, `"users": {"x": {"uid": true}}`)), delivered: toApp},
		{name: "empty shells", plan: redacted(turning(`"auth": [{"user": "a"}]`, `"auth": [{"user": "a"}]`, `"auth": [{}], "true": false`)), delivered: toApp},
		{name: "computed and optional", plan: redacted(turning(`"body": "a"`, ``, `"body": true`)), delivered: toApp, unrelated: beside("body")},
		{name: "optional, from null", plan: redacted(turning(`"zone": null`, ``, `"zone": true`)), delivered: toApp, unrelated: beside("zone")},
		{name: "optional, in a block that looks unchanged", plan: redacted(turning(`"auth": [{}]`, `"auth": [{}]`, `"auth": [{"user": true}]`)), delivered: toApp, unrelated: beside("auth[0].user")},
		{name: "a key named like a computed attribute", plan: redacted(turning(`"users": {}`, `"users": {}`, `"users": {"uid": true}`)), delivered: toApp, unrelated: beside("users.uid")},
		{name: "a type without a schema", plan: redacted(schemaless), delivered: toApp, unrelated: beside("id")},
		{name: "a plan without schemas", plan: fullWithoutSchemas, delivered: toApp, unrelated: beside("id")},
		{name: "the version itself", plan: redacted(resource{before: `"password_wo_version": 6`, unknown: `"password_wo_version": true`}), unrelated: elsewhere(app, "password_wo_version")},
		{name: "computed, without a delivery", plan: redacted(resource{before: `"id": "a"`, unknown: `"id": true`}), unrelated: elsewhere(app, "update")},
	})
}

// digested is a resource whose one attribute changes behind a digest.
func digested(name string) resource {
	key := `"` + name + `": `
	return resource{before: key + `"` + strings.Repeat("1", 64) + `"`, after: key + `"` + strings.Repeat("f", 64) + `"`, sensitive: key + "true"}
}

func TestAVersionBehindADigestIsUnreadable(t *testing.T) {
	fromNull := digested("password_wo_version")
	fromNull.before = `"password_wo_version": null`
	tests := []struct {
		name, attribute string
		resource        resource
	}{
		{"the attribute", "", digested("password_wo_version")},
		{"from null", "", fromNull},
		{"a block around it", "", digested("auth")},
		{"a nested type around it", "", digested("users")},
		{"sensitive_body_version", "", digested("sensitive_body_version")},
		{"a named attribute", "serial", digested("serial")},
		{"a block around one named by leaf", "serial", digested("login")},
		{"a block around one named by path", "login[0].serial", digested("login")},
		{"a map around one named by path", "triggers.serial", digested("triggers")},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := plan.Read(redacted(tt.resource), []string{tt.attribute})
			if !errors.Is(err, plan.ErrDigest) {
				t.Fatalf("Read = %v, want ErrDigest", err)
			}
			equal(t, err.Error(), plan.ErrDigest.Error()+" (db_role.app)")
		})
	}
}

func TestOtherDigests(t *testing.T) {
	play(t, []scene{
		{name: "equal", plan: redacted(bumped(app).and(`"auth": "ab"`, `"auth": "ab"`).hiding(`"auth": true`)), delivered: toApp},
		{name: "equal, over a name with true in it", plan: redacted(bumped(app).and(`"auth": "ab"`, `"auth": "ab"`).hiding(`"auth": true`).unknowns(`"auth": [{"true_client_ip": []}]`)), delivered: toApp},
		{name: "a plain attribute", plan: redacted(digested("admin_key")), unrelated: elsewhere(app, "admin_key")},
		{name: "a block without a version", plan: redacted(digested("login")), unrelated: elsewhere(app, "login")},
		{name: "a name that only begins a named path", plan: redacted(digested("log")), bump: plan.Bump{Attribute: "login[0].serial"}, unrelated: elsewhere(app, "log")},
	})
}

// Whatever is sensitive here is spelt "planted", and no expected finding holds that word.
func TestAFullPlanShowsNothingSensitive(t *testing.T) {
	data := func(before, after string) plan.Source {
		return full(resource{before: `"data": ` + before, after: `"data": ` + after, sensitive: `"data": true`})
	}
	login := full(resource{before: `"login": [{"serial": 6}]`, after: `"login": [{"serial": 7}]`, sensitive: `"login": true`})
	unmarkedAfter := data(`{"planted": "a"}`, `{}`)
	unmarkedAfter.JSON = []byte(strings.Replace(string(unmarkedAfter.JSON), `"after_sensitive": {"data": true}`, `"after_sensitive": {}`, 1))
	play(t, []scene{
		{name: "a sensitive version", plan: full(bumped(app).hiding(`"password_wo_version": true`)), delivered: toApp},
		{name: "a value", plan: data(`"planted-a"`, `"planted-b"`), unrelated: elsewhere(app, "data")},
		{name: "keys", plan: data(`{"planted-a": 1}`, `{"planted-b": {"planted-c": 1}}`), unrelated: elsewhere(app, "data")},
		{name: "keys that were sensitive", plan: unmarkedAfter, unrelated: elsewhere(app, "data")},
		{name: "a delivery inside", plan: data(`{"planted": {"a_wo_version": 6}}`, `{"planted": {"a_wo_version": 7}}`), delivered: toApp},
		{name: "a stranger's version inside", plan: data(`{"planted_wo_version": 1}`, `{"planted_wo_version": 2}`), unrelated: elsewhere(app, "data")},
		{name: "a first version inside", plan: data(`{}`, `{"planted_wo_version": 7}`), delivered: toApp, unrelated: beside("data set for the first time")},
		{name: "a version inside, named by path", plan: login, bump: plan.Bump{Attribute: "login[0].serial"}, delivered: toApp},
	})
}

func TestNestingIsComparedToALimit(t *testing.T) {
	nested := func(depth int, version string) string {
		return strings.Repeat(`"a": {`, depth-1) + `"b_wo_version": ` + version + strings.Repeat("}", depth-1)
	}
	play(t, []scene{
		{name: "at it", plan: changing(nested(32, "6"), nested(32, "7")), delivered: toApp},
		{name: "below it", plan: changing(nested(33, "6"), nested(33, "7")), unrelated: elsewhere(app, "a"+strings.Repeat(".a", 31))},
		{name: "unchanged below it", plan: redacted(bumped(app).and(nested(500, "6"), nested(500, "6"))), delivered: toApp},
	})
}
