package remote

import "context"

type (
	lowPriorityKey struct{}
	slowCallKey    struct{}
)

// WithLowPriority marks calls that no rotation waits for. They take only the part of a rate limit that others leave.
func WithLowPriority(ctx context.Context) context.Context {
	return context.WithValue(ctx, lowPriorityKey{}, true)
}

// HasLowPriority reports whether [WithLowPriority] has marked a call.
func HasLowPriority(ctx context.Context) bool { return ctx.Value(lowPriorityKey{}) != nil }

// WithSlowCallHook has a function called once for each call: while that waits unusually long for its answer, or else when
// the answer comes. The call returns only after the function has.
func WithSlowCallHook(ctx context.Context, hook func(slow bool)) context.Context {
	return context.WithValue(ctx, slowCallKey{}, hook)
}

// SlowCallHook returns the function of [WithSlowCallHook], or nil.
func SlowCallHook(ctx context.Context) func(slow bool) {
	hook, _ := ctx.Value(slowCallKey{}).(func(bool))
	return hook
}
