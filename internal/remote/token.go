package remote

import "time"

// A Token is what HCP Terraform says of wobump's own. Nothing in it comes from the token's value.
type Token struct {
	// ID is empty if the server does not say.
	ID string
	// ExpiresAt is zero if it never expires, or the server does not say.
	ExpiresAt time.Time
}
