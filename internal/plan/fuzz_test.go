package plan_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wobump/wobump/internal/plan"
)

func addPlanSeeds(f *testing.F) {
	moved, secret := renamed(`module.m["a.b"].a.b[0]`), resource{address: "a.s", kind: "azurerm_key_vault_secret", before: `"value_wo_version": 6`}
	moved.movedFrom, secret.after = "a.old", `"value_wo_version": "7", "id": "https://kv.vault.azure.net/secrets/db/1"`
	for _, src := range []plan.Source{
		{},
		{JSON: []byte(`{"a": planted}`)},
		redacted(bumped(app).and(`"id": "a", "auth": [{"etag": 1}]`, `"auth": [{}]`).unknowns(`"id": true, "auth": [{"etag": true}]`)),
		redacted(bumped(app), moved, secret, renamed(other).doing("delete,create")),
		redacted(digested("auth")),
		full(resource{before: `"login": [{"serial": 6, "k": 1}]`, after: `"login": [{"serial": 7, "k": 2}]`, sensitive: `"login": true`}),
		document(`"format_version": "1.2", "action_invocations": [{"address": "action.a.b"}], "deferred_changes": [{}]`, bumped(app)),
	} {
		f.Add(src.JSON, src.Schemas, "login[0].serial", int64(target))
	}
	recorded, err := filepath.Glob("testdata/plans/terraform/*.json")
	if err != nil || len(recorded) == 0 {
		f.Fatalf("no recorded plans: %v", err)
	}
	read := func(name string) []byte {
		text, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		return text
	}
	for _, name := range recorded {
		f.Add(read(name), read("testdata/plans/terraform/schemas.json"), "", int64(2))
	}
}

func FuzzReadAndInspect(f *testing.F) {
	addPlanSeeds(f)
	f.Fuzz(func(t *testing.T, text, schemas []byte, attribute string, to int64) {
		src, bump := plan.Source{JSON: text, Schemas: schemas}, plan.Bump{Target: to, Secret: "kv/db", Attribute: attribute}
		p, err := plan.Read(src, []string{attribute})
		if err != nil {
			if p != nil || !isFixedError(err) {
				t.Fatalf("Read = %v, %v", p, err)
			}
			return
		}
		found := p.Inspect([]plan.Bump{bump})
		accountsForEveryChange(t, text, found)

		// A list only ever excuses, and changes no delivery.
		bump.AllowChanges, bump.AllowReplace = everything, everything
		lenient := p.Inspect([]plan.Bump{bump})
		equal(t, lenient.Effects[0].Delivered, found.Effects[0].Delivered)
		for _, u := range lenient.Unrelated {
			if !slices.ContainsFunc(found.Unrelated, func(v plan.Unrelated) bool { return v.Address == u.Address }) {
				t.Errorf("%s is unrelated only under the lists", u.Address)
			}
		}

		// Layout means nothing, down to the depth at which values are compared as text.
		var spaced bytes.Buffer
		if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) < 2000 && json.Indent(&spaced, text, "", "\t") == nil &&
			!bytes.Contains(spaced.Bytes(), bytes.Repeat([]byte("\t"), 32)) {
			src.JSON = spaced.Bytes()
			equal(t, inspect(t, src, bump), lenient)
		}
	})
}

// isFixedError reports whether an error says nothing of the plan but, for a digest, an address.
func isFixedError(err error) bool {
	return errors.Is(err, plan.ErrDigest) || slices.Contains([]string{
		plan.ErrAbsent.Error(), plan.ErrNotUnderstood.Error(),
		plan.ErrNotUnderstood.Error() + " (it has an address longer than 64 KiB)",
		plan.ErrNotUnderstood.Error() + " (it has more than 200000 changes)",
	}, err.Error())
}

// accountsForEveryChange reads the plan again with encoding/json. Whatever that finds to change must be
// a delivery or unrelated, and anything but an update in place must be unrelated.
func accountsForEveryChange(t *testing.T, text []byte, found plan.Findings) {
	t.Helper()
	// These are maps, since a struct's tags would ignore case.
	type object = map[string]json.RawMessage
	doc := decodeAs[object](text)
	if doc == nil {
		t.Fatal("what is no JSON object was read")
	}
	for _, entry := range decodeAs[[]object](doc["resource_changes"]) {
		address, mode := decodeAs[string](entry["address"]), decodeAs[string](entry["mode"])
		actions := strings.Join(decodeAs[[]string](decodeAs[object](entry["change"])["actions"]), ",")
		delivered := slices.Contains(found.Effects[0].Delivered, address)
		unrelated := slices.ContainsFunc(found.Unrelated, func(u plan.Unrelated) bool { return u.Address == address })
		if mode != "data" && mode != "ephemeral" && actions != "no-op" && !unrelated && (actions != "update" || !delivered) {
			t.Errorf("%s (%s) is not in %+v", address, actions, found)
		}
	}
	if others := len(decodeAs[[]object](doc["action_invocations"])) + len(decodeAs[[]object](doc["deferred_changes"])); len(found.Unrelated) < others {
		t.Errorf("%d actions and deferred changes are not in %+v", others, found)
	}
	for _, u := range found.Unrelated {
		if len(u.Details) == 0 || !utf8.ValidString(u.Address+strings.Join(u.Details, " ")) {
			t.Errorf("%q cannot be shown", u.Details)
		}
	}
}

// decodeAs leaves zero what is of another type.
func decodeAs[T any](text []byte) (decoded T) {
	_ = json.Unmarshal(text, &decoded)
	return decoded
}

func FuzzPattern(f *testing.F) {
	f.Add(`module.*["a.*"].a.b[*]`, "m", "a.b")
	f.Add("a.b[\"\xff(", "db_1", `x"].module.y["\`)
	f.Fuzz(func(t *testing.T, text, name, key string) {
		covers := func(pattern, address string) bool { return plan.Pattern(pattern).CoversAny([]string{address}) }
		if plain := utf8.ValidString(text) && !strings.Contains(text, "*"); !covers(text, text) && plain {
			t.Errorf("%q does not cover itself", text)
		}

		quoted, _ := json.Marshal(strings.ReplaceAll(key, "*", ""))
		name = "n" + strings.Map(func(r rune) rune { return 'a' + r%26 }, name)
		module, instance := "module."+name, "["+string(quoted)+"]"
		address := module + instance + ".a." + name + instance
		for _, pattern := range []string{"*", module, module + instance, module + ".a." + name, "module.*.a.*", module + `["*"]`} {
			if !covers(pattern, address) {
				t.Errorf("%s misses %s", pattern, address)
			}
		}
		for _, pattern := range []string{"a." + name, module + "x", module + ".a", module + "[0]", "*.b", module + `["x` + string(quoted[1:]) + "]"} {
			if covers(pattern, address) {
				t.Errorf("%s covers %s", pattern, address)
			}
		}
	})
}
