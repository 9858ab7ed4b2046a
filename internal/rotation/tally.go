package rotation

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/lists"
)

// maxInFlight bounds what is remembered of a counter that never lands.
const maxInFlight = 100

// A Tally is what is remembered of one counter.
type Tally struct {
	// Highest is the greatest value ever seen or targeted. No new target is at or below it.
	Highest int64 `json:"highest"`
	// Floor is the least that the variable holds unless somebody has lowered it.
	Floor int64 `json:"floor"`
	// Base is the number from before the first undelivered bump, to which a bump is taken back.
	Base int64 `json:"base"`
	// InFlight are the targets since the counter last landed in full. A run may still deliver any
	// of them, so no other counter takes one.
	InFlight []int64 `json:"in_flight,omitempty"`
}

// tally starts one for a counter that has none.
func (u *WorkspaceUnit) tally(c Counter) *Tally {
	if u.Tallies == nil {
		u.Tallies = map[string]*Tally{}
	}
	if u.Tallies[c.String()] == nil {
		u.Tallies[c.String()] = &Tally{}
	}
	return u.Tallies[c.String()]
}

// claim makes a number one of the counter's targets.
func (t *Tally) claim(target int64) {
	t.Highest = max(t.Highest, target)
	t.InFlight = slices.Compact(append(lists.Last(t.InFlight, maxInFlight-1), target))
}

// freeFrom returns the first number from n on that no other counter may still deliver.
func (u *WorkspaceUnit) freeFrom(n int64, own *Tally) int64 {
	taken := map[int64]bool{}
	for _, t := range u.Tallies {
		for _, target := range t.InFlight {
			taken[target] = taken[target] || t != own
		}
	}
	for taken[n] {
		n++
	}
	return n
}

// observe takes the counters' values, which people may have changed.
func (u *WorkspaceUnit) observe(vs Variables) {
	if u.Run.takesBack() {
		// The variable may or may not have been restored by now.
		return
	}
	for _, b := range u.configured() {
		if value, ok := vs.Counter(b.Settings.Counter); ok && b.Home.Key == u.Key {
			u.spoilTargets(b.Settings.Counter, value)
			u.observeValue(b, value)
			for _, r := range lists.Keep(u.onCounter(b.Settings.Counter), (*Rotation).undelivered) {
				r.Bump.Written = r.Bump.Written || value >= r.Bump.To
			}
		}
	}
	// Our run keeps the values that it was created with.
	if u.Run == nil {
		u.followRaised(vs)
	}
}

// spoilTargets gives up another counter's target that this counter could seem to deliver: because
// somebody has set it to that number, or because it stands there and the other is known to reach
// nothing. A binding's resources tell the two apart.
func (u *WorkspaceUnit) spoilTargets(c Counter, value int64) {
	moved := value != u.tally(c).Floor
	for _, r := range u.undelivered() {
		if r.Bump.To == value && !r.Settings.Counter.Is(c) && len(r.Settings.Resources) == 0 && (moved || r.Reason == NoEffect) {
			r.Bump.Spent, r.Bump.Unprovable = true, true
		}
	}
}

func (u *WorkspaceUnit) observeValue(b *Binding, value int64) {
	t := u.tally(b.Settings.Counter)
	t.Highest, t.Floor = max(t.Highest, value), max(t.Floor, value)
	if value == t.Floor {
		b.Lowered = nil
		return
	}
	remedy := "wobump raises it with its next run here; rotate by hand to do so now."
	if b.Settings.Produces() {
		remedy = "Any apply would now make a new password. Put the number back, or rotate by hand."
	}
	lowered := faultf(CounterLowered, "Somebody lowered %s from %d to %d. If tfe_variable manages it, add ignore_changes = [value]. %s",
		b.Settings.Counter, t.Floor, value, remedy)
	if b.Lowered == nil {
		u.recordBinding(b, ActorSelf, BindingCounterLowered, CounterLowered, lowered.Message)
	}
	b.Lowered = lowered.Replacing(b.Lowered, u.Now)
}

// followRaised makes the number of somebody who has raised a counter past its target the new target.
func (u *WorkspaceUnit) followRaised(vs Variables) {
	for _, r := range u.undelivered() {
		value, ok := vs.Counter(r.Settings.Counter)
		if !ok || value <= r.Bump.To {
			continue
		}
		t := u.tally(r.Settings.Counter)
		if u.freeFrom(value, t) != value {
			r.Bump.Spent = true
			continue
		}
		t.claim(value)
		r.Bump.To, r.Bump.Owed, r.Bump.Unprovable = value, nil, false
		u.recordRotation(r, ActorSelf, CounterBumped, fmt.Sprintf("Somebody raised the counter to %d, which is now the target.", value))
	}
}

// onCounter returns the live rotations that share a counter.
func (u *WorkspaceUnit) onCounter(c Counter) []*Rotation {
	return u.here(func(r *Rotation) bool { return r.State.Live() && r.Settings.Counter.Is(c) })
}
