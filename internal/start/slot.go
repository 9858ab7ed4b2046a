package start

import (
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/renewal"
)

// slot returns the slot that a workspace gets for its ready rotations, or waits for.
func slot(ws *record.WorkspaceRows, ready []*record.Rotation) record.Slot {
	urgent := slices.ContainsFunc(ready, func(r *record.Rotation) bool { return r.Request.Urgent })
	// A workspace that has turned slow gives its slot up only before the bump, since the run follows that in any case.
	bumped := ws.Slot == record.SlotTaken && slices.ContainsFunc(ready, (*record.Rotation).Undelivered)
	switch granted := Granted(ws); {
	case urgent || bumped || granted == record.SlotSlow:
		return granted
	case ws.Slow():
		return record.SlotSlowWanted
	}
	wanted, ahead := record.SlotWanted, ws.SlotsAhead
	if lists.All(ready, func(r *record.Rotation) bool { return renewal.KeepsSchedule(r, ws.Now) }) {
		wanted, ahead = record.SlotYielding, ws.SlotsAhead+ws.YieldingAhead
	}
	if ws.Slot != record.SlotTaken && ahead >= ws.Limits.MaxRuns {
		return wanted
	}
	return record.SlotTaken
}

// Granted returns the slot of a workspace that may have a run. A slow workspace's slot is kept until the run ends, or each
// that recovered would make room for another, without limit.
func Granted(ws *record.WorkspaceRows) record.Slot {
	if ws.Slot == record.SlotSlow || ws.Slow() && ws.SlowAhead < ws.Limits.MaxRuns {
		return record.SlotSlow
	}
	return record.SlotTaken
}
