package bench

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// BenchmarkShare has the default settings follow max_runs runs at once. Their phases differ in length, so that they end at
// every point between two polls.
func BenchmarkShare(b *testing.B) {
	const workspaces = 10
	s := play(b, setup{world: sim.Options{RunSlots: workspaces}, fleet: sandbox.FleetSpec{Secrets: workspaces, Workspaces: workspaces}})
	for i, binding := range s.fleet {
		phase := 20*time.Second + time.Duration(i)*1100*time.Millisecond
		s.World.Workspace(binding.Workspace).Configure(func(c *sim.Settings) { c.PlanDuration, c.ApplyDuration = phase, phase })
	}
	s.timeStorm()

	var worst, total time.Duration
	for _, binding := range s.fleet {
		rotations, err := s.server.Rotations(session, binding)
		must(b, err)
		reached := s.awaitRun(binding).Reached
		confirmed := only(s.World.Calls(sim.OpApplyRun), func(c sim.Call) bool { return c.Subject == binding.Workspace })[0].Time
		waited := confirmed.Sub(reached[sim.RunPlanned]) + rotations[0].FinishedAt.Sub(reached[sim.RunApplied])
		worst, total = max(worst, waited), total+waited
	}
	judge("share: our own waiting, with phases of 20 to 30 s", seconds(worst), "at most 2.5 s", worst <= 2500*time.Millisecond)
	note("  on average", seconds(total/workspaces))
}
