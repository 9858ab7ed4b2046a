package engine

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"
)

const (
	// maxSteps is how many secrets, and how many workspaces, may have a step under way at once. The rate limits keep the number
	// far lower unless calls hang.
	maxSteps = 128
	// storePause is the wait after the store has failed. Unlike other waits, it cannot be a stored time.
	storePause = time.Second
)

// A pool runs at most one step for each secret or workspace. Only one loop calls its methods, so it needs no lock.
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

// releaseFinished frees the units whose steps have ended. Call it before asking the store what is due, or a unit could be
// started on an answer from before its last commit.
func (p *pool[K]) releaseFinished() {
	for range len(p.done) {
		delete(p.busy, <-p.done)
	}
}

// queryLimit is how many due units to ask for. It allows for the busy ones, which the store still returns as due.
func (p *pool[K]) queryLimit() int { return len(p.busy) + 16 }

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
