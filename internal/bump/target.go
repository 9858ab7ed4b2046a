// Package bump answers which number a counter must hold, and which writes put it there.
//
// A plan does not say which variable fed an attribute, so the number has to. No counter gets the same
// target twice, and a new target differs from every number that another counter of the workspace may
// still deliver. A version attribute that rises to a target therefore belongs to that rotation.
package bump

import (
	"slices"

	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

// maxInFlight bounds what is remembered of a counter that never lands.
const maxInFlight = 100

// Counters returns those that the next run needs in place: the starters', and those of the earlier
// bumps that nothing withholds or blocks for good. A counter whose binding has not passed its check is never written.
func Counters(ws *record.WorkspaceRows, starters []*record.Rotation) []ref.Counter {
	earlier := lists.Keep(ws.Undelivered(), func(r *record.Rotation) bool { return guard.Withheld(ws, r) == "" && !r.NeedsPerson() })
	var counters []ref.Counter
	listed := map[string]bool{}
	for _, r := range slices.Concat(starters, earlier) {
		b := ws.Binding(r.BindingID)
		passed := b != nil && b.CheckFault() == nil && !b.CheckedAt.IsZero()
		if c := r.Settings.Counter; passed && !listed[c.String()] {
			counters, listed[c.String()] = append(counters, c), true
		}
	}
	return counters
}

// A Choice is the number that a counter must hold for the next run.
type Choice struct {
	Number int64
	// Retarget has the rotations that take Number as their new target. It is empty if they keep theirs.
	Retarget []*record.Rotation
	// History is the counter's afterwards.
	History record.CounterHistory
}

// A Chooser chooses the numbers for one run. Each choice takes the earlier ones into account.
type Chooser struct {
	ws       *record.WorkspaceRows
	starters map[*record.Rotation]bool
	// skipTo has each number that some counter may still deliver, with the next that may be free.
	skipTo map[int64]int64
}

// NewChooser takes the rotations for which the run is made.
func NewChooser(ws *record.WorkspaceRows, starters []*record.Rotation) *Chooser {
	chooser := &Chooser{ws, lists.Set(starters), map[int64]int64{}}
	for _, history := range ws.Counters {
		for _, target := range history.InFlight {
			chooser.skipTo[target] = target + 1
		}
	}
	return chooser
}

// Choose returns the number for one of [Counters], which now holds value. A new target is needed for a
// new change, for a retry, after a failed apply, and after somebody has lowered the counter. All
// undelivered rotations of the counter then share it.
func (chooser *Chooser) Choose(c ref.Counter, value int64) Choice {
	history := chooser.ws.Counters[c.String()]
	isStarter := func(r *record.Rotation) bool { return chooser.starters[r] }
	rotations := lists.Keep(chooser.ws.RotationsOn(c), func(r *record.Rotation) bool { return r.Undelivered() || isStarter(r) })
	starts, lowered := slices.ContainsFunc(rotations, isStarter), value < history.Floor
	needsTarget := func(r *record.Rotation) bool {
		if r.Bump == nil || r.Bump.NeedsNewTarget {
			return true
		}
		// A target that was picked for the lowered counter, and has not been seen there yet, is only written again.
		pickedForLowered := r.Bump.From < history.Floor && r.Bump.To > history.Floor
		return lowered && starts && !pickedForLowered
	}
	switch {
	case slices.ContainsFunc(rotations, needsTarget):
	case lowered && !starts:
		return Choice{Number: value, History: history}
	default:
		return Choice{Number: rotations[0].Bump.To, History: history}
	}
	if !slices.ContainsFunc(rotations, (*record.Rotation).Undelivered) {
		history.Base = value
	}
	target := chooser.take(max(value, history.Highest) + 1)
	return Choice{Number: target, Retarget: rotations, History: withTarget(history, target)}
}

// take returns the first number from n on that no counter may still deliver, and marks it as taken. Thousands of
// counters may start from the same number, so the next search goes on where this one ended.
func (chooser *Chooser) take(n int64) int64 {
	next, taken := chooser.skipTo[n]
	free := n
	if taken {
		free = chooser.take(next)
	}
	chooser.skipTo[n] = free + 1
	return free
}

func withTarget(h record.CounterHistory, target int64) record.CounterHistory {
	h.Highest = max(h.Highest, target)
	h.InFlight = slices.Compact(slices.Concat(lists.Last(h.InFlight, maxInFlight-1), []int64{target}))
	return h
}

// Successor returns the starter that takes over from a failed rotation of the same binding, or nil.
func (chooser *Chooser) Successor(r *record.Rotation) *record.Rotation {
	for _, later := range chooser.ws.LiveOf(r.BindingID) {
		if r.State == record.Failed && chooser.starters[later] && later.ID > r.ID {
			return later
		}
	}
	return nil
}

// Landed returns a counter's history once a run has delivered a rotation's target.
func Landed(ws *record.WorkspaceRows, r *record.Rotation, targeted bool) record.CounterHistory {
	history := ws.Counters[r.Settings.Counter.String()]
	history.Base = r.Bump.To
	// After a targeted run, the counter's other resources have yet to rise to the number.
	if !targeted && !slices.ContainsFunc(ws.RotationsOn(r.Settings.Counter), (*record.Rotation).Undelivered) {
		history.InFlight = nil
	}
	return history
}
