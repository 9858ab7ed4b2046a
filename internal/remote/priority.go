package remote

import "context"

type lowPriorityKey struct{}

// WithLowPriority marks calls that no rotation waits for. They take only the part of a rate limit that others leave.
func WithLowPriority(ctx context.Context) context.Context {
	return context.WithValue(ctx, lowPriorityKey{}, true)
}

// HasLowPriority reports whether [WithLowPriority] has marked a call.
func HasLowPriority(ctx context.Context) bool { return ctx.Value(lowPriorityKey{}) != nil }
