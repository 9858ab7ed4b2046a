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

// A bumpCause, such as a new version or an errored run, justifies one target that is written after it. Several causes
// often share one bump, so each has a limit: an unused cause must not justify some later bump.
type bumpCause struct {
	at    time.Time
	limit int64 // the highest target that it can account for
}

// bumpedTwice describes each target for which no cause is left.
func (h History) bumpedTwice() (cases []string) {
	causes := slices.Concat(h.changeCauses(), h.retryCauses(), h.loweringCauses())
	// Use the cause with the lowest limit first, which leaves the most for the higher targets.
	slices.SortFunc(causes, func(a, b bumpCause) int { return cmp.Compare(a.limit, b.limit) })
	for _, target := range h.targets() {
		i := slices.IndexFunc(causes, func(c bumpCause) bool { return !c.at.After(target.At) && c.limit >= target.Value })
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

// changeCauses returns a cause for each version, due date and manual request. Its limit is the target of the rotation
// that the API says took it in.
func (h History) changeCauses() (causes []bumpCause) {
	for i, c := range h.Changes {
		if !c.Torn {
			causes = append(causes, bumpCause{c.At, h.lowestTarget(func(r api.Rotation) bool { return h.versionIndex(r.SecretVersion) >= i })})
		}
	}
	for _, due := range h.Dues {
		causes = append(causes, h.causeOfNext(due))
	}
	for _, req := range h.Requests {
		causes = append(causes, bumpCause{req.Sent, h.lowestTarget(func(r api.Rotation) bool { return r.ID == req.RotationID })})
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
func (h History) retryCauses() (causes []bumpCause) {
	var delivered int64
	for _, run := range h.Runs {
		if run.Status == sim.RunErrored && h.highestWritten(run.Created) > delivered {
			causes = append(causes, h.causeOfNext(run.Created))
		}
		if i := slices.IndexFunc(h.Sends, func(s sim.Send) bool { return s.RunID == run.ID }); i >= 0 && run.Applied() {
			delivered = max(delivered, h.Sends[i].Version)
		}
	}
	return causes
}

// loweringCauses returns a cause for each lowering of the counter. It also counts another counter in the workspace
// being lowered to one of this one's targets, because that number in a plan would then prove nothing.
func (h History) loweringCauses() (causes []bumpCause) {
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

// causeOfNext returns a cause that justifies only the next target above those written by that time.
func (h History) causeOfNext(at time.Time) bumpCause {
	highest := h.highestWritten(at)
	for _, target := range h.targets() {
		if target.Value > highest {
			return bumpCause{at, target.Value}
		}
	}
	return bumpCause{at, highest}
}
