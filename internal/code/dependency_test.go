package code_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
)

func TestFewDependencies(t *testing.T) {
	for _, c := range []struct{ given, length, sharers, want int }{
		{given: 3, length: 30, sharers: 1, want: 3},
		{given: 80, length: 30, sharers: 1, want: 50},
		{given: 80, length: 30, sharers: 2000, want: 2},
		{given: 1, length: 1 << 20, sharers: 1, want: 0},
	} {
		all := slices.Repeat([]plan.Pattern{plan.Pattern(strings.Repeat("a", c.length))}, c.given)
		if got := len(code.FewDependencies(slices.Values(all), c.sharers)); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
