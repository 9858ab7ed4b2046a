package counter_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/counter"
)

func TestASpeltValueEvaluatesToItself(t *testing.T) {
	t.Parallel()
	inner := cty.ObjectVal(map[string]cty.Value{"for": cty.NumberIntVal(7), `a "b" ${c}`: cty.StringVal("%{d}\n")})
	value := cty.ObjectVal(map[string]cty.Value{"for": inner})
	spelt := counter.Spell(value)
	if got, ok := evaluate(spelt); !ok || !got.RawEquals(value) {
		t.Errorf("%s evaluates to %#v", spelt, got)
	}
	if n, err := read(spelt, key("for", "for")); n != 7 || err != nil {
		t.Errorf("Read(%s) = %d, %v; want 7", spelt, n, err)
	}
}

func TestQuoteEscapesTemplates(t *testing.T) {
	t.Parallel()
	if got, want := counter.Quote(`a"${b}`), `"a\"$${b}"`; got != want {
		t.Errorf("Quote = %s, want %s", got, want)
	}
}
