// Package remote has the types for what Key Vault, Event Grid and HCP Terraform said, and for calls that failed.
package remote

import "time"

// A Failure is a call to HCP Terraform, Key Vault or a channel that did not succeed. The adapter
// says what kind it is, so that nothing else looks at a status code.
type Failure struct { //nolint:errname // The rules take it as an input, and read better without the suffix.
	Kind FailureKind
	// Cause is safe to log, store and show: it holds no token, value or link.
	Cause string
	// RetryAfter is how long the service asked us to wait, if it did.
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Cause }

// A FailureKind says whether trying again can help, and whether the call may have had its effect.
type FailureKind int

// The kinds of failure.
const (
	// Unclear is temporary, and the call may have had its effect: a timeout, a lost reply, a 5xx.
	Unclear FailureKind = iota
	// Throttled is temporary, and the call had no effect.
	Throttled
	// NotReady is a refusal that usually passes. The call had no effect.
	NotReady
	// Denied means that the credential was not accepted.
	Denied
	// Forbidden means that the credential lacks a permission, or that there is no such thing. HCP
	// Terraform answers both alike.
	Forbidden
	// Conflict means that a run was not in a state for the action.
	Conflict
	// Refused means that the request itself was rejected.
	Refused
)

// Temporary reports whether the failure should pass by itself.
func (f *Failure) Temporary() bool {
	return f.Kind == Unclear || f.Kind == Throttled || f.Kind == NotReady
}

// Backoff returns how long to wait if this was the nth failure in a row. It doubles from a second to a minute.
func (f *Failure) Backoff(n int) time.Duration {
	return min(time.Minute, max(f.RetryAfter, time.Second<<min(n-1, 10)))
}
