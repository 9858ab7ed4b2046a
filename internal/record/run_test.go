package record_test

import (
	"slices"
	"testing"

	"github.com/wobump/wobump/internal/record"
)

func TestAddresses(t *testing.T) {
	d := record.Deliveries{To: map[string][]string{"1": {"c.c", "a.a"}, "2": {"b.b", "a.a"}}}
	if got, want := d.Addresses(), []string{"a.a", "b.b", "c.c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMayDeliver(t *testing.T) {
	ask(t, func(d record.Deliveries) bool { return d.MayDeliver(&rotation{ID: "1"}) }, []answer[record.Deliveries, bool]{
		{"the plan delivers it", record.Deliveries{To: map[string][]string{"1": {"a.b"}}}, true},
		{"the plan delivers another", record.Deliveries{To: map[string][]string{"1": {}, "2": {"a.b"}}}, false},
		{"the plan is unreadable", record.Deliveries{Unreadable: true}, true},
	})
}

func TestHarms(t *testing.T) {
	ask(t, func(run *record.Run) int { return len(run.Harms()) }, []answer[*record.Run, int]{
		{"there is no run", nil, 0},
		{"it has not been judged", &record.Run{}, 0},
		{"a bump is to be taken back", &record.Run{Verdict: &record.Verdict{TakeBack: []record.Harm{{Target: 8}}}}, 1},
	})
}

func TestTargetingHelps(t *testing.T) {
	elsewhere := &record.Verdict{Elsewhere: true}
	ask(t, (*record.Run).TargetingHelps, []answer[*record.Run, bool]{
		{"the drift lies elsewhere", &record.Run{Verdict: elsewhere}, true},
		{"it lies on a rotated resource", &record.Run{Verdict: &record.Verdict{}}, false},
		{"the run is targeted already", &record.Run{Verdict: elsewhere, Targets: []string{"a.b"}}, false},
		{"the run has not been judged", &record.Run{}, false},
	})
}
