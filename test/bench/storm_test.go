package bench

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// A storm is a change of every secret in the fleet.
type storm struct {
	*scene
	versions []sim.Version
	// began is when the first event was sent.
	began time.Time
}

// beginStorm returns once every event is acknowledged.
func (s *scene) beginStorm() storm {
	s.b.Helper()
	const senders = 16
	versions := make([]sim.Version, len(s.fleet))
	for i, binding := range s.fleet {
		versions[i] = s.ChangeSecret(binding)
	}
	began := time.Now()
	var sending sync.WaitGroup
	errs := make([]error, senders)
	for sender := range senders {
		sending.Go(func() {
			for i := sender; i < len(versions) && errs[sender] == nil; i += senders {
				errs[sender] = s.server.Announce(session, versions[i])
			}
		})
	}
	sending.Wait()
	must(s.b, cmp.Or(errs...))
	return storm{s, versions, began}
}

// timeStorm returns the time from the first event to the last applied.
func (s *scene) timeStorm() time.Duration {
	s.b.Helper()
	storm := s.beginStorm()
	storm.awaitSends()
	return storm.awaitEnd().Sub(storm.began)
}

// BenchmarkStorm leaves the server its default timings, and the stand-ins their rate limits.
func BenchmarkStorm(b *testing.B) {
	s := play(b, setup{
		world: sim.Options{RunSlots: unreachedLimit, PlanDuration: time.Second, ApplyDuration: time.Second},
		fleet: fullFleet(), spares: 1, maxRuns: unreachedLimit,
	}).beginStorm()
	spare := s.spares[0]
	s.await("half of the counters to be written", func() bool { return len(s.World.Calls(sim.OpUpdateVariable)) >= len(s.fleet)/2 })
	asked := time.Now()
	s.rotateByHand(spare)
	manual := s.awaitRun(spare).Created.Sub(asked)

	s.awaitSends()
	peak := s.memory(peakResident) // Before the server is asked for long lists.
	took := s.awaitEnd().Sub(s.began)
	s.awaitRest()

	spec, calls := fullFleet(), s.callsSince(s.began)
	// One write a variable and nine calls a workspace, at HCP Terraform's 30 a second.
	floor := time.Duration(spec.Secrets+9*spec.Workspaces) * time.Second / 30
	overFloor := took.Seconds() / floor.Seconds()
	judge(fmt.Sprintf("storm: %d secrets in %d workspaces, over the floor", spec.Secrets, spec.Workspaces),
		fmt.Sprintf("%.3f (%.1f s over %.1f s)", overFloor, took.Seconds(), floor.Seconds()), "at most 1.15", overFloor <= 1.15)
	runs := float64(len(s.runs())-len(s.World.Workspace(spare.Workspace).Runs())) / float64(spec.Workspaces)
	judge("  runs a workspace", fmt.Sprintf("%.3f", runs), "at most 1.05", runs <= 1.05)
	judge("  from a manual rotation to its run", seconds(manual), "at most 2 s", manual <= 2*time.Second)
	judge("  peak memory", peak.String(), "under 100 MiB", peak < 100)
	judgeRefusals("Key Vault", only(calls, toAzure))
	judgeRefusals("HCP Terraform", only(calls, toTerraform))
	note("  calls to Azure", strconv.Itoa(len(only(calls, toAzure))))
	ofTheStorm := only(calls, func(c sim.Call) bool { return toTerraform(c) && c.Subject != spare.Workspace })
	note("  calls to HCP Terraform", strconv.Itoa(len(ofTheStorm)))
	noteByOp(ofTheStorm)
	first := ofTheStorm[0].Time.Sub(s.began)
	note("  time before the first of them", seconds(first))
	note("  their rate from then on", fmt.Sprintf("%.1f/s", float64(len(ofTheStorm))/(took-first).Seconds()))
}

func judgeRefusals(service string, calls []sim.Call) {
	refused := len(only(calls, func(c sim.Call) bool { return c.Status == http.StatusTooManyRequests }))
	judge("  429s from "+service, strconv.Itoa(refused), "none", refused == 0)
}

// awaitSends asks only the stand-ins, and so costs the server nothing.
func (s storm) awaitSends() {
	s.b.Helper()
	for i, binding := range s.fleet {
		s.await(binding.Secret()+" to be sent", func() bool { return s.wasSent(binding, s.versions[i]) })
	}
}

// awaitEnd returns the time at which the server called the last rotation applied.
func (s storm) awaitEnd() (end time.Time) {
	s.b.Helper()
	var rotations []api.Rotation
	s.await("every rotation to be applied", func() bool {
		var err error
		rotations, err = s.server.AllRotations(session)
		must(s.b, err)
		rotations = slices.DeleteFunc(rotations, func(r api.Rotation) bool { return r.CreatedAt.Before(s.began) })
		return !slices.ContainsFunc(rotations, func(r api.Rotation) bool { return !s.applied(r) })
	})
	if len(rotations) != len(s.bindings()) {
		s.b.Fatalf("there are %d rotations for %d changes", len(rotations), len(s.bindings()))
	}
	return *slices.MaxFunc(rotations, func(a, b api.Rotation) int { return a.FinishedAt.Compare(*b.FinishedAt) }).FinishedAt
}

// runs returns those of every workspace.
func (s storm) runs() (runs []sim.Run) {
	seen := map[string]bool{}
	for _, binding := range s.bindings() {
		if !seen[binding.Workspace] {
			seen[binding.Workspace] = true
			runs = append(runs, s.World.Workspace(binding.Workspace).Runs()...)
		}
	}
	return runs
}
