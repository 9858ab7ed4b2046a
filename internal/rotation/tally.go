package rotation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/counter"
)

// A Tally is what is remembered of one counter.
type Tally struct {
	// Highest is the greatest value ever seen or targeted. No new target is at or below it.
	Highest int64 `json:"highest"`
	// Floor is the least that the variable holds unless somebody has lowered it.
	Floor int64 `json:"floor"`
	// Base is the number from before the first undelivered bump, to which a bump is taken back.
	Base int64 `json:"base"`
	// InFlight spans the targets since the counter last landed. A run that is still queued may
	// deliver any of them, so no other counter takes one.
	InFlight *Span `json:"in_flight,omitempty"`
}

// A Span is the numbers from First to Last.
type Span struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
}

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
	if t.InFlight == nil {
		t.InFlight = &Span{First: target}
	}
	t.InFlight.Last = target
}

// freeFrom returns the first number from n on that no other counter may still deliver.
func (u *WorkspaceUnit) freeFrom(n int64, own *Tally) int64 {
	var taken []*Span
	for _, t := range u.Tallies {
		if t != own && t.InFlight != nil {
			taken = append(taken, t.InFlight)
		}
	}
	slices.SortFunc(taken, func(a, b *Span) int { return cmp.Compare(a.First, b.First) })
	for _, span := range taken {
		if span.First <= n && n <= span.Last {
			n = span.Last + 1
		}
	}
	return n
}

// value reads a counter, and reports whether it could.
func (vs Variables) value(c Counter) (int64, bool) {
	v := vs.feeding(c.Variable)
	if v == nil || v.Sensitive {
		return 0, false
	}
	n, err := counter.Read(v.Value, c.Key)
	return n, err == nil
}

// observe takes the counters' values: it finds those that somebody lowered, and follows those
// that somebody raised.
func (u *WorkspaceUnit) observe(vs Variables) {
	if u.Run.takesBack() {
		// The variable may or may not have been restored by now.
		return
	}
	for _, b := range u.configured() {
		if value, ok := vs.value(b.Settings.Counter); ok && b.Home.Key == u.Key {
			u.observeValue(b, value)
		}
	}
	if u.Run != nil {
		// Our run keeps the values that it was created with.
		return
	}
	for _, r := range u.undelivered() {
		value, ok := vs.value(r.Settings.Counter)
		if !ok || value <= r.Bump.To {
			continue
		}
		if t := u.tally(r.Settings.Counter); u.freeFrom(value, t) == value {
			t.claim(value)
			r.Bump.To, r.Bump.Owed, r.Bump.OwedUnknown = value, nil, false
			u.recordRotation(r, ActorSelf, CounterBumped, "Somebody raised the counter further, so their number is the target.")
		} else {
			r.Bump.Spent = true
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
	lowered := &Fault{Reason: CounterLowered, Message: fmt.Sprintf(
		"Somebody lowered %s from %d to %d. If tfe_variable manages it, add ignore_changes = [value]. wobump raises it with its next run here; rotate by hand to do so now.",
		b.Settings.Counter, t.Floor, value)}
	if b.Lowered == nil {
		u.recordBinding(b, ActorSelf, BindingLowered, CounterLowered, lowered.Message)
	}
	b.Lowered = lowered.after(b.Lowered, u.Now)
}

// onCounter returns the live rotations that share a counter.
func (u *WorkspaceUnit) onCounter(c Counter) []*Rotation {
	return u.here(func(r *Rotation) bool { return r.State.Live() && r.Settings.Counter.is(c) })
}
