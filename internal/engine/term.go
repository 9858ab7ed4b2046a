package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/ref"
)

const (
	// stopGrace lets steps under way end with the term. Cutting one off is as safe as a crash, but
	// may cost the next leader a search for its run; waiting longer delays that leader.
	stopGrace = time.Second
	// pruneInterval is the longest wait between deletions of old history.
	pruneInterval = time.Hour
)

// A Term is one spell of leading, in which an engine does the work.
type Term struct {
	*Engine
	// store hides the engine's, so that each write of the term is refused once it is over.
	store LeaderStore
}

// Lead begins a term: it stores the bindings, and makes everything due. Call [Term.Run] next.
func (e *Engine) Lead(ctx context.Context, store LeaderStore) (*Term, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	// Events may have been missed, and the stored times may stem from other settings.
	if err := store.WakeAll(ctx); err != nil {
		return nil, fmt.Errorf("making everything due: %w", err)
	}
	t := &Term{Engine: e, store: store}
	if err := t.storeBindings(ctx); err != nil {
		return nil, err
	}
	e.term = t
	return t, nil
}

// Run does the work until the context ends, and returns once every step has.
func (t *Term) Run(ctx context.Context, retention time.Duration) {
	stepCtx, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	defer cutOff()
	var work sync.WaitGroup
	secrets, workspaces := newPool[ref.Secret](&work, t.log, t.secretsDue), newPool[string](&work, t.log, t.workspacesDue)
	// Hints go first, so that a change which has one is not put down to the sweep. A failure is the loop's to report.
	_, _ = t.sortHints(ctx)
	work.Go(func() { t.loop(ctx, t.hinted, t.sortHints) })
	work.Go(func() {
		t.loop(ctx, t.secretsDue, func(ctx context.Context) (time.Time, error) { return t.startSecrets(ctx, stepCtx, secrets) })
	})
	work.Go(func() {
		t.loop(ctx, t.workspacesDue, func(ctx context.Context) (time.Time, error) { return t.startWorkspaces(ctx, stepCtx, workspaces) })
	})
	work.Go(func() {
		t.loop(ctx, nil, func(ctx context.Context) (time.Time, error) {
			return time.Now().Add(min(retention, pruneInterval)), errors.Join(t.store.Prune(ctx, time.Now().Add(-retention)), t.dropOldNotices(ctx))
		})
	})
	for i, channel := range t.channels {
		work.Go(func() {
			t.loop(ctx, t.noticed[i], (&outlet{Term: t, channel: channel, capacity: channel.Capacity()}).send)
		})
	}

	<-ctx.Done()
	defer time.AfterFunc(stopGrace, cutOff).Stop()
	work.Wait()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.term = nil
}

// loop repeats a round whenever its bell rings, and at the time that it has returned, if any.
func (t *Term) loop(ctx context.Context, wake bell, round func(context.Context) (time.Time, error)) {
	for ctx.Err() == nil {
		next, err := round(ctx)
		if err != nil && ctx.Err() == nil {
			t.log.Error("the database failed, and will be tried again", zap.Error(err))
			pause(ctx, storePause)
			continue
		}
		var alarm <-chan time.Time
		if !next.IsZero() {
			alarm = time.After(time.Until(next))
		}
		select {
		case <-wake:
		case <-alarm:
		case <-ctx.Done():
		}
	}
}

// Nudge has the term look for work, which another replica may have stored.
func (t *Term) Nudge() {
	t.hinted.ring()
	t.secretsDue.ring()
	t.workspacesDue.ring()
	ringAll(t.noticed)
}

// A bell wakes one loop. Rings that come while it is busy count as one.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

func ringAll(bells []bell) {
	for _, b := range bells {
		b.ring()
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
