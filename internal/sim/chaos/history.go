package chaos

import (
	"slices"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// A History is all that happened to one binding, which has a counter and a resource to itself.
// Every list but the rotations is oldest first.
type History struct {
	Binding sandbox.Binding
	// Spared is set if no fault is aimed at its workspace or its secret.
	Spared bool

	// What the round did.
	Changes  []Change
	Requests []Request
	Dues     []time.Time // when a producer's secret fell due
	Freezes  []Freeze    // of the workspace, in any order

	// What the stand-ins saw.
	Writes []Write
	// LoweredBeside are the lowerings of the workspace's other counters.
	LoweredBeside []Write
	Runs          []sim.Run // of the workspace
	// Sends are those to the resource. A producer's send counts only if its run was applied and wrote the same
	// password to the vault. Its SecretVersion is then the version that was written.
	Sends []sim.Send
	// Torn is set if a producer has left the vault and the resource with different passwords.
	Torn bool

	// What /v1 said: during the round, and at its end.
	Greens    []Green
	Shown     api.Binding
	Rotations []api.Rotation
}

// A Change is a new version of the secret.
type Change struct {
	Version string
	At      time.Time // just before it was made
	// Torn marks one that a producer's failed apply wrote. It is no cause for a bump.
	Torn bool
}

// A Request is a manual rotation, however often it had to be sent.
type Request struct {
	RotationID  string
	Sent, Taken time.Time
	Overrides   bool
}

// A Write is a number that was put into the variable, by a server or by a person.
type Write struct {
	Value int64
	At    time.Time
}

// A Green is an answer that showed the binding as current or adopted.
type Green struct {
	Asked, Answered time.Time
}

func isGreen(b api.Binding) bool {
	return b.Status == api.StatusCurrent || b.Status == api.StatusAdopted
}

func isBehind(b api.Binding) bool { return b.Status == api.StatusBehind && b.Reason != "" }

// versionIndex returns a version's place among the changes. It is -1 for the version that the round began with, and
// for "".
func (h History) versionIndex(version string) int {
	return slices.IndexFunc(h.Changes, func(c Change) bool { return c.Version == version })
}

// highestWritten returns the greatest number that was written before a time, or 0.
func (h History) highestWritten(before time.Time) (value int64) {
	for _, w := range h.Writes {
		if w.At.Before(before) {
			value = max(value, w.Value)
		}
	}
	return value
}

// highestSent returns the greatest number with which the resource was sent the secret up to a time, or 0.
func (h History) highestSent(until time.Time) (value int64) {
	for _, s := range h.Sends {
		if !s.Time.After(until) {
			value = max(value, s.Version)
		}
	}
	return value
}

func (h History) lastSend() sim.Send {
	if len(h.Sends) == 0 {
		return sim.Send{}
	}
	return h.Sends[len(h.Sends)-1]
}

func (h *History) observeSends(world *sim.World, fleet sandbox.Fleet) {
	h.Sends = sendsTo(world, h.Binding)
	if i := producerOf(fleet, h.Binding.Secret()); i >= 0 {
		h.observeRenewals(world, fleet[i])
	}
}

func sendsTo(world *sim.World, b sandbox.Binding) []sim.Send {
	return slices.DeleteFunc(world.Workspace(b.Workspace).Sends(), func(s sim.Send) bool { return s.Address != b.Address })
}
