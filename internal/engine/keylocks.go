package engine

import (
	"context"
	"sync"
	"time"
)

// keyLocks has a lock for each key. The zero value is ready for use.
type keyLocks struct {
	// held has a channel for each key that is locked. It is closed on unlocking.
	held sync.Map
}

// lock waits for a key's lock, and returns the function that unlocks it. If that takes longer than the patience, the caller
// goes on without it, so the lock can only spare work.
func (k *keyLocks) lock(ctx context.Context, key string, patience time.Duration) (unlock func()) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for own := make(chan struct{}); ; {
		other, taken := k.held.LoadOrStore(key, own)
		if !taken {
			return func() { k.held.Delete(key); close(own) }
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return func() {}
		}
	}
}
