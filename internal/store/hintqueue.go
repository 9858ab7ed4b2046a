package store

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/wobump/wobump/internal/remote"
)

const (
	// maxWaiting is the most deliveries that wait for a commit.
	maxWaiting = 256
	// A commit takes no further delivery once it has hintsPerCommit hints.
	hintsPerCommit = 1024
)

var errClosed = errors.New("the database is closed")

// A hintQueue lets the deliveries that arrive during one commit share the next.
type hintQueue struct {
	deliveries chan delivery
	cancel     context.CancelFunc
	stopped    chan struct{}
}

type delivery struct {
	hints  []remote.Hint
	stored chan error
}

func startHintQueue(insert func(context.Context, []remote.Hint) error) *hintQueue {
	ctx, cancel := context.WithCancel(context.Background())
	q := &hintQueue{deliveries: make(chan delivery, maxWaiting), cancel: cancel, stopped: make(chan struct{})}
	go func() {
		defer close(q.stopped)
		for {
			select {
			case first := <-q.deliveries:
				q.commit(ctx, first, insert)
			case <-ctx.Done():
				return
			}
		}
	}()
	return q
}

func (q *hintQueue) commit(ctx context.Context, first delivery, insert func(context.Context, []remote.Hint) error) {
	// Yielding lets other requests join this commit, and costs nothing if there are none.
	runtime.Gosched()
	batch, hints := []delivery{first}, slices.Clone(first.hints)
	for len(q.deliveries) > 0 && len(hints) < hintsPerCommit {
		d := <-q.deliveries
		batch, hints = append(batch, d), append(hints, d.hints...)
	}
	err := insert(ctx, hints)
	for _, d := range batch {
		d.stored <- err
	}
}

// add returns nil only once the hints are committed.
func (q *hintQueue) add(ctx context.Context, hints []remote.Hint) error {
	deliveries, stored := q.deliveries, make(chan error, 1)
	for {
		select {
		case deliveries <- delivery{hints, stored}:
			deliveries = nil
		case err := <-stored:
			return err
		case <-q.stopped:
			return errClosed
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (q *hintQueue) stop() {
	q.cancel()
	<-q.stopped
}
