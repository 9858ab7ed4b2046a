package follow_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/follow"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

func TestWaitingForARunSlotIsToldFromTheUsualStart(t *testing.T) {
	type wait struct {
		queued       bool
		startsWithin int
	}
	queuedFor := func(seconds int, others ...record.Place) func(*scene) {
		return func(s *scene) {
			s.seen, s.Others = remote.Run{Phase: remote.PhasePlanning, Queued: true, QueuedAt: s.Now.Add(-time.Duration(seconds) * time.Second)}, record.Places{}
			for _, p := range others {
				s.Others[p]++
			}
		}
	}
	startedAfter := func(seconds int, others ...record.Place) func(*scene) {
		return func(s *scene) {
			queuedFor(seconds, others...)(s)
			s.Run.Queued, s.seen.Queued, s.seen.Started, s.seen.PlanningAt = true, false, true, s.Now
			s.Now = s.Now.Add(time.Minute)
		}
	}
	atOnce, usual := record.Place{StartsWithin: 1}, record.Place{StartsWithin: 6}
	decide := func(s *scene, ws *record.WorkspaceRows) wait {
		_, run := follow.Decide(ws, s.seen, s.ahead)
		return wait{run.Queued, run.StartsWithin}
	}
	recordtest.Answers(t, newScene, decide, []row[wait]{
		{"until a run has started, any time counts", queuedFor(0), wait{true, 0}},
		{"the first to start sets the usual time", startedAfter(5), wait{false, 6}},
		{"unless that is long", startedAfter(30), wait{true, 16}},
		{"less than twice the usual time is no wait", queuedFor(9, usual, record.Place{}), wait{false, 6}},
		{"twice is", queuedFor(10, usual), wait{true, 6}},
		{"and stays one", startedAfter(10, usual), wait{true, 6}},
		{"the quickest counts", queuedFor(0, usual, atOnce), wait{true, 1}},
		{"also after it has ended", func(s *scene) { startedAfter(5)(s); s.Run.StartsWithin = 1 }, wait{true, 1}},
		{"but not in another pool", queuedFor(5, usual, record.Place{StartsWithin: 1, Pool: "apool-1"}), wait{false, 6}},
		{"a clock that is behind hides no wait", queuedFor(-5, atOnce), wait{true, 1}},
	})
}
