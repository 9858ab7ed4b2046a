package bench

import (
	"strconv"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// BenchmarkReact changes one secret after another, each in a workspace of its own. The earlier
// runs are followed and applied meanwhile.
func BenchmarkReact(b *testing.B) {
	const gap = 80 * time.Millisecond
	samples := shrunk(300)
	s := play(b, setup{
		world: instant, fleet: sandbox.FleetSpec{Secrets: samples, Workspaces: samples}, spares: 1,
		rateLimit: unreachedLimit, maxRuns: unreachedLimit, debounce: "0s",
	})
	s.rotate(s.spares[0]) // The first one pays for connections.
	syncLatency := s.syncLatency()

	versions, sent, acked := make([]sim.Version, samples), make([]time.Time, samples), make([]time.Time, samples)
	for i, binding := range s.fleet {
		versions[i] = s.ChangeSecret(binding)
		sent[i] = time.Now()
		must(b, s.server.Announce(session, versions[i]))
		acked[i] = time.Now()
		s.pause(gap)
	}
	var fromAck, fromSending []time.Duration
	for i, binding := range s.fleet {
		s.awaitApplied(binding, versions[i])
		created := s.awaitRun(binding).Created
		fromAck, fromSending = append(fromAck, max(0, created.Sub(acked[i]))), append(fromSending, created.Sub(sent[i]))
	}

	p99 := percentile(fromAck, 99)
	judge("react: from the ack to the run's creation, p99", millis(p99), "at most 25 ms", p99 <= 25*time.Millisecond)
	note("  p50", millis(percentile(fromAck, 50)))
	note("  from sending, p50 and p99", millis(percentile(fromSending, 50))+", "+millis(percentile(fromSending, 99)))
	note("  the disk's fsync", syncLatency)
}

// BenchmarkCalls takes the worse of two rotations in turn: the first could lean on the check that
// followed adoption, and the second finds an earlier run in the workspace.
func BenchmarkCalls(b *testing.B) {
	s := play(b, setup{world: instant, fleet: sandbox.FleetSpec{Secrets: 1, Workspaces: 1}})
	var worst []sim.Call
	for range 2 {
		began := time.Now()
		s.rotate(s.fleet[0])
		s.awaitRest()
		if calls := only(s.callsSince(began), toTerraform); len(calls) > len(worst) {
			worst = calls
		}
	}
	judge("calls: to HCP Terraform for a lone rotation", strconv.Itoa(len(worst)), "at most 10", len(worst) <= 10)
	noteByOp(worst)
}
