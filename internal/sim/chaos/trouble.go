package chaos

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const (
	// slowWorkspaces is more than max_runs, so that they could take every slot.
	slowWorkspaces = 12
	slowCall       = 20 * time.Second
	// stuckWorkspaces is less than max_runs, because a stuck run rightly keeps its slot for ten minutes.
	stuckWorkspaces  = 3
	sparedWorkspaces = 2
)

// The faults that could stall other workspaces' rotations, as [Report.Dealt] names them.
const (
	SlowCall = "slow call"
	StuckRun = "stuck run"
)

// A trouble makes some workspaces slow and takes the agents of others down, for spells of a minute or two. Meanwhile it
// keeps changing secrets in workspaces that are spared every fault of their own, and whose rotations must not stall.
type trouble struct {
	slow, stuck, spared sandbox.Fleet
	journal             *journal
	latest              atomic.Pointer[spell]
}

// A spell is one time of trouble.
type spell struct {
	lasts context.Context
	calls [slowWorkspaces]atomic.Int64 // so far, about each slow workspace
}

func newTrouble(j *journal) *trouble {
	return &trouble{
		slow: fleetNamed("slow", slowWorkspaces), stuck: fleetNamed("stuck", stuckWorkspaces), spared: fleetNamed("spared", sparedWorkspaces),
		journal: j,
	}
}

// fleetNamed returns bindings that have a workspace each, and share a vault with no other fleet.
func fleetNamed(name string, size int) (fleet sandbox.Fleet) {
	for i := range size {
		label := fmt.Sprintf("%s_%02d", name, i)
		fleet = append(fleet, sandbox.Binding{
			Vault: "kv-" + name, Name: fmt.Sprintf("secret-%02d", i), Workspace: fmt.Sprintf("%s-%02d", name, i),
			Variable: "version_" + label, Address: "postgresql_role." + label,
		})
	}
	return fleet
}

// hooks returns those that take all calls about a workspace or a secret, so that no other fault does.
func (t *trouble) hooks() map[string]sim.Hook {
	hooks := map[string]sim.Hook{}
	for i, b := range t.slow {
		hooks[b.Workspace] = t.delay(i)
	}
	for _, b := range t.spared {
		hooks[b.Workspace], hooks[b.Secret()] = pass, pass
	}
	return hooks
}

func pass(_ context.Context, act func() sim.Reply) (sim.Reply, error) { return act(), nil }

// delay returns the hook of the nth slow workspace. It turns slow after n calls, so that each does at another step of
// its rotation. Unlike [sim.Slow], it lets a call go when the spell ends, so that a short round stays short.
func (t *trouble) delay(n int) sim.Hook {
	return func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
		if s := t.latest.Load(); s != nil && s.lasts.Err() == nil && s.calls[n].Add(1) > int64(n) {
			t.journal.count(SlowCall)
			pause(s.lasts, slowCall)
		}
		if err := ctx.Err(); err != nil {
			return sim.Reply{}, err
		}
		return act(), nil
	}
}

// cause begins one spell after another until faulting ends. Each has a change in every workspace that it troubles.
func (t *trouble) cause(ctx, faulting context.Context, users *traffic, rng random) {
	for ok := true; ok; ok = pause(faulting, rng.between(20*time.Second, 40*time.Second)) {
		length := rng.between(time.Minute, 2*time.Minute)
		lasts, end := context.WithTimeout(faulting, length)
		t.journal.announce("slow workspaces, and agents down", "for "+length.Round(time.Second).String())
		t.latest.Store(&spell{lasts: lasts})
		t.setAgentsDown(users.world, true)
		users.changeLanded(ctx, faulting, t.stuck)
		users.changeLanded(ctx, faulting, t.slow)
		<-lasts.Done()
		end()
		t.countStuckRuns(users.world)
		t.setAgentsDown(users.world, false)
	}
}

func (t *trouble) setAgentsDown(world *sim.World, down bool) {
	for _, b := range t.stuck {
		world.Workspace(b.Workspace).Configure(func(s *sim.Settings) { s.AgentsDown = down })
	}
}

func (t *trouble) countStuckRuns(world *sim.World) {
	for _, b := range t.stuck {
		for _, run := range world.Workspace(b.Workspace).Runs() {
			if run.Status == sim.RunPlanning {
				t.journal.count(StuckRun)
			}
		}
	}
}

// changeSpared gives the spared workspaces a new change soon after the last has landed.
func (t *trouble) changeSpared(ctx, faulting context.Context, users *traffic, rng random) {
	for pause(faulting, rng.between(2*time.Second, 6*time.Second)) {
		users.changeLanded(ctx, faulting, t.spared)
	}
}
