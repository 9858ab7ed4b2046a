package rotation

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/schedule"
)

// quietAt is when the debounce ends: once no change has come for the longest debounce of the
// rotations, and at most ten times that after the first. last is a further change, or zero.
func quietAt(ready []*Rotation, last time.Time) time.Time {
	var debounce time.Duration
	first := ready[0].CreatedAt
	for _, r := range ready {
		if r.Bump != nil || !r.Asked.At.IsZero() {
			return time.Time{}
		}
		debounce = max(debounce, r.Settings.Debounce)
		first, last = earliest(first, r.CreatedAt), schedule.Later(last, r.JoinedAt)
	}
	return earliest(last.Add(debounce), first.Add(schedule.Times(debounce, 10)))
}

// awaitAnnounced serves a storm, in which an event waits its turn to be listed. It gives the
// workspace's other such secrets the turn of its first change, so that they are listed together. It
// returns now if there are any, as each is as good as a change. Only a vault that has just answered
// is waited for.
func (u *WorkspaceUnit) awaitAnnounced(ready []*Rotation) (changed time.Time) {
	for id, standing := range u.Standings {
		if standing.Announced && slices.ContainsFunc(ready, func(r *Rotation) bool { return r.Settings.Secret.Vault() == id.Vault() }) {
			u.relist(id, Turn{Begun, ready[0].CreatedAt})
			changed = u.Now
		}
	}
	return changed
}
