package tfe

import (
	"context"
	"errors"
	"runtime/debug"

	"golang.org/x/sync/semaphore"

	"github.com/wobump/wobump/internal/remote"
)

const (
	// smallPlan is the size up to which a plan needs no turn, and so never waits.
	smallPlan = 8 << 20
	// largePlans is how many larger ones are in memory at once. With two, one download that stalls delays no other.
	largePlans = 2
)

var errNoTurn = errors.New("other large plans are being read")

// A planTurn is one plan's claim to be among the large ones in memory.
type planTurn struct {
	// limits each give the plan one place, in this order. It holds the first taken of them.
	limits []*semaphore.Weighted
	taken  int
}

// newPlanTurn leaves one turn that no plan of low priority can take, so that a rotation's never waits for those alone.
func (c *Client) newPlanTurn(ctx context.Context) *planTurn {
	if remote.HasLowPriority(ctx) {
		return &planTurn{limits: []*semaphore.Weighted{c.lowPlanTurns, c.planTurns}}
	}
	return &planTurn{limits: []*semaphore.Weighted{c.planTurns}}
}

func (t *planTurn) held() bool { return t.taken == len(t.limits) }

// try reports whether the plan has a turn, or could take one without waiting.
func (t *planTurn) try() bool {
	for !t.held() && t.limits[t.taken].TryAcquire(1) {
		t.taken++
	}
	return t.held()
}

func (t *planTurn) await(ctx context.Context) error {
	for ; !t.held(); t.taken++ {
		if err := t.limits[t.taken].Acquire(ctx, 1); err != nil {
			return err
		}
	}
	return nil
}

// end frees the plan's memory before the next plan takes its own. Left to itself, Go would let the heap double first.
func (t *planTurn) end() {
	if t.held() {
		debug.FreeOSMemory()
	}
	for _, limit := range t.limits[:t.taken] {
		limit.Release(1)
	}
}
