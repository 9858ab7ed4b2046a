package record_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
)

func TestOpenAndLive(t *testing.T) {
	type answers struct{ open, live bool }
	for state, want := range map[record.State]answers{
		record.Pending: {true, true}, record.Blocked: {true, true}, record.Running: {true, true}, record.Held: {true, true},
		record.Failed:  {false, true},
		record.Applied: {}, record.Superseded: {}, record.Canceled: {},
	} {
		if got := (answers{state.Open(), state.Live()}); got != want {
			t.Errorf("%s: got %+v, want %+v", state, got, want)
		}
	}
}

// The page on reasons has a section for each live state, with a row for each of its reasons.
func TestConditionsHasThoseOfTheDocs(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/reasons.md")
	if err != nil {
		t.Fatal(err)
	}
	var want []record.Condition
	for state, codes := range map[record.State][]reason.Code{
		record.Applied: {"", "other_run"}, record.Superseded: {""}, record.Canceled: {"", "binding_removed", "not_due", "changed_outside"},
	} {
		for _, code := range codes {
			want = append(want, record.Condition{State: state, Reason: code})
		}
	}
	row := regexp.MustCompile("(?m)^\\| `(\\w+)`")
	for section := range strings.SplitSeq(string(page), "\n## ") {
		heading, text, _ := strings.Cut(section, "\n")
		for _, match := range row.FindAllStringSubmatch(text, -1) {
			c := record.Condition{State: record.State(strings.ToLower(heading)), Reason: reason.Code(match[1])}
			// A counter in the environment is only a warning of wobump check.
			if c.State.Live() && c.Reason != reason.VariableInEnvironment {
				want = append(want, c)
			}
		}
	}
	all := record.Conditions()
	for _, c := range want {
		if !slices.Contains(all, c) {
			t.Errorf("Conditions lacks %v", c)
		}
	}
}

func TestTriggers(t *testing.T) {
	if got, want := record.Triggers(), []record.Trigger{"event", "sweep", "manual", "renewal"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
