package counter_test

import (
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"pgregory.net/rapid"

	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/property"
)

func TestWriteChangesOnlyTheCounter(t *testing.T) {
	t.Parallel()
	rapid.Check(t, writeChangesOnlyTheCounter)
}

func FuzzWriteChangesOnlyTheCounter(f *testing.F) { property.Fuzz(f, writeChangesOnlyTheCounter) }

func writeChangesOnlyTheCounter(t *rapid.T) {
	from, to := rapid.Int64Range(0, counter.Max).Draw(t, "from"), rapid.Int64Range(0, counter.Max).Draw(t, "to")
	marked, key := drawValue(t, strconv.FormatInt(from, 10))
	with := func(n int64) string { return strings.Replace(marked, here, strconv.FormatInt(n, 10), 1) }
	if n, err := read(with(from), key); n != from || err != nil {
		t.Fatalf("Read(%q, %q) = %d, %v", with(from), key, n, err)
	}
	written, err := write(with(from), key, to)
	if written != with(to) || err != nil {
		t.Fatalf("Write(%q, %q, %d) = %q, %v", with(from), key, to, written, err)
	}
	before, ok := evaluate(with(from))
	if after, _ := evaluate(written); !ok || !differOnlyAt(key, before, after, from, to) {
		t.Fatalf("%q evaluates to %#v, and %q to %#v", with(from), before, written, after)
	}
}

// evaluate gives a value the meaning that Terraform does.
func evaluate(value string) (cty.Value, bool) {
	expr, diags := hcljson.ParseExpression([]byte(value), "")
	if !json.Valid([]byte(value)) {
		var native hclsyntax.Expression
		native, diags = hclsyntax.ParseExpression([]byte(value+"\n"), "", hcl.InitialPos)
		expr = native
	}
	if diags.HasErrors() {
		return cty.NilVal, false
	}
	v, diags := expr.Value(nil)
	return v, !diags.HasErrors()
}

// differOnlyAt reports whether the number at key goes from one to the other, and all else stays.
func differOnlyAt(key []string, before, after cty.Value, from, to int64) bool {
	if after == cty.NilVal || !before.Type().Equals(after.Type()) {
		return false
	}
	if len(key) == 0 {
		return isNumber(before, from) && isNumber(after, to)
	}
	name := cty.NormalizeString(key[0])
	if !before.Type().IsObjectType() || !before.Type().HasAttribute(name) {
		return false
	}
	for other, v := range before.AsValueMap() {
		if other != name && !v.RawEquals(after.GetAttr(other)) {
			return false
		}
	}
	return differOnlyAt(key[1:], before.GetAttr(name), after.GetAttr(name), from, to)
}

func isNumber(v cty.Value, n int64) bool {
	if v.Type() == cty.String {
		v = cty.StringVal(strings.TrimSpace(v.AsString()))
	}
	number, err := convert.Convert(v, cty.Number)
	return err == nil && number.RawEquals(cty.NumberIntVal(n))
}

var (
	// costly matches what could take long to evaluate, or make the evaluator panic.
	costly = regexp.MustCompile(`[eE][-+]?\d{3}|for|[/%*]\s*[-(\d"]`)
	// ourWords matches an error that is made of fixed phrases.
	ourWords = regexp.MustCompile(`^the (key is missing|counter is not a whole number): [a-zA-Z\d ,$%()]+$`)
)

func FuzzWriteReadsBack(f *testing.F) {
	f.Add(`41`, "", uint32(7))
	for _, seed := range []string{
		`{a = 1}`, `{"a": "1"}`, "{s = <<E\n${1}\nE\n(\"a\") = (1) /**/}", `{"%{if a}b%{endif}" = 1}`, "\ufeff{b = 1, a = \" 01.0 \"}\r\n",
		`{a = "hunter2"}`, `{a = 1, b = hunter2(`, `{"a": 1, "a": 2}`, `{a = {7 = 1, 8.0 = 2}}`, `{"a": {"8": 1}, "l": [{"a": 1}]}`,
	} {
		f.Add(seed, "a", uint32(12))
		f.Add(seed, "a/8", uint32(0))
	}
	f.Fuzz(func(t *testing.T, value, path string, n uint32) {
		key, to := strings.FieldsFunc(path, func(r rune) bool { return r == '/' }), int64(n)
		from, readErr := read(value, key)
		written, err := write(value, key, to)
		if readErr != nil {
			if err == nil || err.Error() != readErr.Error() || errors.Is(err, counter.ErrMissing) == errors.Is(err, counter.ErrNotInteger) {
				t.Fatalf("Read fails with %v, and Write with %v", readErr, err)
			}
			if !ourWords.MatchString(err.Error()) || strings.Contains(err.Error(), planted) {
				t.Fatalf("the error quotes the value: %v", err)
			}
			return
		}
		if got, readErr := read(written, key); got != to || readErr != nil {
			t.Fatalf("Write = %q, %v, in which Read finds %d, %v", written, err, got, readErr)
		}
		if !oneNumberReplaced(value, written, strconv.FormatInt(to, 10)) {
			t.Fatalf("Write = %q, which changes more than one number", written)
		}
		if costly.MatchString(value) {
			return
		}
		if before, ok := evaluate(value); ok {
			if after, _ := evaluate(written); !differOnlyAt(key, before, after, from, to) {
				t.Fatalf("it evaluates to %#v, and %q to %#v", before, written, after)
			}
		}
	})
}

var digits = regexp.MustCompile(`\d+`)

func oneNumberReplaced(before, after, number string) bool {
	for _, at := range digits.FindAllStringIndex(before, -1) {
		if before[:at[0]]+number+before[at[1]:] == after {
			return true
		}
	}
	return false
}
