package engine

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/rotation"
)

const (
	// workers is how many secrets, and how many workspaces, have a step under way at once.
	workers = 32
	// storePause is the wait after the store has failed, which cannot be stored.
	storePause = time.Second
	// stopGrace lets steps under way end at shutdown. Cutting one off is as safe as a crash, but
	// may cost the next start a search for its run.
	stopGrace = 5 * time.Second
	// pruneInterval is the longest wait between deletions of old history.
	pruneInterval = time.Hour
)

// Run does the work until the context ends, and returns once every step has.
func (e *Engine) Run(ctx context.Context, retention time.Duration) {
	stepCtx, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	defer cutOff()
	var steps sync.WaitGroup
	steps.Go(func() { e.prune(ctx, retention) })
	secrets := newPool(&steps, e.log, func(id rotation.SecretID) error { return e.listSecret(stepCtx, id) })
	workspaces := newPool(&steps, e.log, func(key string) error { return e.visit(stepCtx, key) })

	// Events may have been missed, and the stored times may stem from other settings.
	if err := e.store.WakeAll(ctx); err != nil && ctx.Err() == nil {
		e.log.Error("waking everything after the start", zap.Error(err))
	}
	for ctx.Err() == nil {
		due, err := e.store.Due(ctx, time.Now(), 2*workers, e.limits.MaxRuns)
		if err != nil && ctx.Err() == nil {
			e.log.Error("looking for work", zap.Error(err))
			due.Next = time.Now().Add(storePause)
		}
		secrets.start(due.Secrets)
		workspaces.start(due.Workspaces)
		var alarm <-chan time.Time
		if !due.Next.IsZero() {
			alarm = time.After(time.Until(due.Next))
		}
		select {
		case id := <-secrets.done:
			secrets.reap(id)
		case key := <-workspaces.done:
			workspaces.reap(key)
		case <-e.wake:
		case <-alarm:
		case <-ctx.Done():
		}
	}
	defer time.AfterFunc(stopGrace, cutOff).Stop()
	steps.Wait()
}

// A pool runs steps for one kind of unit, at most one for each. Only the loop calls its methods,
// and never between asking what is due and starting it, so no unit is started on a stale answer.
type pool[K ~string] struct {
	steps *sync.WaitGroup
	log   *zap.Logger
	step  func(K) error
	busy  map[K]bool
	done  chan K
}

func newPool[K ~string](steps *sync.WaitGroup, log *zap.Logger, step func(K) error) *pool[K] {
	return &pool[K]{steps: steps, log: log, step: step, busy: map[K]bool{}, done: make(chan K, workers)}
}

func (p *pool[K]) start(due []K) {
	for _, key := range due {
		if p.busy[key] || len(p.busy) == workers {
			continue
		}
		p.busy[key] = true
		p.steps.Go(func() {
			if err := p.step(key); err != nil {
				p.log.Error("a step could not be stored, and will be repeated", zap.String("unit", string(key)), zap.Error(err))
				time.Sleep(storePause)
			}
			p.done <- key
		})
	}
}

// reap frees the unit whose step has ended, and any others that have.
func (p *pool[K]) reap(key K) {
	delete(p.busy, key)
	for range len(p.done) {
		delete(p.busy, <-p.done)
	}
}

func (e *Engine) prune(ctx context.Context, retention time.Duration) {
	ticks := time.Tick(min(retention, pruneInterval))
	for {
		if err := e.store.Prune(ctx, time.Now().Add(-retention)); err != nil && ctx.Err() == nil {
			e.log.Error("deleting old history", zap.Error(err))
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}
