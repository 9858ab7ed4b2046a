package follow

import (
	"cmp"
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// maxUsualStart is the most seconds in plan_queued that can pass for usual. Without it, a pool that others keep full would seem to
// have free run slots.
const maxUsualStart = 15

// waitForSlot returns our run's Queued and StartsWithin. A run is plan_queued for seconds even if a run slot is free, so it has had to
// wait only if it takes twice as long as the quickest in its pool. Until one has started, any time counts.
func waitForSlot(ws *record.WorkspaceRows, seen remote.Run) (queued bool, startsWithin int) {
	var seconds int
	if !seen.QueuedAt.IsZero() {
		seconds = max(0, int(cmp.Or(seen.PlanningAt, ws.Now).Sub(seen.QueuedAt)/time.Second))
	}
	startsWithin = ws.Run.StartsWithin
	learn := func(within int) { startsWithin = min(cmp.Or(startsWithin, within), cmp.Or(within, startsWithin)) }
	for p := range ws.Others {
		if p.Pool == ws.Sighting.Pool {
			learn(p.StartsWithin)
		}
	}
	if seen.Started {
		learn(min(seconds, maxUsualStart) + 1)
	}
	return (ws.Run.Queued || seen.Queued) && seconds >= 2*(startsWithin-1), startsWithin
}
