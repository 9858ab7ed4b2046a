package bench

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// BenchmarkCode starts a server on a fleet whose code it has never read, under the default rate limit. The spares are
// rotated one after another while it reads, and again when it is idle.
func BenchmarkCode(b *testing.B) {
	const sweep, spares = 20 * time.Second, 3
	set := setup{world: instant, fleet: fullFleet(), spares: spares, debounce: "0s"}
	set.world.Unlimited = false
	s := newScene(b, set)
	workspaces := set.fleet.Workspaces + spares

	began := time.Now()
	s.start()
	var busy []time.Duration
	for i, spare := range s.spares {
		s.await("more code to be read", func() bool { return s.downloads() >= (i+1)*workspaces/(spares+1) })
		busy = append(busy, s.timeRotation(spare))
	}
	s.await("every workspace's code to be downloaded", func() bool { return s.downloads() >= workspaces })
	s.await("the code to match every binding", func() bool {
		bindings, err := s.server.Bindings(session)
		must(b, err)
		return !slices.ContainsFunc(bindings, func(b api.Binding) bool { return b.Code != api.CodeMatches })
	})
	took, first, peak := time.Since(began), only(s.callsSince(began), toTerraform), s.memory(peakResident)
	s.awaitRest()

	var idle []time.Duration
	for _, spare := range s.spares {
		idle = append(idle, s.timeRotation(spare))
		s.awaitRest()
	}
	rotated := time.Now()
	s.rotate(s.fleet[0])
	s.awaitRest()
	ofRotation := only(s.callsSince(rotated), func(c sim.Call) bool { return toTerraform(c) && c.Subject == s.fleet[0].Workspace })

	// Sweeps come sooner after the restart, to save waiting for them.
	s.server.Stop()
	settings, err := os.ReadFile(s.ConfigFile)
	must(b, err)
	must(b, os.WriteFile(s.ConfigFile, fmt.Appendf(settings, "sweep_interval: %s\n", sweep), 0o600))
	restarted := time.Now()
	s.start()
	s.pause(3 * sweep)
	if len(only(s.callsSince(restarted), func(c sim.Call) bool { return c.Op == sim.OpListWorkspaces })) < 2 {
		b.Fatal("no sweep has listed the workspaces since the restart")
	}

	judge(fmt.Sprintf("code: %d workspaces with %d secrets are verified after", set.fleet.Workspaces, set.fleet.Secrets),
		seconds(took), "at most 180 s", took <= 3*time.Minute)
	delay := slices.Max(busy) - slices.Max(idle)
	judge("  from an event to its run meanwhile, and when idle", seconds(slices.Max(busy))+", "+seconds(slices.Max(idle)), "at most 1 s more", delay <= time.Second)
	again := s.downloads() - workspaces
	judge("  downloads again, over rotations, a restart and sweeps", strconv.Itoa(again), "none", again == 0)
	judge("  calls for a rotation", strconv.Itoa(len(ofRotation)), "at most 10", len(ofRotation) <= 10)
	judgeRefusals("HCP Terraform", only(s.callsSince(began), toTerraform))
	note("  peak memory, without the reading process", peak.String())
	note("  calls to HCP Terraform until then", strconv.Itoa(len(first)))
	noteByOp(first)
}

func (s *scene) downloads() int { return len(s.World.Calls(sim.OpDownloadConfiguration)) }

// timeRotation returns the time from a change's event to the creation of its run.
func (s *scene) timeRotation(binding sandbox.Binding) time.Duration {
	s.b.Helper()
	began := time.Now()
	s.rotate(binding)
	runs := s.World.Workspace(binding.Workspace).Runs()
	return runs[len(runs)-1].Created.Sub(began)
}
