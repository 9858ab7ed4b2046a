package chaos

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// breakDatabase stops or crashes the database from time to time, sometimes for longer than the lease. The database is
// running when it returns.
func (r *round) breakDatabase(ctx context.Context, rng random) {
	outage := func(fault string, end func(), least time.Duration) func() {
		return func() {
			length := rng.between(least, least+2*time.Second)
			r.journal.announce(fault, "for "+length.Round(pollInterval).String())
			r.journal.addOutage(length)
			end()
			pause(ctx, length)
			if err := r.database.Restart(context.WithoutCancel(ctx)); err != nil {
				r.journal.addViolation("the database did not start again: " + err.Error())
			}
		}
	}
	// Shorten the pauses in a short round, so that it has outages too.
	longest := min(r.Time/2, 50*time.Second)
	rng.repeatShuffled(ctx, []func(){
		outage("database stop", r.database.Stop, 0),
		outage("database crash", r.database.Crash, 0),
		outage("database crash", r.database.Crash, 2*time.Second),
		outage("database stop past the lease", r.database.Stop, lease),
	}, longest/3, longest)
}

// A serviceFaults makes the stand-ins misbehave.
type serviceFaults struct {
	*round
	random random
}

// run injects faults until ctx ends, and then clears those that are still waiting for a plan or an apply.
func (s serviceFaults) run(ctx context.Context) {
	s.random.repeatShuffled(ctx, []func(){
		func() { s.interceptNext("5xx", interceptedOps, sim.Status(http.StatusInternalServerError)) },
		func() { s.interceptNext("5xx", interceptedOps, sim.Status(http.StatusServiceUnavailable)) },
		func() {
			s.interceptNext("5xx after the write was made", outsideWrites, sim.ActThenStatus(http.StatusBadGateway))
		},
		func() { s.interceptNext("429", interceptedOps, sim.Status(http.StatusTooManyRequests)) },
		func() { s.interceptNext("lost reply", interceptedOps, sim.LoseReply) },
		func() { s.interceptNext("lost reply", outsideWrites, sim.LoseReply) },
		func() { s.interceptNext("late write", outsideWrites, s.landLate(ctx)) },
		func() { s.interceptNext("late write", []sim.Op{sim.OpUpdateVariable}, s.landLate(ctx)) },
		func() { s.failApply("apply set to fail", false) },
		func() { s.failApply("apply set to fail with its numbers saved", true) },
		s.failHalfOfRenewal,
		func() { s.interceptNext("422, still being processed", []sim.Op{sim.OpCreateRun}, sim.StillProcessing) },
		func() { s.cancelAfterApply(ctx) },
		s.failPlan,
		s.lowerCounter,
	}, 200*time.Millisecond, 2*time.Second)

	for _, b := range s.ordinary {
		ws := s.box.World.Workspace(b.Workspace)
		ws.FailApplies(sim.ApplyFailure{})
		ws.FailPlans(0)
	}
}

// interceptNext passes the next call of one of ops to a hook. The fault is counted only when that call comes.
func (s serviceFaults) interceptNext(fault string, ops []sim.Op, hook sim.Hook) {
	s.interceptor.addHook(ops[s.random.IntN(len(ops))], func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
		s.journal.count(fault)
		return hook(ctx, act)
	})
}

// landLate answers that the gateway has given up, and makes the write later, or when the round ends.
func (s serviceFaults) landLate(round context.Context) sim.Hook {
	delay := s.random.between(0, lease)
	return func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
		go func() {
			pause(round, delay)
			act()
		}()
		return sim.Reply{Status: http.StatusGatewayTimeout}, nil
	}
}

// failApply fails the next apply in a workspace: at every resource, or at only one.
func (s serviceFaults) failApply(fault string, saveVersion bool) {
	b, failure := s.ordinary[s.random.IntN(len(s.ordinary))], sim.ApplyFailure{Times: 1, SaveVersion: saveVersion}
	if s.random.oneIn(3) {
		failure.Addresses = []string{b.Address}
	}
	s.box.World.Workspace(b.Workspace).FailApplies(failure)
	s.journal.count(fault)
}

// failHalfOfRenewal fails a producer's next apply at the vault or at the resource, and not at the other.
func (s serviceFaults) failHalfOfRenewal() {
	producers := slices.DeleteFunc(slices.Clone(s.ordinary), func(b sandbox.Binding) bool { return !b.Produces() })
	b := producers[s.random.IntN(len(producers))]
	half := []string{b.Address, b.Writer()}[s.random.IntN(2)]
	s.box.World.Workspace(b.Workspace).FailApplies(sim.ApplyFailure{Times: 1, SaveVersion: s.random.oneIn(2), Addresses: []string{half}})
	s.journal.count("apply set to fail at half of a renewal")
}

func (s serviceFaults) failPlan() {
	s.box.World.Workspace(s.ordinary[s.random.IntN(len(s.ordinary))].Workspace).FailPlans(1)
	s.journal.count("plan set to fail")
}

// cancelAfterApply cancels a run in its post-apply task, if one comes to that soon.
func (s serviceFaults) cancelAfterApply(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for pause(ctx, pollInterval) {
		for _, b := range s.ordinary[:workspacesWithTask] {
			ws := s.box.World.Workspace(b.Workspace)
			for _, run := range ws.Runs() {
				if run.Status == sim.RunPostApplyRunning && ws.Cancel(run.ID) == nil {
					s.journal.count("run canceled after its apply")
					return
				}
			}
		}
	}
}

// lowerCounter lowers a random counter, unless it is a producer's: that would hold its workspace until a person acted.
func (s serviceFaults) lowerCounter() {
	if b := s.ordinary[s.random.IntN(len(s.ordinary))]; !b.Produces() && s.interceptor.lower(b) {
		s.journal.count("counter lowered by a person")
	}
}
