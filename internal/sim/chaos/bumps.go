package chaos

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// firstNumber is where every counter of a fleet starts.
const firstNumber = 1

// A cause accounts for one target that is written after it. Causes often share a target, so each
// has a limit: what is left over must not excuse some later bump.
type cause struct {
	at    time.Time
	limit int64 // the highest target that it can account for
}

// bumpedTwice describes the targets that are left when each has taken a cause of its own.
func (h History) bumpedTwice() (cases []string) {
	causes := slices.Concat(h.changeCauses(), h.retryCauses(), h.loweringCauses())
	// Taking the cause that runs out first leaves the most for the higher targets.
	slices.SortFunc(causes, func(a, b cause) int { return cmp.Compare(a.limit, b.limit) })
	for _, target := range h.targets() {
		i := slices.IndexFunc(causes, func(c cause) bool { return !c.at.After(target.At) && c.limit >= target.Value })
		if i < 0 {
			cases = append(cases, fmt.Sprintf("nothing accounts for target %d, written at %s", target.Value, clock(target.At)))
			continue
		}
		causes = slices.Delete(causes, i, i+1)
	}
	return cases
}

// targets returns the first write of each new number, lowest first. A late write may come out of turn.
func (h History) targets() []Write {
	targets := slices.DeleteFunc(slices.Clone(h.Writes), func(w Write) bool { return w.Value <= firstNumber })
	slices.SortStableFunc(targets, func(a, b Write) int { return cmp.Compare(a.Value, b.Value) })
	return slices.CompactFunc(targets, func(a, b Write) bool { return a.Value == b.Value })
}

// changeCauses are used up by the target of the rotation that /v1 says has taken them in.
func (h History) changeCauses() (causes []cause) {
	for i, c := range h.Changes {
		if !c.Torn {
			causes = append(causes, cause{c.At, h.lowestTarget(func(r api.Rotation) bool { return h.place(r.SecretVersion) >= i })})
		}
	}
	for _, due := range h.Dues {
		causes = append(causes, h.causeOfNext(due))
	}
	for _, req := range h.Requests {
		causes = append(causes, cause{req.Sent, h.lowestTarget(func(r api.Rotation) bool { return r.ID == req.RotationID })})
	}
	return causes
}

func (h History) lowestTarget(of func(api.Rotation) bool) int64 {
	lowest := int64(math.MaxInt64)
	for _, r := range h.Rotations {
		if r.To != nil && of(r) {
			lowest = min(lowest, *r.To)
		}
	}
	return lowest
}

// retryCauses are the errored runs that carried a number which no applied run had delivered.
func (h History) retryCauses() (causes []cause) {
	var delivered int64
	for _, run := range h.Runs {
		if run.Status == sim.RunErrored && h.highest(run.Created) > delivered {
			causes = append(causes, h.causeOfNext(run.Created))
		}
		if i := slices.IndexFunc(h.Sends, func(s sim.Send) bool { return s.RunID == run.ID }); i >= 0 && run.Status == sim.RunApplied {
			delivered = max(delivered, h.Sends[i].Version)
		}
	}
	return causes
}

// loweringCauses include another counter that is lowered to one of the targets, since the number
// would then prove nothing.
func (h History) loweringCauses() (causes []cause) {
	for _, w := range h.lowerings() {
		causes = append(causes, h.causeOfNext(w.At))
	}
	for _, target := range h.targets() {
		if slices.ContainsFunc(h.LoweredBeside, func(w Write) bool { return w.Value == target.Value }) && !h.landedAs(target.Value) {
			causes = append(causes, h.causeOfNext(target.At))
		}
	}
	return causes
}

func (h History) landedAs(target int64) bool {
	return slices.ContainsFunc(h.Rotations, func(r api.Rotation) bool { return r.State == api.StateApplied && *r.To == target })
}

// lowerings are the writes below the one before: a person's, or one that came late.
func (h History) lowerings() (writes []Write) {
	for i, w := range h.Writes {
		if i > 0 && w.Value < h.Writes[i-1].Value {
			writes = append(writes, w)
		}
	}
	return writes
}

// causeOfNext accounts only for the next target above those that were written by then.
func (h History) causeOfNext(at time.Time) cause {
	highest := h.highest(at)
	for _, target := range h.targets() {
		if target.Value > highest {
			return cause{at, target.Value}
		}
	}
	return cause{at, highest}
}
