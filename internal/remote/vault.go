package remote

import (
	"time"

	"github.com/wobump/wobump/internal/ref"
)

// A Version is one version of a secret, without its value.
type Version struct {
	ID string
	// Created is in whole seconds, so versions can tie.
	Created time.Time
	// Updated is when it was made, or when an attribute was last set.
	Updated   time.Time
	NotBefore time.Time
	// Expires is zero if it never does.
	Expires time.Time
	Enabled bool
}

// A VaultPage is a part of a vault's list. It has the current version of each secret, but without its id.
type VaultPage map[ref.Secret]Version

// A Hint is a stored event: a reason to look at a secret. Only the vault's own list proves a change.
type Hint struct {
	Secret ref.Secret `json:"secret"`
	// Version is the version that the event announces, in lower case, or empty if it names none.
	Version string `json:"version,omitempty"`
	// EventTime is by Azure's clock, and zero if the event had no readable time.
	EventTime time.Time `json:"event_time,omitzero"`
	// TakenAt is when the leader added the hint to its secret's record, by the leader's clock.
	TakenAt time.Time `json:"taken_at,omitzero"`
}
