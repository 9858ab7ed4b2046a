package ref_test

import (
	"testing"

	"github.com/wobump/wobump/internal/ref"
)

// No two rows are the same counter.
func TestCounterStringAndIs(t *testing.T) {
	counters := map[string]ref.Counter{
		`n`:             {Variable: "n"},
		`N`:             {Variable: "N"},
		`n["a"]`:        {Variable: "n", Key: []string{"a"}},
		`n["a"]["b"]`:   {Variable: "n", Key: []string{"a", "b"}},
		`n["a.b"]`:      {Variable: "n", Key: []string{"a.b"}},
		`n["a\"][\"b"]`: {Variable: "n", Key: []string{`a"]["b`}},
	}
	for want, c := range counters {
		if got := c.String(); got != want {
			t.Errorf("String() = %s, want %s", got, want)
		}
		for spelling, other := range counters {
			if got := c.Is(other); got != (spelling == want) {
				t.Errorf("%s is %s: %t", want, spelling, got)
			}
		}
	}
}
