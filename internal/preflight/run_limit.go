package preflight

import (
	"context"
	"slices"
	"sync"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// A runLimit admits plan-only runs in the order in which they ask, by the server's own rule: at most max_runs are under way, and
// few of them stand in a queue for run slots, where other people's runs would wait behind them.
type runLimit struct {
	maxRuns int

	mu      sync.Mutex
	waiting []*turn
	places  record.Places
}

// A turn is one run's share of the limit.
type turn struct {
	limit    *runLimit
	place    record.Place
	admitted chan struct{}
}

func newRunLimit(maxRuns int) *runLimit { return &runLimit{maxRuns: maxRuns, places: record.Places{}} }

// wait returns once a run may be created in a pool, or the context has ended. Either way the caller must end the turn.
func (l *runLimit) wait(ctx context.Context, pool string) *turn {
	t := &turn{l, record.Place{Slot: record.SlotWanted, Pool: pool}, make(chan struct{})}
	l.change(func() { l.waiting = append(l.waiting, t) })
	select {
	case <-t.admitted:
	case <-ctx.Done():
	}
	return t
}

// change edits the limit, and admits the runs for which there is then room. One that waits for a crowded pool does not hold up
// those of another.
func (l *runLimit) change(edit func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	edit()
	l.waiting = slices.DeleteFunc(l.waiting, func(t *turn) bool {
		if t.place.Slot == record.SlotWanted && l.places.Room(t.place, l.maxRuns) > 0 {
			t.move(record.Place{Slot: record.SlotTaken, Stage: record.StageUnstarted, Pool: t.place.Pool})
			close(t.admitted)
		}
		return t.place.Slot != record.SlotWanted
	})
}

// saw tells the limit how far the run has come. A pool counts as crowded while a run is under way that was seen in its queue.
func (t *turn) saw(run remote.Run) {
	t.limit.change(func() {
		next := t.place
		if next.Queued = next.Queued || run.Queued; run.Started {
			next.Stage = record.StageStarted
		}
		t.move(next)
	})
}

func (t *turn) end() { t.limit.change(func() { t.move(record.Place{}) }) }

func (t *turn) move(to record.Place) {
	places := t.limit.places
	if t.place.Slot.Granted() {
		if places[t.place]--; places[t.place] == 0 {
			delete(places, t.place)
		}
	}
	if t.place = to; to.Slot.Granted() {
		places[to]++
	}
}
