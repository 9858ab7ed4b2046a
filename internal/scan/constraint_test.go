package scan

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty/convert"
)

func TestAConversionGivesWhatTheLibrariesGive(t *testing.T) {
	t.Parallel()
	const entry = `object({name = string, n = optional(number, 1), tags = optional(set(string)), inner = optional(object({a = optional(any, "x")}), {})})`
	types := []string{"any", "string", "number", "list(any)", "set(number)", "map(string)", "map(any)", "tuple([string, number])", entry, "map(" + entry + ")", "list(" + entry + ")"}
	values := []string{
		"null", "1", `"7"`, "[]", "{}", `["1", 1]`, `[null, "a"]`, `[[1], ["a", "b"]]`, `{name = 1, more = true}`, `{name = "a", n = null, tags = [1, 1]}`,
		`[{name = "a"}, {name = "b", inner = {a = 1}}]`, `{a = {name = "a"}, b = null}`,
	}
	for _, kind := range types {
		for _, text := range values {
			b := &budget{}
			typeCode, _ := parseExpression(kind, hcl.Range{})
			valueCode, _ := parseExpression(text, hcl.Range{})
			wanted, defaults, err := b.typeConstraint(typeCode)
			if err != nil {
				t.Fatal(err)
			}
			value, _ := valueCode.Value(nil)
			got, fits := conversion{budget: b}.convert(value, wanted, defaults)
			if defaults != nil {
				value = defaults.Apply(value)
			}
			if want, err := convert.Convert(value, wanted); fits != (err == nil) || fits && !got.RawEquals(want) {
				t.Errorf("%s as %s is %#v, want %#v (error %v)", text, kind, got, want, err)
			}
		}
	}
}
