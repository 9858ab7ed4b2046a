package tfe

import (
	"context"
	"errors"
	"runtime/debug"

	"golang.org/x/sync/semaphore"
)

const (
	// smallPlan is the size up to which a plan needs no turn, and so never waits.
	smallPlan = 8 << 20
	// largePlans is how many larger ones are in memory at once. With two, one download that stalls delays no other.
	largePlans = 2
)

var errNoTurn = errors.New("no turn is free for a large plan")

// A planTurn is one plan's claim to be among the large ones in memory.
type planTurn struct {
	turns *semaphore.Weighted
	held  bool
}

// try reports whether the plan has a turn, or could take one without waiting.
func (t *planTurn) try() bool {
	t.held = t.held || t.turns.TryAcquire(1)
	return t.held
}

func (t *planTurn) await(ctx context.Context) error {
	err := t.turns.Acquire(ctx, 1)
	t.held = err == nil
	return err
}

// end frees the plan's memory before the next plan takes its own. Left to itself, Go would let the heap double first.
func (t *planTurn) end() {
	if t.held {
		debug.FreeOSMemory()
		t.turns.Release(1)
	}
}
