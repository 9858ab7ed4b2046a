package rotation

import (
	"slices"
	"time"
)

// A Priority says which of the units that are due goes first: the lowest. The numbers are stored.
type Priority int

// The priorities.
const (
	// Deciding is a workspace that has only to be settled. That takes no call, so it waits for none.
	Deciding Priority = iota
	// Urgent is what a manual rotation waits for.
	Urgent
	// Begun is what a rotation that is under way waits for. It is finished before more are started.
	Begun
	// Ready is all else that a change or a person waits for.
	Ready
	// Routine is a check or a sweep, and yields to everything.
	Routine
)

// A Turn is a place among the units that are due.
type Turn struct {
	Priority Priority
	// Since orders those of one priority. It is not in the future.
	Since time.Time
}

// priority is that of the workspace's next outside call.
func (u *WorkspaceUnit) priority() Priority {
	open, members := u.here(func(r *Rotation) bool { return r.State.Open() }), u.members()
	switch {
	case slices.ContainsFunc(open, func(r *Rotation) bool { return r.Asked.Urgent && r.State != Blocked && !slices.Contains(members, r) }):
		return Urgent
	case u.Slot == SlotTaken && (u.Run != nil || slices.ContainsFunc(open, (*Rotation).undelivered)):
		return Begun
	case len(open) > 0 || u.Run != nil || u.watchesForTwins():
		return Ready
	}
	return Routine
}
