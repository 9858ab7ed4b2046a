package rotation

import (
	"testing"
	"time"
)

// The rules that span several steps are tested through the assembled server, in package app.

func TestTooOld(t *testing.T) {
	for setting, want := range map[string]bool{
		"1.10.5": true, "0.15.5": true, "~> 1.9.0": true, "< 1.11": true, ">= 1.5, <= 1.10.9": true, "~>0.14": true,
		"1.11.0": false, "1.15.5": false, "~> 1.9": false, "~> 1.12.0": false, ">= 1.0": false, "<= 1.11": false,
		"!= 1.11.0": false, "> 1.11.0": false, "latest": false, "": false,
	} {
		if got := tooOld(setting); got != want {
			t.Errorf("tooOld(%q) = %t, want %t", setting, got, want)
		}
	}
}

func TestFreeFromSkipsWhatOtherCountersMayDeliver(t *testing.T) {
	own := &Tally{InFlight: []int64{21}}
	u := WorkspaceUnit{WorkspaceRecord: WorkspaceRecord{Tallies: map[string]*Tally{
		"own": own, "landed": {Highest: 30}, "a": {InFlight: []int64{8, 10}}, "b": {InFlight: []int64{9}}, "c": {InFlight: []int64{11, 12}},
	}}}
	for from, want := range map[int64]int64{7: 7, 8: 13, 12: 13, 13: 13, 21: 21, 30: 30} {
		if got := u.freeFrom(from, own); got != want {
			t.Errorf("freeFrom(%d) = %d, want %d", from, got, want)
		}
	}
}

func TestListThatIsCutOffProvesNothing(t *testing.T) {
	now := time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)
	reached := &Rotation{ID: "1", State: Failed, Bump: &Bump{To: 8, At: now, After: "run-1"}}
	beyond := &Rotation{ID: "2", State: Failed, Bump: &Bump{To: 9, At: now, After: "run-0"}}
	u := WorkspaceUnit{Ledger: Ledger{Now: now, Rotations: []*Rotation{reached, beyond}}}
	u.Review(&Workspace{CurrentRun: "run-2"}, History{Cut: true, Runs: []RunStatus{
		{ID: "run-2", Phase: PhaseDiscarded, CreatedAt: now},
		{ID: "run-1", Phase: PhaseDiscarded, CreatedAt: now},
	}})
	delivered := Deliveries{To: map[string][]string{"1": {"a.b"}, "2": {"a.b"}}}
	if !reached.provenBy(RunStatus{}, delivered) || beyond.provenBy(RunStatus{}, delivered) || !beyond.Bump.Spent {
		t.Errorf("within the list: %+v; beyond it: %+v", reached.Bump, beyond.Bump)
	}
}

func TestRunCreatedWithAutoApplyIsDiscarded(t *testing.T) {
	r := &Rotation{ID: "1", State: Running, Bump: &Bump{To: 8}}
	u := WorkspaceUnit{
		Ledger:          Ledger{NewID: func() string { return "id" }, Rotations: []*Rotation{r}},
		WorkspaceRecord: WorkspaceRecord{Run: &Run{Members: []string{r.ID}}},
	}
	u.Created(RunStatus{ID: "run-1", AutoApply: true})
	if act := u.Follow(RunStatus{ID: "run-1", Phase: PhaseWaiting}, Obstruction{}); act != Discard {
		t.Fatalf("act = %d, want Discard", act)
	}
	u.Finish(RunStatus{ID: "run-1", Phase: PhaseDiscarded}, nil)
	if r.State != Failed || r.Reason != RunRefused {
		t.Errorf("the rotation is %s/%s, want failed/run_refused", r.State, r.Reason)
	}
}
