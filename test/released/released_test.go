package released_test

import (
	"bytes"
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/test/released"
)

var schemas = released.Rule{Prose: []string{"description", "summary", "title"}, Judge: narrows}

var (
	// bounds have the direction in which each gets stricter.
	bounds       = map[string]float64{"minimum": 1, "minLength": 1, "minItems": 1, "maximum": -1, "maxLength": -1, "maxItems": -1}
	restrictions = strings.Fields("enum pattern oneOf allOf not uniqueItems exclusiveMinimum exclusiveMaximum additionalProperties nullable security")
	closedSets   = regexp.MustCompile(`^/components/schemas/(State|Status|Role|Source)$`)
)

// tuned are the defaults that have changed, and that affect only speed. The changelog names each.
var tuned = []string{"/properties/terraform/properties/poll_interval/default"}

// narrows reports whether a part of a schema asks more of its input, or promises less of its output.
func narrows(at string, was, is map[string]any) (broken bool, judged []string) {
	if strings.HasSuffix(at, "/properties") {
		return false, nil
	}
	broken = slices.ContainsFunc(restrictions, func(key string) bool { return was[key] == nil && is[key] != nil }) ||
		required(is["parameters"]) > required(was["parameters"]) ||
		was["requestBody"] == nil && required([]any{is["requestBody"]}) > 0 ||
		is["required"] == true && was["required"] != true ||
		closedSets.MatchString(at) && len(list(is["enum"])) > len(list(was["enum"]))
	for key, stricter := range bounds {
		broken = broken || is[key] != nil && (was[key] == nil || (number(is[key])-number(was[key]))*stricter > 0)
		judged = append(judged, key)
	}
	// What refuses unknown fields is input, which may come to need fewer. A reply may come to have more.
	if is["additionalProperties"] == false {
		broken = broken || slices.ContainsFunc(list(is["required"]), func(name any) bool { return !slices.Contains(list(was["required"]), name) })
		judged = append(judged, "required")
	}
	return broken, judged
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

func number(value any) float64 {
	return reflect.ValueOf(value).Convert(reflect.TypeFor[float64]()).Float()
}

func required(inputs any) (n int) {
	for _, input := range list(inputs) {
		if fields, _ := input.(map[string]any); fields["required"] == true {
			n++
		}
	}
	return n
}

func TestSchemasKeepWhatWasReleased(t *testing.T) {
	released.Each(t, func(t *testing.T, r released.Release) {
		for name, today := range map[string][]byte{"openapi.yaml": api.OpenAPI, "config.schema.json": []byte(api.ConfigSchema)} {
			for _, place := range schemas.Breaks(r.Read(name), today) {
				if !slices.Contains(tuned, place) {
					t.Errorf("%s breaks the release at %s", name, place)
				}
			}
		}
	})
}

func TestReleasedMigrationsAreUnchanged(t *testing.T) {
	released.Each(t, func(t *testing.T, r released.Release) {
		names, err := fs.Glob(r, "migrations/*.sql")
		if err != nil || len(names) == 0 {
			t.Fatalf("the release has no migrations: %v", err)
		}
		for _, name := range names {
			if today, err := os.ReadFile("../../internal/store/" + name); err != nil || !bytes.Equal(today, r.Read(name)) {
				t.Errorf("%s has changed; restore it, and add a new one", name)
			}
		}
	})
}

func TestStoredFieldsKeepTheirNames(t *testing.T) {
	released.Each(t, func(t *testing.T, r released.Release) {
		today := released.StoredFields()
		for field := range strings.Lines(string(r.Read("stored-fields.txt"))) {
			if !slices.Contains(today, field) && !released.Retired(field) {
				t.Errorf("nothing reads %s", field)
			}
		}
	})
}

func TestRetiredNamesAreNotUsedAgain(t *testing.T) {
	for _, field := range released.StoredFields() {
		if released.Retired(field) {
			t.Errorf("an earlier release may have left another value in %s", field)
		}
	}
}

func TestWhatCountsAsABreak(t *testing.T) {
	const was = `
route: {description: Old, parameters: [{name: a}], body: {}}
request: {additionalProperties: false, required: [a], properties: {a: {type: string}, n: {maximum: 5}}}
components: {schemas: {Role: {enum: [r]}}}
reply: {required: [title], properties: {title: {type: string}, state: {enum: [x, y]}}}`
	for _, tc := range []struct{ from, to, breaks string }{
		{"description: Old", "description: New", ""},
		{"[{name: a}]", "[{name: b}, {name: a}]", ""},
		{"required: [title], properties: {", "required: [b, title], properties: {b: {}, ", ""},
		{"[{name: a}]", "[{name: a}, {name: b, required: true}]", "/route"},
		{"[{name: a}]", "[{name: a, required: false}]", ""},
		{"body: {}", "body: {required: true}", "/route/body"},
		{"required: [a]", "required: [a, b]", "/request"},
		{"a: {type: string}", "a: {type: string, maxLength: 9}", "/request/properties/a"},
		{"title: {type: string}", "name: {type: string}", "/reply/properties/title"},
		{"title: {type: string}", "title: {type: integer}", "/reply/properties/title/type"},
		{"required: [a], ", "", ""},
		{"n: {maximum: 5}", "n: {maximum: 6}, pattern: {}", ""},
		{"n: {maximum: 5}", "n: {maximum: 4}", "/request/properties/n"},
		{"description: Old", "requestBody: {required: true}", "/route"},
		{"required: [title], ", "", "/reply/required"},
		{"[r]", "[r, s]", "/components/schemas/Role"},
		{"[x, y]", "[x]", "/reply/properties/state/enum/1"},
	} {
		if got := schemas.Breaks([]byte(was), []byte(strings.Replace(was, tc.from, tc.to, 1))); !slices.Equal(got, strings.Fields(tc.breaks)) {
			t.Errorf("%s for %s breaks %q, want %q", tc.to, tc.from, got, tc.breaks)
		}
	}
}
