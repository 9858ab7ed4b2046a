package reader

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/wobump/wobump/internal/remote"
)

// giveWayAfter is how long an urgent caller waits for the downloads of one that is not.
const giveWayAfter = 5 * time.Second

// A queue gives one caller at a time its turn: urgent ones first, and otherwise in the order of their arrival.
//
// The time for which an urgent caller waits on a queue that makes no progress comes off its time for downloads. So a store
// that hangs delays it by downloadTime at most, however many wait before it.
type queue struct {
	mu sync.Mutex
	// turns begins with the current one.
	turns []*turn
	// progress is when a download was last answered, or an evaluation ended. It belongs to the current turn.
	progress time.Time
}

// A turn is one caller's place in the queue.
type turn struct {
	queue  *queue
	urgent bool
	begun  chan struct{}
	// downloads ends when the turn must give way, and left is the time that remains for them.
	downloads context.Context
	giveWay   context.CancelCauseFunc
	left      time.Duration
}

var (
	errGaveWay  = &remote.Failure{Kind: remote.Throttled, Cause: "downloading the code: it was slow, so wobump stopped it to let a rotation go first"}
	errNoAnswer = &remote.Failure{Cause: "downloading the code: no answer in time"}
)

// wait returns once it is the caller's turn, which the caller must end.
func (q *queue) wait(ctx context.Context, urgent bool) (*turn, error) {
	arrival := time.Now()
	t := &turn{queue: q, urgent: urgent, begun: make(chan struct{}), left: downloadTime}
	t.downloads, t.giveWay = context.WithCancelCause(ctx)
	q.join(t)
	select {
	case <-t.begun:
	case <-ctx.Done():
		t.end()
		return nil, &remote.Failure{Cause: "waiting to read the code: the call was canceled"}
	}
	if urgent {
		t.left -= min(time.Since(arrival), time.Since(q.progress))
	}
	return t, nil
}

func (q *queue) join(t *turn) {
	q.mu.Lock()
	defer q.mu.Unlock()
	place := len(q.turns)
	for t.urgent && place > 1 && !q.turns[place-1].urgent {
		place--
	}
	q.turns = slices.Insert(q.turns, place, t)
	switch current := q.turns[0]; {
	case current == t:
		close(t.begun)
	case t.urgent && !current.urgent:
		time.AfterFunc(giveWayAfter, func() { current.giveWay(errGaveWay) })
	}
}

func (t *turn) end() {
	t.giveWay(nil)
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	place := slices.Index(q.turns, t)
	if q.turns = slices.Delete(q.turns, place, place+1); place == 0 && len(q.turns) > 0 {
		close(q.turns[0].begun)
	}
}

func (t *turn) progressed() { t.queue.progress = time.Now() }

// download makes a call in the time that the turn has left.
func download[T any](t *turn, call func(context.Context) (T, error)) (T, error) {
	start := time.Now()
	ctx, cancel := context.WithTimeoutCause(t.downloads, t.left, errNoAnswer)
	defer cancel()
	result, err := call(ctx)
	t.left -= time.Since(start)
	if f, failed := errors.AsType[*remote.Failure](err); !failed || !f.Temporary() {
		t.progressed()
	} else if stopped, ok := errors.AsType[*remote.Failure](context.Cause(ctx)); ok {
		return result, stopped
	}
	return result, err
}
