package record

import (
	"time"

	"github.com/wobump/wobump/internal/remote"
)

// A Token is what is remembered of an organization's token for HCP Terraform.
type Token struct {
	// ID and ExpiresAt are those of [remote.Token].
	ID        string    `json:"id,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	// Warned is the last warning that people were given, until they are told of its end.
	Warned TokenWarning `json:"warned,omitzero"`
}

// A TokenWarning says that a token expires soon. A token's expiry cannot be changed, so it tells tokens apart.
type TokenWarning struct {
	ExpiresAt time.Time `json:"expires_at"`
	// LastWeek is set on the second of a token's two warnings.
	LastWeek bool `json:"last_week,omitempty"`
}

// Take stores a new answer. A token's date never changes, so one that was known stands if the server does not repeat it.
func (t *Token) Take(answer remote.Token) {
	if answer.ID != t.ID || !answer.ExpiresAt.IsZero() {
		t.ID, t.ExpiresAt = answer.ID, answer.ExpiresAt
	}
}
