package terraform_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/sim/terraform"
)

const someSchemas = `{"format_version":"1.0","provider_schemas":{"p":{}}}`

var digest = regexp.MustCompile(`"[0-9a-f]{64}"`)

func redact(t *testing.T, r terraform.Redaction, plan string) string {
	t.Helper()
	redacted, err := r.Apply([]byte(plan), []byte(someSchemas))
	if err != nil {
		t.Fatal(err)
	}
	return string(redacted)
}

// lettered writes A for the first digest, B for the next that differs, and so on.
func lettered(text string) string {
	var seen []string
	return digest.ReplaceAllStringFunc(text, func(d string) string {
		if !slices.Contains(seen, d) {
			seen = append(seen, d)
		}
		return string(rune('A' + slices.Index(seen, d)))
	})
}

func TestRedactionHidesWhatIsMarked(t *testing.T) {
	for name, c := range map[string]struct {
		value, mark string
		nulls       bool
		want        string
	}{
		"nothing marked":      {value: `{"a":1,"b":[2]}`, mark: `{"b":[false]}`, want: `{"a":1,"b":[2]}`},
		"any type":            {value: `{"a":1,"b":"1","c":[1]}`, mark: `{"a":true,"b":true,"c":true}`, want: `{"a":A,"b":B,"c":C}`},
		"equal values":        {value: `{"a":"x","b":"x"}`, mark: `{"a":true,"b":true}`, want: `{"a":A,"b":A}`},
		"inside a block":      {value: `{"l":[{"a":1},{"a":2,"b":3}]}`, mark: `{"l":[{},{"a":true}]}`, want: `{"l":[{"a":1},{"a":A,"b":3}]}`},
		"the whole":           {value: `{"a":1}`, mark: `true`, want: `A`},
		"a null":              {value: `{"a":null}`, mark: `{"a":true}`, want: `{"a":null}`},
		"a null, with Nulls":  {value: `{"a":null,"b":null}`, mark: `{"a":true}`, nulls: true, want: `{"a":A,"b":null}`},
		"an unknown stays so": {value: `{}`, mark: `{"a":true}`, nulls: true, want: `{}`},
		"a long number":       {value: `{"a":9007199254740993}`, mark: `{}`, want: `{"a":9007199254740993}`},
	} {
		t.Run(name, func(t *testing.T) {
			change := func(value string) string {
				return `{"after":` + value + `,"after_sensitive":` + c.mark + `,"before":` + value + `,"before_sensitive":` + c.mark + `}`
			}
			for _, place := range []string{`"resource_changes":[{"change":?}]`, `"resource_drift":[{"change":?}]`, `"output_changes":{"o":?}`} {
				got := lettered(redact(t, terraform.Redaction{Nulls: c.nulls}, "{"+strings.Replace(place, "?", change(c.value), 1)+"}"))
				if want := strings.Replace(place, "?", change(c.want), 1); !strings.Contains(got, want) {
					t.Errorf("got %s, want it to hold %s", got, want)
				}
			}
		})
	}
}

func TestEachSideGoesByItsOwnMark(t *testing.T) {
	got := lettered(redact(t, terraform.Redaction{}, `{"output_changes":{"o":{"before":1,"after":2,"after_sensitive":true}}}`))
	if want := `{"after":A,"after_sensitive":true,"before":1}`; !strings.Contains(got, want) {
		t.Errorf("got %s, want it to hold %s", got, want)
	}
}

func TestTheSaltChangesEveryDigest(t *testing.T) {
	const plan = `{"output_changes":{"o":{"after":1,"after_sensitive":true}}}`
	if one, other := redact(t, terraform.Redaction{Salt: "a"}, plan), redact(t, terraform.Redaction{Salt: "b"}, plan); one == other {
		t.Errorf("both salts give %s", one)
	}
}

func TestARedactedPlanHasOnlyTheRenderersMembers(t *testing.T) {
	const plan = `{"format_version":"1.2","variables":{},"configuration":{},"prior_state":{},"planned_values":{},"complete":true,
		"errored":false,"relevant_attributes":[],"deferred_changes":[],"action_invocations":[]}`
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(redact(t, terraform.Redaction{}, plan)), &members); err != nil {
		t.Fatal(err)
	}
	want := map[string]string{
		"plan_format_version": `"1.2"`, "provider_format_version": `"1.0"`, "provider_schemas": `{"p":{}}`,
		"relevant_attributes": "[]", "deferred_changes": "[]", "action_invocations": "[]",
	}
	if !maps.EqualFunc(members, want, func(got json.RawMessage, want string) bool { return string(got) == want }) {
		t.Errorf("got %s, want %s", members, want)
	}
}

func TestAnErroredPlanIsRedactedToNothing(t *testing.T) {
	if got := redact(t, terraform.Redaction{}, `{"format_version":"1.2","errored":true,"resource_changes":[{"change":{}}]}`); got != "{}" {
		t.Errorf("got %s", got)
	}
}

func TestRedactionRefusesWhatIsNoJSON(t *testing.T) {
	for _, c := range [][2]string{{"{", someSchemas}, {"{}", ""}} {
		if got, err := (terraform.Redaction{}).Apply([]byte(c[0]), []byte(c[1])); err == nil {
			t.Errorf("%q gives %s", c, got)
		}
	}
}
