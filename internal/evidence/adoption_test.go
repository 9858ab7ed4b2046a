package evidence_test

import (
	"testing"

	"github.com/wobump/wobump/internal/evidence"
	"github.com/wobump/wobump/internal/plan"
)

func TestEachAdoptionHasItsOwnAnswer(t *testing.T) {
	s := newScene()
	run := *s.ran(day, bumped)
	p, err := plan.Read(s.plans[run.ID], nil)
	if err != nil {
		t.Fatal(err)
	}
	inquiry := evidence.AskOf([]evidence.Adoption{
		{Address: "role.db", Number: 7, ChangedAt: s.Now.Add(-2 * day)},
		{Address: "role.db", Number: 8, ChangedAt: s.Now.Add(-2 * day)},
		{Address: "role.other", Number: 7, ChangedAt: s.Now.Add(-2 * day)},
		{Address: "role.db", Number: 7, ChangedAt: s.Now},
	})
	inquiry.Listed(s.runs, false)
	inquiry.Take(run, p)
	days := inquiry.FirstDays()
	for i, wantBehind := range []bool{false, true, true, true} {
		if got := days[i].Fault != nil; got != wantBehind || days[i].Inconclusive {
			t.Errorf("adoption %d: got %+v", i, days[i])
		}
	}
}
