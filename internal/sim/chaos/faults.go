package chaos

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// breakDatabase takes the database away from time to time, now and then for longer than the lease.
// It leaves it running.
func (r *round) breakDatabase(ctx context.Context, d dice) {
	outage := func(fault string, end func(), least time.Duration) func() {
		return func() {
			length := d.between(least, least+2*time.Second)
			r.journal.deal(fault, "for "+length.Round(pollInterval).String())
			end()
			pause(ctx, length)
			if err := r.database.Restart(context.WithoutCancel(ctx)); err != nil {
				r.journal.complain("the database did not start again: " + err.Error())
			}
		}
	}
	// A short round gets its outages too.
	longest := min(r.Time/2, 50*time.Second)
	d.dealFrom(ctx, []func(){
		outage("database stop", r.database.Stop, 0),
		outage("database crash", r.database.Crash, 0),
		outage("database crash", r.database.Crash, 2*time.Second),
		outage("database stop past the lease", r.database.Stop, lease),
	}, longest/3, longest)
}

// A saboteur makes the stand-ins misbehave.
type saboteur struct {
	*round
	dice dice
}

// run leaves no run set to fail.
func (s saboteur) run(ctx context.Context) {
	s.dice.dealFrom(ctx, []func(){
		func() { s.trap("5xx", tapped, sim.Status(http.StatusInternalServerError)) },
		func() { s.trap("5xx", tapped, sim.Status(http.StatusServiceUnavailable)) },
		func() {
			s.trap("5xx after the write was made", outsideWrites, sim.ActThenStatus(http.StatusBadGateway))
		},
		func() { s.trap("429", tapped, sim.Status(http.StatusTooManyRequests)) },
		func() { s.trap("lost reply", tapped, sim.LoseReply) },
		func() { s.trap("lost reply", outsideWrites, sim.LoseReply) },
		func() { s.trap("late write", outsideWrites, s.landLate(ctx)) },
		func() { s.trap("late write", []sim.Op{sim.OpUpdateVariable}, s.landLate(ctx)) },
		func() { s.failApply("apply set to fail", false) },
		func() { s.failApply("apply set to fail with its numbers saved", true) },
		s.tearRenewal,
		s.failPlan,
		s.lowerCounter,
	}, 200*time.Millisecond, 2*time.Second)

	for _, b := range s.fleet {
		ws := s.box.World.Workspace(b.Workspace)
		ws.FailApplies(sim.ApplyFailure{})
		ws.FailPlans(0)
	}
}

// trap gives a hook the next call to one of ops. The fault counts once it has met that call.
func (s saboteur) trap(fault string, ops []sim.Op, hook sim.Hook) {
	s.tap.arm(ops[s.dice.IntN(len(ops))], func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
		s.journal.count(fault)
		return hook(ctx, act)
	})
}

// landLate answers that the gateway has given up, and makes the write later, or when the round ends.
func (s saboteur) landLate(round context.Context) sim.Hook {
	delay := s.dice.between(0, lease)
	return func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
		go func() {
			pause(round, delay)
			act()
		}()
		return sim.Reply{Status: http.StatusGatewayTimeout}, nil
	}
}

// failApply fails the next apply in a workspace: at every resource, or at only one.
func (s saboteur) failApply(fault string, saveVersion bool) {
	b, failure := s.fleet[s.dice.IntN(len(s.fleet))], sim.ApplyFailure{Times: 1, SaveVersion: saveVersion}
	if s.dice.oneIn(3) {
		failure.Addresses = []string{b.Address}
	}
	s.box.World.Workspace(b.Workspace).FailApplies(failure)
	s.journal.count(fault)
}

// tearRenewal fails a producer's next apply at the vault or at the resource, and not at the other.
func (s saboteur) tearRenewal() {
	producers := slices.DeleteFunc(slices.Clone(s.fleet), func(b sandbox.Binding) bool { return !b.Produces() })
	b := producers[s.dice.IntN(len(producers))]
	half := []string{b.Address, b.Writer()}[s.dice.IntN(2)]
	s.box.World.Workspace(b.Workspace).FailApplies(sim.ApplyFailure{Times: 1, SaveVersion: s.dice.oneIn(2), Addresses: []string{half}})
	s.journal.count("apply set to fail at half of a renewal")
}

func (s saboteur) failPlan() {
	s.box.World.Workspace(s.fleet[s.dice.IntN(len(s.fleet))].Workspace).FailPlans(1)
	s.journal.count("plan set to fail")
}

// lowerCounter spares a producer's, which would hold its workspace until a person came.
func (s saboteur) lowerCounter() {
	if b := s.fleet[s.dice.IntN(len(s.fleet))]; !b.Produces() && s.tap.lower(b) {
		s.journal.count("counter lowered by a person")
	}
}
