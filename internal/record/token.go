package record

import "time"

// A Token is what is remembered of an organization's token for HCP Terraform. Nothing in it comes from the token's value.
type Token struct {
	// ExpiresAt is zero if it never expires, or HCP Terraform does not say.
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
