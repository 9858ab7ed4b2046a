package rotation

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/lists"
)

// A Write is a new value for one variable, with all of its counters that change.
type Write struct {
	// Variable holds the new value.
	Variable Variable
	Counters []Counter
}

// Bump picks the targets of the run that is due, and returns the writes that put them in place.
// It reports false if no run is due. The sighting must have been checked and be free of news, and
// the unit must be committed before anything is written.
//
// A target that is stored and not yet in a run comes through here again, after a crash or a
// failure, and yields the same write or none.
func (u *WorkspaceUnit) Bump(s Sighting) ([]Write, bool) {
	w := u.Own(s)
	u.Settle()
	if !u.starting() || w == nil || !s.Checked {
		return nil, false
	}
	u.Reviewed.CurrentRun = w.CurrentRun
	u.openLowered()
	starters := u.starters()
	var writes []Write
	for _, c := range u.countersToCarry(starters) {
		value, ok := s.Variables.Counter(c)
		if !ok {
			continue
		}
		if target := u.carry(c, value, starters, w.CurrentRun); target > value {
			writes = u.addWrite(writes, s.Variables, c, target)
		}
	}
	for _, r := range starters {
		// During an outage the reason stays, so that each new try adds nothing to the history.
		if r.Bump != nil && (u.Outage == nil || r.State != Running) {
			u.move(r, Running, Queued, queuedMessage)
		}
	}
	return writes, true
}

const queuedMessage = "The run is on its way."

// openLowered gives each lowered counter an ordinary rotation. A producer's would renew the secret,
// and so waits for a person.
func (u *WorkspaceUnit) openLowered() {
	for _, b := range u.configured() {
		if b.Lowered == nil || b.Settings.Produces() {
			continue
		}
		live := u.rotationsOf(b.ID)
		if !slices.ContainsFunc(live, func(r *Rotation) bool { return r.State.Open() }) {
			r := u.open(b, cause{
				trigger: BySweep, actor: ActorSelf, version: u.Standings[b.Settings.Secret].Newest,
				message: "Somebody lowered the counter, so it is raised again.",
			})
			// Whoever discards a run may well put the number back too, and still means no.
			r.Declined = slices.ContainsFunc(live, func(r *Rotation) bool { return r.Declined })
		}
	}
}

// starters gates the rotations once more, and returns those for which the next run is made.
func (u *WorkspaceUnit) starters() []*Rotation {
	ready := u.gate(&alarm{})
	// A newcomer would make the run untargeted again, so steady changes could keep it from ever landing.
	if replans := lists.Keep(ready, (*Rotation).replans); len(replans) > 0 {
		return replans
	}
	// The run would carry a rotation that waits for its retry in any case.
	return u.here(func(r *Rotation) bool {
		return slices.Contains(ready, r) || r.Reason == Retrying && r.awaitsRetry(u.Now)
	})
}

// countersToCarry returns the counters of the starters, and of the earlier bumps that wobump may still write.
func (u *WorkspaceUnit) countersToCarry(starters []*Rotation) []Counter {
	var counters []Counter
	for _, r := range slices.Concat(starters, u.undelivered()) {
		b := u.bindingOf(r)
		if b != nil && b.fault() == nil && !b.CheckedAt.IsZero() && u.withheld(r) == "" && !slices.ContainsFunc(counters, r.Settings.Counter.Is) {
			counters = append(counters, r.Settings.Counter)
		}
	}
	return counters
}

// carry returns the number that a counter must hold for the next run. This is the one place where
// wobump picks a new target: for a new change, for one that is spent (by a retry or a failed
// apply), and after somebody has lowered it. All undelivered rotations of the counter then share it.
func (u *WorkspaceUnit) carry(c Counter, value int64, starters []*Rotation, currentRun string) int64 {
	t := u.tally(c)
	rotations := lists.Keep(u.onCounter(c), func(r *Rotation) bool { return r.undelivered() || slices.Contains(starters, r) })
	starts := slices.ContainsFunc(rotations, func(r *Rotation) bool { return slices.Contains(starters, r) })
	lowered := value < t.Floor
	needsTarget := func(r *Rotation) bool {
		return r.Bump == nil || r.Bump.Spent || lowered && starts && !r.Bump.answersLowering(t)
	}
	if !slices.ContainsFunc(rotations, needsTarget) {
		if lowered && !starts {
			return value
		}
		return rotations[0].Bump.To
	}

	if !slices.ContainsFunc(rotations, (*Rotation).undelivered) {
		t.Base = value
	}
	target := u.freeFrom(max(value, t.Highest)+1, t)
	t.claim(target)
	for _, r := range rotations {
		later := slices.IndexFunc(starters, func(later *Rotation) bool { return later.BindingID == r.BindingID && later.ID > r.ID })
		if r.State == Failed && later >= 0 {
			u.supersede(r, starters[later])
			continue
		}
		u.retarget(r, Bump{From: value, To: target, At: u.Now, After: currentRun})
	}
	return target
}

func (l *Ledger) supersede(r, later *Rotation) {
	later.succeed(r)
	l.move(r, Superseded, "", "A later rotation of the binding took over.")
}

// answersLowering reports whether the target was picked for a lowered counter, and has not been
// seen there yet. Its write is then repeated, like any other.
func (b *Bump) answersLowering(t *Tally) bool { return b.From < t.Floor && b.To > t.Floor }

func (u *WorkspaceUnit) retarget(r *Rotation, next Bump) {
	b := u.Bindings[r.BindingID]
	if r.Bump == nil {
		b.Starts = append(b.startsInADay(u.Now), u.Now)
		u.beginOwing(r)
	} else {
		next.Ran = r.Bump.Ran
	}
	if b != nil && r.Settings.Produces() {
		next.Generation = b.Seen.Generation
	}
	r.Bump = &next
	u.recordRotation(r, ActorSelf, CounterBumped, fmt.Sprintf("%s goes from %d to %d.", r.Settings.Counter, next.From, next.To))
}

// addWrite puts a number into the write of the counter's variable.
func (u *WorkspaceUnit) addWrite(writes []Write, vs Variables, c Counter, n int64) []Write {
	write := Write{Variable: *vs.Feeding(c.Variable)}
	i := slices.IndexFunc(writes, func(w Write) bool { return w.Variable.ID == write.Variable.ID })
	if i >= 0 {
		write = writes[i]
	}
	value, err := counter.Write(write.Variable.Value, c.Key, n)
	if err != nil {
		u.block(c, counterFault(c, err))
		return writes
	}
	write.Variable.Value, write.Counters = value, append(write.Counters, c)
	if i < 0 {
		return append(writes, write)
	}
	writes[i] = write
	return writes
}

// WriteRefused takes a write that HCP Terraform turned down. It blocks only that variable's bindings.
func (u *WorkspaceUnit) WriteRefused(w Write, f *Failure) {
	for _, c := range w.Counters {
		u.block(c, Denial(f, "write the variable "+w.Variable.Name))
	}
}

// block gives a fault to the bindings of a counter, until the next sweep checks them.
func (u *WorkspaceUnit) block(c Counter, f *Fault) {
	for _, b := range u.configured() {
		if b.Settings.Counter.Is(c) {
			u.setFault(b, f)
		}
	}
}
