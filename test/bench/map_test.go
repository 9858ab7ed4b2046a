package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const mapKeys = 2000

// playLarge returns a scene with one large workspace, whose code matches, and a spare binding in a workspace of its own.
func playLarge(b *testing.B, inMaps bool, debounce string) *scene {
	b.Helper()
	s := play(b, setup{
		world: instant, fleet: sandbox.FleetSpec{Secrets: shrunk(mapKeys), Workspaces: 1}, inMaps: inMaps, spares: 1,
		rateLimit: unreachedLimit, debounce: debounce, more: "sweep_interval: 1h\n",
	})
	s.await("the code to match every binding", func() bool {
		bindings, err := s.server.Bindings(session)
		must(b, err)
		return !slices.ContainsFunc(bindings, func(b api.Binding) bool { return b.Code != api.CodeMatches })
	})
	s.rotate(s.spares[0]) // The first one pays for connections.
	s.awaitRest()
	return s
}

// BenchmarkMap rotates one counter among many: a key of one map, and then one of as many plain variables.
func BenchmarkMap(b *testing.B) {
	for _, shape := range []string{"keys", "variables"} {
		b.Run(shape, func(b *testing.B) {
			s := playLarge(b, shape == "keys", "0s")
			var large, alone []time.Duration
			for i := range 3 {
				large = append(large, s.cpuOf(func() { s.rotate(s.fleet[i]) }))
				alone = append(alone, s.cpuOf(func() { s.rotate(s.spares[0]) }))
			}
			busy := s.slowestAnswer(func() { s.rotate(s.fleet[len(s.fleet)-1]) })
			calm := s.slowestAnswer(func() { s.rotate(s.spares[0]) })

			cpu := percentile(large, 50)
			judge(fmt.Sprintf("map: processor time for one rotation among %d %s", len(s.fleet), shape), seconds(cpu), "at most 0.2 s", cpu <= 200*time.Millisecond)
			judge("  the slowest answer to an event meanwhile", millis(busy), "at most 100 ms", busy <= 100*time.Millisecond)
			note("  both, for a counter that is alone in its workspace", seconds(percentile(alone, 50))+", "+millis(calm))
		})
	}
}

// BenchmarkAllKeys rotates every key of the map at once, and a tenth of them for reference.
func BenchmarkAllKeys(b *testing.B) {
	// The changes share a run only if all are listed within ten times the debounce.
	s := playLarge(b, true, "10s")
	tenth := s.cpuOf(func() { s.rotateTogether(s.fleet[:max(1, len(s.fleet)/10)]) })
	whole := s.cpuOf(func() { s.rotateTogether(s.fleet) })
	growth := whole.Seconds() / tenth.Seconds()
	judge(fmt.Sprintf("map: processor time for all %d keys at once, over a tenth's", len(s.fleet)), fmt.Sprintf("%.1f", growth), "at most 11", growth <= 11)
	note("  for all, and for a tenth", seconds(whole)+", "+seconds(tenth))
}

// cpuOf includes what the server still does after the work, until it is at rest.
func (s *scene) cpuOf(work func()) time.Duration {
	s.b.Helper()
	before := s.cpu()
	work()
	s.pause(500 * time.Millisecond)
	return s.cpu() - before
}

// slowestAnswer repeats an event of the spare binding all through some work.
func (s *scene) slowestAnswer(work func()) (slowest time.Duration) {
	s.b.Helper()
	known := s.World.Vault(s.spares[0].Vault).Versions(s.spares[0].Name)[0]
	done, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		for {
			select {
			case <-done:
				ended <- nil
				return
			case <-time.After(5 * time.Millisecond):
			}
			began := time.Now()
			if err := s.server.Announce(session, known); err != nil {
				ended <- err
				return
			}
			slowest = max(slowest, time.Since(began))
		}
	}()
	work()
	close(done)
	must(s.b, <-ended)
	return slowest
}

// rotateTogether changes the secrets of some bindings in one workspace, and checks that one run lands them all.
func (s *scene) rotateTogether(bindings sandbox.Fleet) {
	s.b.Helper()
	ws := s.World.Workspace(bindings[0].Workspace)
	runs, sends := len(ws.Runs()), len(ws.Sends())
	versions := make([]sim.Version, len(bindings))
	for i, binding := range bindings {
		versions[i] = s.ChangeSecret(binding)
	}
	for batch := range slices.Chunk(versions, 100) {
		must(s.b, s.server.Announce(session, batch...))
	}
	s.await("every version to be sent", func() bool { return len(ws.Sends()) >= sends+len(bindings) })
	s.awaitApplied(bindings[0], versions[0])
	s.awaitApplied(bindings[len(bindings)-1], versions[len(bindings)-1])
	if made := len(ws.Runs()) - runs; made != 1 {
		s.b.Fatalf("%d changes took %d runs, and not one", len(bindings), made)
	}
}
