package record

import (
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/remote"
)

// A Secret is what was last heard of a secret, and when to list it again.
type Secret struct {
	Status SecretStatus
	// Hints are those that no listing has answered, oldest first.
	Hints []remote.Hint
	// NextAt is when the secret should be listed again, or zero if it is no longer bound.
	NextAt   time.Time
	Priority Priority
}

// A SecretStatus is what the vault last said of a secret.
type SecretStatus struct {
	// ListedAt is when its versions were last listed, or the vault's list showed it unchanged.
	ListedAt time.Time `json:"listed_at,omitzero"`
	Newest   string    `json:"newest,omitempty"`
	// Created, Expires and NotBefore are the newest version's.
	Created   time.Time `json:"created,omitzero"`
	Expires   time.Time `json:"expires,omitzero"`
	NotBefore time.Time `json:"not_before,omitzero"`
	// Fault is a check that fails. It stays during an outage.
	Fault *reason.Fault `json:"fault,omitempty"`
	// Outage is set while the last listing has failed for a temporary reason.
	Outage   *reason.Fault `json:"outage,omitempty"`
	Failures int           `json:"failures,omitempty"`
	// Hinted is set from an event until the listing that follows it.
	Hinted bool `json:"announced,omitempty"`
	// UnansweredSince is since when an event has waited for a listing that succeeds, or zero if none waits.
	UnansweredSince time.Time `json:"unanswered_since,omitzero"`
	// Settled is zero unless the vault's list would show any change since the last listing.
	Settled Settled `json:"settled,omitzero"`
}

// Settled is what the sweep needs to go by the vault's list, in place of a listing of the secret's versions.
type Settled struct {
	// Updated is the newest version's.
	Updated time.Time `json:"updated,omitzero"`
	// Versions is how many the secret has.
	Versions int `json:"versions"`
}

// Versions numbers a secret's versions by the listing that first showed each. A binding then
// needs one number, not a set, to say which it has seen.
type Versions struct {
	// Generation rises with each listing that shows a new version, or a restored one.
	Generation int `json:"generation"`
	// FirstSeen has each version's generation, by its id.
	FirstSeen map[string]int `json:"first_seen"`
	// NewestCreated is when the newest version was made. It stays while the secret is missing or in doubt.
	NewestCreated time.Time `json:"newest_created,omitzero"`
	// Doubt is set while the vault lists an older version as the newest.
	Doubt Doubt `json:"doubt,omitzero"`
	// RestoredAt has, by id, when a version was last noticed to have become the newest again.
	RestoredAt map[string]time.Time `json:"restored_at,omitempty"`
}

// A Doubt is whether a secret has been restored to an older version, or a listing was incomplete.
type Doubt struct {
	// Created is when that version was made.
	Created time.Time `json:"created"`
	// Since is when a listing first showed it as the newest. One that begins at Until or later confirms it.
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
}
