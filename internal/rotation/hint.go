package rotation

import "time"

// A Hint is a stored event: a reason to look at a secret. It proves nothing; the vault does.
type Hint struct {
	Secret SecretID
	// Version is the version that the event announces, in lower case, or empty if it names none.
	Version string
	// EventTime is by Azure's clock, and zero if the event had no readable time.
	EventTime  time.Time
	ReceivedAt time.Time
}
