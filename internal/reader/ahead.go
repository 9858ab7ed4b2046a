package reader

import (
	"context"
	"io"
	"time"
)

// maxIdle is how long an answer may lie unread. A server may close it after that, and load must not leave code unread.
const maxIdle = 20 * time.Second

// An opener asks for an archive, and returns its stream.
type opener = func(context.Context) (io.ReadCloser, error)

// A requestedArchive has been answered, and waits for its turn to be streamed. Asking for it takes no turn, so that a
// workspace whose calls are slow delays no other.
type requestedArchive struct {
	ask        opener
	stream     io.ReadCloser
	cancel     context.CancelFunc
	answeredAt time.Time
	took       time.Duration
}

// requestAhead waits for the answer, within the time for downloads. The caller must abandon the result.
func requestAhead(ctx context.Context, ask opener) (*requestedArchive, error) {
	// A deadline would also end the stream, which outlives this call.
	ctx, cancel := context.WithCancel(ctx)
	began, timer := time.Now(), time.AfterFunc(downloadTime, cancel)
	stream, err := ask(ctx)
	if timedOut := !timer.Stop(); err != nil {
		cancel()
		if timedOut {
			return nil, errNoAnswer
		}
		return nil, err
	}
	return &requestedArchive{ask: ask, stream: stream, cancel: cancel, answeredAt: time.Now(), took: time.Since(began)}, nil
}

// opener returns the way to the stream in a turn. The wait for the answer comes off the turn's time, unless it is asked for again.
func (a *requestedArchive) opener(t *turn) opener {
	if time.Since(a.answeredAt) > maxIdle {
		return a.ask
	}
	t.left -= a.took
	return func(ctx context.Context) (io.ReadCloser, error) {
		context.AfterFunc(ctx, a.cancel)
		return io.NopCloser(a.stream), nil
	}
}

func (a *requestedArchive) abandon() {
	_ = a.stream.Close() // Nothing was written to it.
	a.cancel()
}
