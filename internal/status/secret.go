package status

import (
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

// WithSecret returns the status of a binding that has no live rotation, from its [Own] status and that of its secret. So the
// store can count bindings during an outage without loading them.
func WithSecret(own Status, secret record.SecretStatus, now time.Time, sweepInterval time.Duration) Status {
	// Whatever is wrong with a binding that has nothing against it comes from the secret.
	faultless := &record.Binding{Seen: record.Seen{Generation: 1}}
	ofSecret, _ := Of(&record.Rows{Now: now, Secrets: map[ref.Secret]record.SecretStatus{"": secret}}, faultless, sweepInterval)
	if own == Behind || own == Broken || ofSecret == Adopted {
		return own
	}
	return ofSecret
}
