package record

import (
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
)

// A Priority says which of the secrets or workspaces that are due goes first: the lowest. The numbers are stored.
type Priority int

// The priorities.
const (
	// Deciding is for a workspace that needs only a decision. That takes no call, so it waits for none.
	Deciding Priority = iota
	// Urgent is for what a manual rotation waits for.
	Urgent
	// Begun is for what a rotation under way waits for, so that it ends before more are started.
	Begun
	// Ready is for all else that a change or a person waits for.
	Ready
	// Routine is for a check or a sweep, and comes last.
	Routine
)

// A Turn is a place among the secrets that are due.
type Turn struct {
	Priority Priority
	// Since orders those of one priority. It is not in the future.
	Since time.Time
}

// Limits are the server's settings that decisions depend on.
type Limits struct {
	SweepInterval time.Duration
	CheckInterval time.Duration
	PollInterval  time.Duration
	// StuckAfter is how long a rotation may wait for somebody else before people are told.
	StuckAfter time.Duration
	MaxRuns    int
	// RateLimit is in calls a second.
	RateLimit float64
	// Workspaces are the patterns of those whose code is read even without a binding.
	Workspaces []ref.Workspace
	IgnoreUses []code.Ignore
	// CredentialsSince is when a credential may last have changed. What failed before then is tried again now.
	CredentialsSince time.Time
	// Release is the server's version.
	Release string
}
