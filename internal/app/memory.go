package app

import (
	"context"
	"runtime/debug"
	"time"
)

// trimInterval costs one collection of a small heap.
const trimInterval = 10 * time.Second

// trimMemory hands back what a burst has taken, until the context ends. The runtime does that only
// as it collects, which an idle server gives it no cause to.
func trimMemory(ctx context.Context) {
	for ticks := time.Tick(trimInterval); ; {
		select {
		case <-ticks:
			debug.FreeOSMemory()
		case <-ctx.Done():
			return
		}
	}
}
