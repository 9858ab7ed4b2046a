package rotation

import (
	"cmp"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/schedule"
)

// A Census sums up how the configured bindings stand.
type Census struct {
	Bindings map[Status]int
	// Rotations counts the live ones.
	Rotations map[Condition]int
	// BehindSince is the earliest "since" of the bindings that are behind, or zero if none is.
	// A secret that is merely due for renewal has not changed, and counts for DueSince instead.
	BehindSince, DueSince time.Time
	// Freezes counts those in force.
	Freezes int
	// SweptAt is the time up to which every change of a bound secret has been noticed, or zero if none is bound.
	SweptAt time.Time
}

// NewCensus returns a census with a zero for each status and condition.
func NewCensus() *Census {
	c := &Census{Bindings: map[Status]int{}, Rotations: map[Condition]int{}}
	for _, status := range []Status{Behind, Broken, Unknown, Current, Adopted} {
		c.Bindings[status] = 0
	}
	for _, live := range lists.Keep(Conditions(), func(c Condition) bool { return c.State.Live() }) {
		c.Rotations[live] = 0
	}
	return c
}

// Add counts the bindings of a ledger.
func (c *Census) Add(l *Ledger, sweepInterval time.Duration) {
	for _, b := range l.Bindings {
		if b.Removed() {
			continue
		}
		status, why := l.Status(b, sweepInterval)
		c.Bindings[status]++
		if status == Behind && !l.merelyDue(b) {
			c.BehindSince = earliest(cmp.Or(c.BehindSince, why.Since), why.Since)
		}
		if due, ok := l.DueAt(b); ok && !due.After(l.Now) {
			c.DueSince = earliest(cmp.Or(c.DueSince, due), due)
		}
		for _, r := range l.rotationsOf(b.ID) {
			c.Rotations[Condition{r.State, r.Reason}]++
		}
		swept := schedule.Later(l.Standings[b.Settings.Secret].ListedAt, b.StoredAt)
		c.SweptAt = earliest(cmp.Or(c.SweptAt, swept), swept)
	}
}
