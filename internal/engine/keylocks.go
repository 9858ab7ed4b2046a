package engine

import (
	"context"
	"sync"
)

// keyLocks has a lock for each key. The zero value is ready for use.
type keyLocks struct {
	// held has a channel for each key that is locked. It is closed on unlocking.
	held sync.Map
}

// lock waits for a key's lock, and reports false if the context ends first. Call unlock in either case.
func (k *keyLocks) lock(ctx context.Context, key string) (unlock func(), locked bool) {
	own := make(chan struct{})
	for {
		other, taken := k.held.LoadOrStore(key, own)
		if !taken {
			return func() { k.held.Delete(key); close(own) }, true
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return func() {}, false
		}
	}
}
