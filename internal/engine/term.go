package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

const (
	// stopGrace is how long steps may go on after the term has ended. Canceling a step is as safe as a crash, but the next
	// leader may then have to search for its run; waiting longer delays that leader.
	stopGrace = time.Second
	// pruneInterval is the longest wait between deletions of old history.
	pruneInterval = time.Hour
)

// A Term is one period in which this replica leads, and so does the work.
type Term struct {
	*Engine
	// store takes the place of the engine's, and refuses each write once the term is over.
	store LeaderStore
	// reading has the workspaces whose code is being read.
	reading         keyLocks
	inOrganizations []*organizationTerm
}

// Lead begins a term: it stores the bindings, and makes everything due. Call [Term.Run] next.
func (e *Engine) Lead(ctx context.Context, store LeaderStore) (*Term, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	// Events may have been missed, and the stored times may have been set under other settings or credentials.
	e.credentialsSince.Store(new(time.Now()))
	if err := store.WakeAll(ctx); err != nil {
		return nil, fmt.Errorf("scheduling the first checks: %w", err)
	}
	t := &Term{Engine: e, store: store}
	if err := t.storeBindings(ctx); err != nil {
		return nil, err
	}
	var err error
	if t.inOrganizations, err = t.organizationTerms(ctx); err != nil {
		return nil, err
	}
	e.term = t
	return t, nil
}

// Run does the work until the context ends, and returns once every step has ended.
func (t *Term) Run(ctx context.Context, retention time.Duration) {
	ctx = WithPriority(ctx, record.Ready)
	stepCtx, cancelSteps := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelSteps()
	var work sync.WaitGroup
	secrets := &secretDispatch{Term: t, pool: newPool[ref.Secret](&work, t.log, t.secretsDue), sweeps: newVaultSweeps(t)}
	// Hints go first, so that a change with an event is not recorded as found by the sweep. The hints' loop reports any failure.
	_, _ = t.assignHints(ctx)
	work.Go(func() { t.loop(ctx, t.hintsDue, t.assignHints) })
	work.Go(func() {
		t.loop(ctx, t.secretsDue, func(ctx context.Context) (time.Time, error) { return secrets.round(ctx, stepCtx) })
	})
	work.Go(func() { t.loop(ctx, t.workspacesDue, t.wakeOrganizations) })
	for _, o := range t.inOrganizations {
		o.run(ctx, stepCtx, &work)
	}
	work.Go(func() {
		t.loop(WithPriority(ctx, record.Routine), nil, func(ctx context.Context) (time.Time, error) {
			return time.Now().Add(min(retention, pruneInterval)), errors.Join(t.store.Prune(ctx, time.Now().Add(-retention)), t.dropOldNotices(ctx))
		})
	})
	for i, channel := range t.channels {
		work.Go(func() {
			t.loop(ctx, t.noticesDue[i], (&sender{Term: t, channel: channel, capacity: channel.Capacity()}).send)
		})
	}

	<-ctx.Done()
	defer time.AfterFunc(stopGrace, cancelSteps).Stop()
	work.Wait()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.term = nil
}

// loop calls round again when it is signaled, or at the time that round has returned, if any.
func (t *Term) loop(ctx context.Context, wake signal, round func(context.Context) (time.Time, error)) {
	for ctx.Err() == nil {
		next, err := round(ctx)
		if err != nil && ctx.Err() == nil {
			t.log.Error("the database failed; wobump tries again by itself", zap.Error(err))
			pause(ctx, storePause)
			continue
		}
		var timer <-chan time.Time
		if !next.IsZero() {
			timer = time.After(time.Until(next))
		}
		select {
		case <-wake:
		case <-timer:
		case <-ctx.Done():
		}
	}
}

// LookForWork wakes every loop, because another replica may have stored work and cannot signal this one.
func (t *Term) LookForWork() {
	t.hintsDue.send()
	t.secretsDue.send()
	t.workspacesDue.send()
	sendAll(t.noticesDue)
}

// A signal wakes one loop. Several sends while the loop is busy count as one.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func sendAll(signals []signal) {
	for _, s := range signals {
		s.send()
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
