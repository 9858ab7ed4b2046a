package bump_test

import (
	"fmt"
	"testing"

	"github.com/wobump/wobump/internal/bump"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

func TestAmbiguous(t *testing.T) {
	ambiguous := func(s *scene, ws *record.WorkspaceRows) int {
		return len(bump.Ambiguous(ws, remote.Variables{{Name: "db_version", Value: fmt.Sprint(s.value)}}.Feeding()))
	}
	recordtest.Answers(t, newScene, ambiguous, []row[int]{
		{"somebody sets the counter to another's target", func(s *scene) { s.other(8); s.value = 8 }, 1},
		{"or lowers it to one", func(s *scene) { s.other(4); s.value = 4 }, 1},
		{"they set it to another number", func(s *scene) { s.other(8); s.value = 9 }, 0},
		{"resources tell the two apart", func(s *scene) { s.other(8).Settings.Resources, s.value = []plan.Pattern{"a"}, 8 }, 0},
		{"that target has landed", func(s *scene) { s.other(8).State, s.value = record.Applied, 8 }, 0},
		{"the counter has stood there all along", func(s *scene) { s.other(7) }, 0},
		{"it has, and the other reaches nothing", func(s *scene) { s.other(7).Reason = reason.NoEffect }, 1},
		{"the target is the counter's own", func(s *scene) { s.bumped().Reason = reason.NoEffect }, 0},
	})
}

func TestRaised(t *testing.T) {
	raised := func(_ *scene, ws *record.WorkspaceRows) string {
		if history, usable := bump.Raised(ws, dbVersion, 20); usable {
			return brief(history)
		}
		return "unusable"
	}
	recordtest.Answers(t, newScene, raised, []row[string]{
		{"their number becomes the target", func(s *scene) { s.bumped() }, "highest 20, base 7, in flight [8 20]"},
		{"unless another counter may deliver it", func(s *scene) { s.bumped(); s.other(20) }, "unusable"},
		{"even one that this counter may deliver too", func(s *scene) { s.Bump(s.db, 20); s.other(20) }, "unusable"},
		{"a neighbour may have taken it already", func(s *scene) { s.Bump(s.neighbour(), 20) }, "highest 20, base 19, in flight [20]"},
		{"the highest value never falls", func(s *scene) { s.remember(record.CounterHistory{Highest: 30}) }, "highest 30, base 0, in flight [20]"},
	})
}

func TestLowered(t *testing.T) {
	lowered := func(s *scene) { s.db.Lowered = &reason.Fault{Reason: reason.CounterLowered} }
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) int { return len(bump.Lowered(ws)) }, []row[int]{
		{"an intact counter needs no rotation", asItIs, 0},
		{"a lowered one does", lowered, 1},
		{"also after a rotation has failed", func(s *scene) { lowered(s); s.bumped().State = record.Failed }, 1},
		{"not if one is open", func(s *scene) { lowered(s); s.Open(s.db) }, 0},
		{"not if its binding is removed", func(s *scene) { lowered(s); s.db.RemovedAt = s.Now }, 0},
		{"a producer's waits for a person", func(s *scene) { lowered(s); s.Produce(s.db, schedule.Schedule{}) }, 0},
	})
}
