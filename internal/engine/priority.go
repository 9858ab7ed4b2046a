package engine

import (
	"context"

	"github.com/wobump/wobump/internal/record"
)

type priorityKey struct{}

// WithPriority returns a context that tells the store how urgent its updates are.
func WithPriority(ctx context.Context, p record.Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, p)
}

// PriorityOf returns how urgent a context's updates are. One that was given no priority is urgent, as a person's request is.
func PriorityOf(ctx context.Context) record.Priority {
	if p, ok := ctx.Value(priorityKey{}).(record.Priority); ok {
		return p
	}
	return record.Urgent
}
