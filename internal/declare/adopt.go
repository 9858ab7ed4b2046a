package declare

import (
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/rotation"
)

// An Adoption is an earlier moment up to which versions count as delivered, for a start after the
// database was lost. It is only for the bindings of that start, since a replica may come to lead
// weeks and many reloads later.
type Adoption struct {
	Before, StartedAt time.Time
	// FromFiles has the ids of the bindings that the files had at the start.
	FromFiles map[string]bool
}

// Adopt moves back the adoption of the bindings that have never rotated. That includes those stored
// by an earlier start, since a server that has lost its database is often restarted before anybody notices.
func Adopt(tx *rotation.Transaction, a Adoption) {
	for _, b := range tx.Configured() {
		ofThatStart := a.FromFiles[b.ID] || b.Source == binding.FromAPI && !b.StoredAt.After(a.StartedAt)
		if !ofThatStart || !a.Before.Before(b.Seen.AdoptBefore) || tx.HasRotated(b) {
			continue
		}
		b.Seen, b.FirstDay = record.Seen{AdoptBefore: a.Before.UTC()}, nil
		if b.Renewal != nil {
			b.Renewal.Since = a.Before.UTC()
		}
		tx.ListSoon(b.Settings.Secret, record.Routine, tx.Now)
	}
}
