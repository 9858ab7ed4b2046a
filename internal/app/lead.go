package app

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/wobump/wobump/internal/leader"
)

// pollInterval is how often a leader looks for what other replicas have stored.
const pollInterval = 200 * time.Millisecond

// work runs the engine whenever this replica leads, until the context ends.
func (a *App) work(ctx context.Context) {
	if a.onlyTerm != nil {
		a.onlyTerm.Run(ctx, a.config.Retention)
		return
	}
	a.candidate.Run(ctx, a.store, a.metrics.CountingErrors(a.log), func(ctx context.Context, won leader.Term) error {
		term, err := a.engine.Lead(ctx, a.store.Leader(won))
		if err != nil {
			return err
		}
		var polling sync.WaitGroup
		defer polling.Wait()
		polling.Go(func() {
			for ticks := time.Tick(pollInterval); ; {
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

// whileLeading refuses an outgoing call once this replica no longer leads.
type whileLeading struct {
	leads func() bool
	next  http.RoundTripper
}

func (w whileLeading) RoundTrip(req *http.Request) (*http.Response, error) {
	if w.leads() {
		return w.next.RoundTrip(req)
	}
	if req.Body != nil {
		_ = req.Body.Close() // A RoundTripper must close the body, even when it fails.
	}
	return nil, errors.New("the call was not made, because this replica is no longer the leader")
}
