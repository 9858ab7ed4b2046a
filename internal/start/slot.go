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
	// A workspace gives its slot up only before the bump, since the run follows that in any case.
	bumped := ws.Slot == record.SlotTaken && slices.ContainsFunc(ready, (*record.Rotation).Undelivered)
	switch granted := Granted(ws); {
	case urgent || bumped || granted == record.SlotSlow:
		return granted
	case ws.Slow():
		return record.SlotSlowWanted
	}
	wanted := record.SlotWanted
	if lists.All(ready, func(r *record.Rotation) bool { return renewal.KeepsSchedule(r, ws.Now) }) {
		wanted = record.SlotYielding
	}
	// A slot that was taken before the pool showed its size is given back.
	keeps := ws.Slot == record.SlotTaken && ws.Others.RoomInQueue(ws.Sighting.Pool, ws.Limits.MaxRuns) > 0
	if keeps || hasTurn(ws, record.Place{Slot: wanted, Pool: ws.Sighting.Pool}) {
		return record.SlotTaken
	}
	return wanted
}

// Granted returns the slot of a workspace that may have a run. A slow workspace's slot is kept until the run ends, or each
// that recovered would make room for another, without limit.
func Granted(ws *record.WorkspaceRows) record.Slot {
	if ws.Slot == record.SlotSlow || ws.Slow() && hasTurn(ws, record.Place{Slot: record.SlotSlowWanted}) {
		return record.SlotSlow
	}
	return record.SlotTaken
}

// hasTurn reports whether a workspace need not wait in a place. Those that do wait are woken in their order, so only a newcomer
// must see that it passes nobody.
func hasTurn(ws *record.WorkspaceRows, place record.Place) bool {
	passes := ws.Slot != place.Slot && ws.Others.CanStart(place.Slot, ws.Limits.MaxRuns)
	return !passes && ws.Others.Room(place, ws.Limits.MaxRuns) > 0
}
