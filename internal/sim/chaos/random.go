package chaos

import (
	"context"
	"math/rand/v2"
	"time"
)

// dice are for one goroutine, so that what it draws depends on the seed alone.
type dice struct{ *rand.Rand }

func newDice(seed, stream uint64) dice {
	return dice{rand.New(rand.NewPCG(seed, stream))} //nolint:gosec // A round must be repeatable.
}

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) between(least, most time.Duration) time.Duration {
	return least + time.Duration(d.Int64N(int64(most-least)))
}

// dealFrom goes through a deck again and again until ctx ends. Unlike single draws, a shuffled deck
// leaves no fault out.
func (d dice) dealFrom(ctx context.Context, deck []func(), leastPause, mostPause time.Duration) {
	for {
		for _, i := range d.Perm(len(deck)) {
			if !pause(ctx, d.between(leastPause, mostPause)) {
				return
			}
			deck[i]()
		}
	}
}

// pause reports whether the time has passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
