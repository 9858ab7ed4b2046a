package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const runSlots = 3

// BenchmarkSlots asks for urgent runs during a storm that has few run slots. It does not wait for the storm's end.
func BenchmarkSlots(b *testing.B) {
	const tries = 3
	s := startStorm(b, runSlots, 2*tries)
	s.await("the storm to reach the slots", func() bool { return len(s.World.Calls(sim.OpApplyRun)) >= runSlots })

	var manual, deploy slotWaits
	for i := range tries {
		manual.add(s.timeUrgentRun(s.spares[2*i], s.rotateByHand))
		deploy.add(s.timeUrgentRun(s.spares[2*i+1], func(spare sandbox.Binding) {
			s.World.Workspace(spare.Workspace).QueueRun(sim.RunSpec{Message: "a deploy", AutoApply: true})
		}))
	}
	if !s.hasUnsentSecrets() {
		b.Fatal("the storm ended before the last try; shrink it less")
	}
	manual.judge("slots: that fell free before a manual rotation had one")
	deploy.judge("  before somebody's deploy had one")
}

// timeUrgentRun asks for a run in a spare workspace. It returns how long that waited to begin its plan, and
// how many slots fell free meanwhile, its own included.
func (s storm) timeUrgentRun(spare sandbox.Binding, ask func(sandbox.Binding)) (waited time.Duration, freed int) {
	s.b.Helper()
	asked := time.Now()
	ask(spare)
	var began time.Time
	s.await("a slot for "+spare.Workspace, func() bool {
		began = s.awaitRun(spare).Reached[sim.RunPlanning]
		return !began.IsZero()
	})
	for _, run := range s.runs() {
		for _, ended := range []sim.RunStatus{sim.RunPlanned, sim.RunPlannedAndFinished, sim.RunApplied} {
			if at := run.Reached[ended]; at.After(asked) && !at.After(began) {
				freed++
			}
		}
	}
	s.await("the run in "+spare.Workspace+" to end", func() bool { return s.awaitRun(spare).Finished })
	return began.Sub(asked), freed
}

// hasUnsentSecrets reports whether some secret is yet to be sent.
func (s storm) hasUnsentSecrets() bool {
	for i, binding := range s.fleet {
		if !s.wasSent(binding, s.versions[i]) {
			return true
		}
	}
	return false
}

// slotWaits keeps the worst of several tries.
type slotWaits struct {
	waited time.Duration
	freed  int
}

func (w *slotWaits) add(waited time.Duration, freed int) {
	w.waited, w.freed = max(w.waited, waited), max(w.freed, freed)
}

func (w *slotWaits) judge(measure string) {
	judge(measure, fmt.Sprintf("%d (%s)", w.freed, seconds(w.waited)), fmt.Sprintf("at most %d", runSlots), w.freed <= runSlots)
}
