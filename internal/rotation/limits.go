package rotation

import "time"

// Limits are the server's settings that decisions depend on.
type Limits struct {
	SweepInterval time.Duration
	CheckInterval time.Duration
	PollInterval  time.Duration
	MaxRuns       int
}
