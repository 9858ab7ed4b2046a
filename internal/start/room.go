package start

import "github.com/wobump/wobump/internal/record"

const (
	// maxPreparing is how many workspaces may prepare a run at once. More would only wait for the rate limit, and would all
	// have to give their slots back if their pool turned out to be crowded.
	maxPreparing = 32
	// minQueue is how many runs of ours may wait in a crowded pool. With fewer, a run slot would be idle while the next is prepared.
	minQueue = 2
	// startedPerQueued allows a large pool a longer queue, which it needs because even a free run slot takes seconds to
	// begin. Anybody else's run then waits for at most this fraction of one of ours.
	startedPerQueued = 5
)

// Room returns how many of the workspaces that wait in a place may start now.
func Room(places record.Places, waiting record.Place, maxRuns int) int {
	switch {
	case waiting.Slot == record.SlotSlowWanted:
		return max(0, maxRuns-places.Count(func(p record.Place) bool { return p.Slot == record.SlotSlow }))
	case waiting.Slot == record.SlotYielding && canStart(places, record.SlotWanted, maxRuns):
		return 0
	}
	return min(Free(places, maxRuns), roomInQueue(places, waiting.Pool, maxRuns))
}

// Free returns how many ordinary slots may be taken now, in all pools together.
func Free(places record.Places, maxRuns int) int {
	taken := places.Count(func(p record.Place) bool { return p.Slot == record.SlotTaken })
	preparing := places.Count(func(p record.Place) bool { return p.Stage == record.StagePreparing })
	return max(0, min(maxRuns-taken, maxPreparing-preparing))
}

// canStart reports whether there is room for any of the workspaces that wait for a kind of slot.
func canStart(places record.Places, awaited record.Slot, maxRuns int) bool {
	return places.Count(func(p record.Place) bool { return p.Slot == awaited && Room(places, p, maxRuns) > 0 }) > 0
}

// roomInQueue returns how many more runs of ours may be on their way to one of a pool's run slots.
func roomInQueue(places record.Places, pool string, maxRuns int) int {
	var started, onTheirWay, standing int
	var moves bool
	for p, workspaces := range places {
		switch {
		case p.Pool != pool || p.Slot.Awaited() || p.Slot == record.SlotSlow:
		case p.Stage == record.StageStarted:
			started, moves = started+workspaces, moves || p.Queued
		case p.Slot == record.SlotTaken:
			onTheirWay += workspaces
		case p.Stage == record.StageUnstarted:
			standing += workspaces
		}
	}
	// Runs that have stood still for so long that they have lost their slots may never start. Unless the queue is seen to
	// move, they leave room for one more.
	if !moves {
		standing = min(standing, minQueue-1)
	}
	room := max(0, max(minQueue, started/startedPerQueued)-onTheirWay-standing)
	if places.Crowded(pool) {
		return room
	}
	// The last of max_runs wait until the others have started, so that a pool whose runs never do cannot take them all.
	return max(room, maxRuns-minQueue-started-onTheirWay)
}
