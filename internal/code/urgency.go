package code

// An Urgency says whose code is read first: the one with the highest.
type Urgency int

// The urgencies.
const (
	// Background is for a reading that nobody waits for.
	Background Urgency = iota
	// AwaitedButSlow is for a rotation in a workspace whose calls are slow, which must not use up the time of the others.
	AwaitedButSlow
	// Awaited is for any other rotation, or for a person.
	Awaited
)
