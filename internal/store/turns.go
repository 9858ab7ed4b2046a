package store

import (
	"context"
	"slices"
	"sync"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
)

// turns admit one update at a time, so that on SQLite an event waits for at most one.
//
// An update passes through its own queue, and then through each more urgent one. So it waits for at most one update
// of a less urgent kind, however many of those there are, and no kind is shut out.
type turns struct{ urgent, ordinary, routine semaphore }

func newTurns() turns { return turns{make(semaphore, 1), make(semaphore, 1), make(semaphore, 1)} }

// take waits for a turn, and returns the function that passes it on. That may be called more than once.
func (t turns) take(ctx context.Context) (pass func(), err error) {
	queues := []semaphore{t.ordinary, t.urgent}
	switch engine.PriorityOf(ctx) {
	case record.Urgent:
		queues = []semaphore{t.urgent}
	case record.Routine:
		queues = []semaphore{t.routine, t.ordinary, t.urgent}
	case record.Deciding, record.Begun, record.Ready:
	}
	taken := 0
	release := sync.OnceFunc(func() {
		for _, queue := range slices.Backward(queues[:taken]) {
			queue.release()
		}
	})
	for _, queue := range queues {
		if err := queue.acquire(ctx); err != nil {
			release()
			return nil, err
		}
		taken++
	}
	return release, nil
}
