package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressWithoutATerminal(t *testing.T) {
	for _, tc := range []struct {
		name         string
		total, steps int
		stepTakes    time.Duration
		want         string
	}{
		{"a quick stage is silent", 3, 3, 100 * time.Millisecond, ""},
		{"a stage without work is silent", 0, 1, time.Minute, ""},
		{
			"a slow stage has a line soon, then at a pace, and at its end", 3, 3, 7 * time.Second,
			"Planning: 0 of 3 after 2s\nPlanning: 2 of 3 after 17s\nPlanning: 3 of 3 after 21s\n",
		},
		{"a stage that is cut short says how far it came", 3, 1, 3 * time.Second, "Planning: 0 of 3 after 2s\nPlanning: 1 of 3 after 3s\n"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var stderr strings.Builder
				step, done := (&console{err: newPrinter(&stderr)}).progress("Planning", tc.total)
				for range tc.steps {
					time.Sleep(tc.stepTakes)
					step()
				}
				done()
				if got := stderr.String(); got != tc.want {
					t.Errorf("got\n%swant\n%s", got, tc.want)
				}
			})
		})
	}
}
