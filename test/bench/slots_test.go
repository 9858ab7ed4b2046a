package bench

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/schedule"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const runSlots = 3

// BenchmarkSlots leaves the server its default settings, in a storm that has few run slots. Urgent runs come meanwhile.
func BenchmarkSlots(b *testing.B) {
	const workspaces, tries, phase = 60, 2, time.Second
	s := play(b, setup{
		world: sim.Options{RunSlots: runSlots, PlanDuration: phase, ApplyDuration: phase},
		fleet: sandbox.FleetSpec{Secrets: workspaces, Workspaces: workspaces}, spares: 2 * tries,
	}).beginStorm()
	// The first max_runs are started before the size has shown.
	s.await("the first runs to be confirmed", func() bool { return len(s.World.Calls(sim.OpApplyRun)) >= 10 })
	shown := time.Now()

	var manual, deploy slotWaits
	for _, spare := range s.spares[:tries] {
		deploy.add(s.timeUrgentRun(spare, func(spare sandbox.Binding) {
			s.World.Workspace(spare.Workspace).QueueRun(sim.RunSpec{Message: "a deploy"})
		}))
	}
	s.await("most of the storm to be confirmed", func() bool { return len(s.World.Calls(sim.OpApplyRun)) >= workspaces*2/3 })
	queued := s.World.MostQueued(shown) // A manual rotation would skip the limit.
	for _, spare := range s.spares[tries:] {
		manual.add(s.timeUrgentRun(spare, s.rotateByHand))
	}
	s.awaitSends()

	var end time.Time
	for _, run := range s.runs() {
		end = schedule.Later(end, run.Reached[sim.RunApplied])
	}
	// A deploy changes nothing, and so has only a plan.
	took, ideal := end.Sub(s.began), (2*workspaces+3*tries)*phase/runSlots
	judge("slots: the most of ours in the queue for three", strconv.Itoa(queued), "at most 2", queued <= 2)
	overIdeal := took.Seconds() / ideal.Seconds()
	judge("  the storm, over slots that are never idle", fmt.Sprintf("%.2f (%s over %s)", overIdeal, seconds(took), seconds(ideal)), "at most 1.25", overIdeal <= 1.25)
	deploy.judge("  slots that fell free before somebody's deploy had one")
	manual.judge("  before a manual rotation had one")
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

// slotWaits keeps the worst of several tries.
type slotWaits struct {
	waited time.Duration
	freed  int
}

func (w *slotWaits) add(waited time.Duration, freed int) {
	w.waited, w.freed = max(w.waited, waited), max(w.freed, freed)
}

// judge allows for the two plans of ours that are ahead, and for the applies of the runs under way, which go first.
func (w *slotWaits) judge(measure string) {
	const most = 2*runSlots + 2
	judge(measure, fmt.Sprintf("%d (%s)", w.freed, seconds(w.waited)), fmt.Sprintf("at most %d", most), w.freed <= most)
}
