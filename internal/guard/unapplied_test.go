package guard_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

// unapplied gives our run a configuration that nobody is known to have applied.
func (s *scene) unapplied() {
	s.seen.ID, s.seen.Configuration, s.Run.Configuration = s.Run.ID, "cv-2", "cv-2"
	s.Applied = record.AppliedCode{Configuration: "cv-2", NeverUpTo: s.Run.ID}
}

func TestWantsRuns(t *testing.T) {
	afterOurLast := func(s *scene) { s.unapplied(); s.Applied.NeverUpTo, s.Reviewed.CurrentRun = "run-0", "run-0" }
	unknown := func(s *scene) { s.unapplied(); s.Applied = record.AppliedCode{Configuration: "cv-1"} }
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) bool { return guard.WantsRuns(ws, s.seen) }, []row[bool]{
		{"a configuration that is news is looked for", unknown, true},
		{"not under always", func(s *scene) { unknown(s); s.always() }, false},
		{"but for a guarded neighbour", func(s *scene) { unknown(s); s.always(); s.neighbour() }, true},
		{"not if the run names none", asItIs, false},
		{"a yes is remembered", func(s *scene) { s.unapplied(); s.Applied.NeverUpTo = "" }, false},
		{"a no stands for the run that asked", (*scene).unapplied, false},
		{"and for our next", afterOurLast, false},
		{"unless somebody's run came before the bump", func(s *scene) { afterOurLast(s); s.Reviewed.CurrentRun = "run-theirs" }, true},
		{"or ours has waited", func(s *scene) { afterOurLast(s); s.Run.Waited = true }, true},
		{"or its times show that it has", func(s *scene) { afterOurLast(s); s.seen.Delayed = true }, true},
	})
}

func TestAppliedOf(t *testing.T) {
	ours := remote.Run{ID: "run-1", Configuration: "cv-2", Ordinary: true, Phase: remote.PhaseConfirmable, CreatedAt: recordtest.Now}
	earlier := func(configuration string, phase remote.Phase, ordinary bool) remote.Run {
		return remote.Run{Configuration: configuration, Phase: phase, Ordinary: ordinary, CreatedAt: recordtest.Now.Add(-time.Hour)}
	}
	for _, tt := range []struct {
		name           string
		run            remote.Run
		cut            bool
		never, reaches bool
	}{
		{"applied", earlier("cv-2", remote.PhaseApplied, true), false, false, true},
		{"planned without changes", earlier("cv-2", remote.PhaseNoChanges, true), false, false, true},
		{"discarded", earlier("cv-2", remote.PhaseDiscarded, true), false, true, false},
		{"errored", earlier("cv-2", remote.PhaseErrored, true), false, true, false},
		{"applied in part", earlier("cv-2", remote.PhaseApplied, false), false, true, false},
		{"only the one before was applied", earlier("cv-1", remote.PhaseApplied, true), false, true, true},
		{"a run that names no configuration may have", earlier("", remote.PhaseApplied, true), false, false, false},
		{"so may one beyond the list", earlier("cv-2", remote.PhaseDiscarded, true), true, false, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			runs := []remote.Run{ours, tt.run}
			want := record.AppliedCode{Configuration: "cv-2"}
			if tt.never {
				want.NeverUpTo = ours.ID
			}
			if got := guard.AppliedOf(ours, runs, tt.cut); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
			if got := guard.ReachesCode(ours, runs); got != tt.reaches {
				t.Errorf("the list is long enough: %t, want %t", got, tt.reaches)
			}
		})
	}
}
