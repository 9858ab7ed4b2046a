package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// judgeGrowth compares the processor time for some work with that for a tenth of it.
func judgeGrowth(measure string, tenth, whole time.Duration, target float64) {
	growth := whole.Seconds() / tenth.Seconds()
	judge(measure, fmt.Sprintf("%.1f (%s to %s)", growth, seconds(tenth), seconds(whole)), fmt.Sprintf("at most %g", target), growth <= target)
}

// BenchmarkLargerStorm gives each secret a workspace of its own, so that nearly all of them wait for one of max_runs.
func BenchmarkLargerStorm(b *testing.B) {
	cpu := func(size int) time.Duration {
		s := play(b, setup{
			world: instant, fleet: sandbox.FleetSpec{Secrets: size, Workspaces: size}, rateLimit: unreachedLimit,
			pollInterval: "10ms", more: "sweep_interval: 1h\n",
		})
		defer s.server.Stop()
		return s.cpuOf(func() { s.timeStorm() })
	}
	large := shrunk(3000)
	judgeGrowth(fmt.Sprintf("growth: processor time for a storm in %d workspaces, over a tenth's", large), cpu(large/10), cpu(large), 11)
}

// BenchmarkFirstListing counts all that a first start takes, with one vault and the same number of workspaces.
func BenchmarkFirstListing(b *testing.B) {
	cpu := func(secrets int) time.Duration {
		s := newScene(b, setup{
			world: instant, fleet: sandbox.FleetSpec{Secrets: secrets, Workspaces: fullFleet().Workspaces}, rateLimit: unreachedLimit,
		})
		s.start()
		defer s.server.Stop()
		s.await("every secret to be listed", func() bool { return len(s.World.Calls(sim.OpListVersions)) >= secrets })
		s.awaitRest()
		used := s.cpu()
		s.awaitAdoption()
		return used
	}
	large := 10 * fullFleet().Secrets
	judgeGrowth(fmt.Sprintf("growth: processor time for the first listing of %d bindings, over a tenth's", large), cpu(large/10), cpu(large), 10)
}
