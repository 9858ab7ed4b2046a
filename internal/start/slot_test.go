package start_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/start"
)

var (
	wanting  = record.Place{Slot: record.SlotWanted}
	yielding = record.Place{Slot: record.SlotYielding}
	slow     = record.Place{Slot: record.SlotSlow}
	queued   = record.Place{Slot: record.SlotTaken, Stage: record.StageUnstarted, Queued: true}
	working  = record.Place{Slot: record.SlotTaken, Stage: record.StageStarted}
)

const agents = "apool-1"

func onAgents(p record.Place) record.Place {
	p.Pool = agents
	return p
}

func TestSlotOfASlowWorkspace(t *testing.T) {
	isSlow := func(s *scene) { s.SlowUntil = s.Now.Add(time.Minute) }
	crowded := func(s *scene) { isSlow(s); s.Others = record.Places{slow: s.Limits.MaxRuns} }
	slot := func(_ *scene, ws *record.WorkspaceRows) record.Slot { return start.Admit(ws, start.Starters(ws)).Slot }
	recordtest.Answers(t, newScene, slot, []recordtest.Row[*scene, record.Slot]{
		{"it takes none from the others", isSlow, record.SlotSlow},
		{"and does not wait for them", func(s *scene) { isSlow(s); s.full() }, record.SlotSlow},
		{"nor they for it", func(s *scene) { s.Others = record.Places{slow: 50} }, record.SlotTaken},
		{"it waits for other slow ones", crowded, record.SlotSlowWanted},
		{"it gives up the slot with which it turned slow", func(s *scene) { crowded(s); s.hasSlot() }, record.SlotSlowWanted},
		{"unless it has bumped", func(s *scene) { crowded(s); s.hasSlot(); s.bumped() }, record.SlotTaken},
		{"a manual rotation does not wait", func(s *scene) { crowded(s); s.manual() }, record.SlotTaken},
		{"after a while it is like any other", func(s *scene) { s.SlowUntil = s.Now }, record.SlotTaken},
		{"but keeps the slot that it has", func(s *scene) { s.Slot, s.Others = record.SlotSlow, record.Places{slow: 50} }, record.SlotSlow},
	})
}
