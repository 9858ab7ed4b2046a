package chaos

import (
	"context"
	"math/rand/v2"
	"time"
)

// A random is used by one goroutine only, so that what it draws depends on the seed alone.
type random struct{ *rand.Rand }

func newRandom(seed, stream uint64) random {
	return random{rand.New(rand.NewPCG(seed, stream))} //nolint:gosec // A round must be repeatable.
}

func (rng random) oneIn(n int) bool { return rng.IntN(n) == 0 }

func (rng random) between(least, most time.Duration) time.Duration {
	return least + time.Duration(rng.Int64N(int64(most-least)))
}

// repeatShuffled calls all the faults in a random order, again and again until ctx ends. Unlike independent draws,
// that leaves no fault out.
func (rng random) repeatShuffled(ctx context.Context, faults []func(), leastPause, mostPause time.Duration) {
	for {
		for _, i := range rng.Perm(len(faults)) {
			if !pause(ctx, rng.between(leastPause, mostPause)) {
				return
			}
			faults[i]()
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
