package status

import (
	"time"

	"github.com/wobump/wobump/internal/record"
)

// WithSecret returns the status of a binding that has no live rotation, from its [Own] status and that of its secret. So the
// store can count bindings during an outage without loading them.
func WithSecret(own Status, secret record.SecretStatus, now time.Time, sweepInterval time.Duration) Status {
	switch {
	case own == Behind, own == Broken:
		return own
	case secret.Fault != nil:
		return Broken
	case eventIsOverdue(secret, now), listingIsStale(secret, now, sweepInterval):
		return Unknown
	}
	return own
}

func eventIsOverdue(secret record.SecretStatus, now time.Time) bool {
	return !secret.UnansweredSince.IsZero() && now.Sub(secret.UnansweredSince) >= eventPatience
}

func listingIsStale(secret record.SecretStatus, now time.Time, sweepInterval time.Duration) bool {
	return secret.ListedAt.Before(StaleBefore(now, sweepInterval))
}
