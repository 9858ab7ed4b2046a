package app

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/wobump/wobump/internal/leader"
)

// nudgeInterval is how often a leader looks for what other replicas have stored.
const nudgeInterval = 200 * time.Millisecond

// work runs the engine whenever this replica leads, until the context ends.
func (a *App) work(ctx context.Context) {
	if a.onlyTerm != nil {
		a.onlyTerm.Run(ctx, a.config.Retention)
		return
	}
	a.candidate.Run(ctx, a.store, a.log, func(ctx context.Context, won leader.Term) error {
		term, err := a.engine.Lead(ctx, a.store.Leader(won))
		if err != nil {
			return err
		}
		var nudging sync.WaitGroup
		defer nudging.Wait()
		nudging.Go(func() {
			for ticks := time.Tick(nudgeInterval); ; {
				select {
				case <-ticks:
					term.LookForWork()
				case <-ctx.Done():
					return
				}
			}
		})
		term.Run(ctx, a.config.Retention)
		return nil
	})
}

func (a *App) leads() bool { return !a.config.Postgres || a.candidate.Leads() }

// whileLeading is the last check that an outgoing call passes.
type whileLeading struct {
	leads func() bool
	next  http.RoundTripper
}

func (w whileLeading) RoundTrip(req *http.Request) (*http.Response, error) {
	if w.leads() {
		return w.next.RoundTrip(req)
	}
	if req.Body != nil {
		_ = req.Body.Close() // As any RoundTripper must.
	}
	return nil, errors.New("the replica that was to call no longer led")
}
