package rotation

import (
	"cmp"
	"time"

	"github.com/wobump/wobump/internal/lists"
)

// A Binding says: when this secret changes, raise this counter in this workspace.
type Binding struct {
	ID       string   `json:"id"`
	Settings Settings `json:"settings"`
	Source   Source   `json:"source"`
	// Overruled are the settings that a file gives it, while a binding from the API keeps them from being in force.
	Overruled *Settings `json:"overruled,omitempty"`
	// Clash is set while that leaves it without its renew.
	Clash    *Fault    `json:"clash,omitempty"`
	Home     Home      `json:"home"`
	StoredAt time.Time `json:"stored_at"`
	// RemovedAt is set on a binding that is kept only so that a mended one can inherit from it.
	RemovedAt time.Time `json:"removed_at,omitzero"`
	// Succession is set once one has, and Heir on that one.
	Succession Succession `json:"succession,omitzero"`
	Heir       bool       `json:"heir,omitempty"`
	Seen       Seen       `json:"seen"`
	// ProducerID is that of the secret's producer, or of a removed one that [Ledger.holdsConsumers]. Renewal is set on the producer itself.
	ProducerID string   `json:"producer_id,omitempty"`
	Renewal    *Renewal `json:"renewal,omitempty"`
	// AwaitsProducerUntil is set by [Ledger.noteProducers].
	AwaitsProducerUntil time.Time `json:"awaits_producer_until,omitzero"`

	// CheckedAt is when the workspace was last checked for it. Zero makes a check due.
	CheckedAt time.Time `json:"checked_at,omitzero"`
	Fault     *Fault    `json:"fault,omitempty"`
	// Outage is set while a check is due and HCP Terraform does not answer.
	Outage  *Fault `json:"outage,omitempty"`
	Lowered *Fault `json:"lowered,omitempty"`
	// Dropped is a change whose rotation was canceled, and that no later one has made up for.
	Dropped *Dropped `json:"dropped,omitempty"`
	// Landed is set once any rotation of the binding has been applied.
	Landed bool `json:"landed,omitempty"`
	// Starts are the times of its rotations' first bumps in the last day, for the loop breaker.
	Starts []time.Time `json:"starts,omitempty"`
	Told   Trouble     `json:"told,omitzero"`
}

// Seen says which of its secret's versions a binding has accounted for.
type Seen struct {
	// AdoptBefore is the moment up to which versions are assumed to have been delivered.
	AdoptBefore time.Time `json:"adopt_before"`
	// Generation is the secret's generation at the binding's last listing, and 0 before its first.
	Generation int `json:"generation,omitempty"`
	// Doubtful are the adopted versions from the last minute before AdoptBefore.
	Doubtful []string `json:"doubtful,omitempty"`
	// Inherited is set while all this is a removed binding's, until the next listing.
	Inherited bool `json:"inherited,omitempty"`
}

// unlisted reports whether the secret has not been listed for the binding.
func (s Seen) unlisted() bool { return s.Generation == 0 || s.Inherited }

// Dropped is a change whose rotation was canceled.
type Dropped struct {
	Fault
	RotationID string  `json:"rotation_id"`
	Trigger    Trigger `json:"trigger"`
	Torn       bool    `json:"torn,omitempty"`
}

// Removed reports whether the binding is no longer configured.
func (b *Binding) Removed() bool { return !b.RemovedAt.IsZero() }

// fault returns what would block its next rotation, apart from its secret.
func (b *Binding) fault() *Fault { return cmp.Or(b.Clash, b.Fault) }

// startsInADay returns the starts of the 24 hours up to now.
func (b *Binding) startsInADay(now time.Time) []time.Time {
	return lists.Keep(b.Starts, func(start time.Time) bool { return now.Sub(start) < 24*time.Hour })
}
