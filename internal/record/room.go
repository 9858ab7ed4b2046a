package record

import (
	"cmp"
	"slices"
	"time"
)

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
func (places Places) Room(waiting Place, maxRuns int) int {
	switch {
	case waiting.Slot == SlotSlowWanted:
		return max(0, maxRuns-places.Count(func(p Place) bool { return p.Slot == SlotSlow }))
	case waiting.Slot == SlotYielding && places.CanStart(SlotWanted, maxRuns):
		return 0
	}
	return min(places.free(maxRuns), places.RoomInQueue(waiting.Pool, maxRuns))
}

// A Waiter is a workspace that waits for a slot.
type Waiter struct {
	Key   string
	Slot  Slot
	Since time.Time
}

// Admit returns the keys of the waiters that may start, those that have waited longest first. It must be given no more from
// each place than [Places.Room] allows.
func (places Places) Admit(waiters []Waiter, maxRuns int) (keys []string) {
	byTurn := func(a, b Waiter) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Key, b.Key)) }
	free := places.free(maxRuns)
	for _, w := range slices.SortedFunc(slices.Values(waiters), byTurn) {
		switch {
		case w.Slot == SlotSlowWanted:
			keys = append(keys, w.Key)
		case free > 0:
			keys, free = append(keys, w.Key), free-1
		}
	}
	return keys
}

// free returns how many ordinary slots may be taken now, in all pools together.
func (places Places) free(maxRuns int) int {
	taken := places.Count(func(p Place) bool { return p.Slot == SlotTaken })
	preparing := places.Count(func(p Place) bool { return p.Stage == StagePreparing })
	return max(0, min(maxRuns-taken, maxPreparing-preparing))
}

// CanStart reports whether there is room for any of the workspaces that wait for a kind of slot.
func (places Places) CanStart(awaited Slot, maxRuns int) bool {
	return places.Count(func(p Place) bool { return p.Slot == awaited && places.Room(p, maxRuns) > 0 }) > 0
}

// RoomInQueue returns how many more runs of ours may be on their way to one of a pool's run slots.
func (places Places) RoomInQueue(pool string, maxRuns int) int {
	var started, onTheirWay, standing int
	var moves bool
	crowded := places.Crowded(pool)
	for p, workspaces := range places {
		switch {
		case p.Pool != pool || p.Slot.Awaited() || p.Slot == SlotSlow:
		// A run that is within its pool's usual time to start is as good as started.
		case p.Stage == StageStarted, p.StartsWithin > 0 && !crowded:
			started, moves = started+workspaces, moves || p.Queued
		case p.Slot == SlotTaken:
			onTheirWay += workspaces
		case p.Stage == StageUnstarted:
			standing += workspaces
		}
	}
	// Runs that have stood still for so long that they have lost their slots may never start. Unless the queue is seen to
	// move, they leave room for one more.
	if !moves {
		standing = min(standing, minQueue-1)
	}
	room := max(0, max(minQueue, started/startedPerQueued)-onTheirWay-standing)
	if crowded {
		return room
	}
	// The last of max_runs wait until the others have started, so that a pool whose runs never do cannot take them all.
	return max(room, maxRuns-minQueue-started-onTheirWay)
}
