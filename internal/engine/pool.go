package engine

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"
)

const (
	// maxSteps is how many secrets, and how many workspaces, have a step under way at once. The rate
	// limits keep it to far fewer unless calls hang.
	maxSteps = 128
	// storePause is the wait after the store has failed. Unlike other waits, it cannot be a stored time.
	storePause = time.Second
)

// A pool runs steps for one kind of unit, at most one for each. Only its loop calls its methods.
// That calls reap before it asks what is due, so no unit is started on a stale answer.
type pool[K ~string] struct {
	work *sync.WaitGroup
	log  *zap.Logger
	wake signal
	busy map[K]bool
	done chan K
}

func newPool[K ~string](work *sync.WaitGroup, log *zap.Logger, wake signal) *pool[K] {
	return &pool[K]{work: work, log: log, wake: wake, busy: map[K]bool{}, done: make(chan K, maxSteps)}
}

// reap frees the units whose steps have ended.
func (p *pool[K]) reap() {
	for range len(p.done) {
		delete(p.busy, <-p.done)
	}
}

// page is how many due units to ask for. The busy ones are still among them.
func (p *pool[K]) page() int { return len(p.busy) + 16 }

func (p *pool[K]) full() bool { return len(p.busy) == maxSteps }

func (p *pool[K]) start(ctx context.Context, key K, step func(context.Context) error) {
	p.busy[key] = true
	p.work.Go(func() {
		if err := step(ctx); err != nil && ctx.Err() == nil {
			p.log.Error("a step could not be stored, and will be repeated", zap.String("unit", string(key)), zap.Error(err))
			pause(ctx, storePause)
		}
		p.done <- key
		p.wake.send()
	})
}
