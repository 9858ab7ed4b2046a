// Package chaos runs three real servers on a real PostgreSQL while secrets keep changing, and injects faults into the
// servers, the database and the stand-ins. It then lets them settle, and checks wobump's promises against what the
// stand-ins saw.
//
// The seed fixes the order of the faults and their random parameters. Their timing relative to the servers' work
// depends on the machine, so no two rounds are quite the same.
package chaos

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/postgres"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const (
	sweepInterval = 5 * time.Second
	// workspacesWithTask is how many of the first workspaces have a post-apply task.
	workspacesWithTask = 5
)

// The waits are short, since a run takes a second here. The daily limit is lifted, since some secrets change
// constantly. The rate limit is three times the real one, at which this traffic would have a standing backlog that
// could not be told from a stall.
var settings = sandbox.TerraformSettings + `  rate_limit: 84
log: {format: json}
sweep_interval: ` + sweepInterval.String() + `
defaults: {debounce: 300ms, retries: 6, retry_delay: 100ms, max_rotations_per_day: 1000000}
`

// Options describe a round.
type Options struct {
	Server     string // the binary
	PostgreSQL string // the folder of its programs
	// Time is how long faults are injected. Settling afterwards takes some more.
	Time time.Duration
	Seed uint64
	// Progress gets a line for each fault of a process or of the database.
	Progress io.Writer
}

// A round is one chaos test, with everything that its goroutines share.
type round struct {
	Options
	box         *sandbox.Sandbox
	database    *postgres.Server
	fleet       sandbox.Fleet // the ordinary bindings, and then the trouble's
	ordinary    sandbox.Fleet // those at which users and faults aim at random
	trouble     *trouble
	journal     *journal
	interceptor *interceptor
	cluster     *cluster
	traffic     *traffic
}

// Play plays a round. An error means that it could not be played to its end. Unless the report has
// passed, it names a folder with the logs.
func Play(ctx context.Context, opts Options) (report Report, err error) {
	world := sim.New(sim.Options{
		Seed: opts.Seed, RunSlots: 10, RateLimit: 90,
		PlanDuration: 400 * time.Millisecond, ApplyDuration: 300 * time.Millisecond, StepDuration: 50 * time.Millisecond,
	})
	r := newRound(opts, world)
	if r.database, err = postgres.Start(ctx, opts.PostgreSQL); err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, r.database.Close()) }()
	url, err := r.database.CreateDatabase(ctx)
	if err != nil {
		return report, err
	}
	if r.box, err = sandbox.NewWith(ctx, opts.Server, world, settings+r.fleet.YAML()); err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, r.box.Close()) }()
	r.cluster = &cluster{box: r.box, databaseURL: url, journal: r.journal}
	r.traffic = newTraffic(world, r.fleet, r.cluster, r.journal)

	end, err := r.play(ctx)
	report = r.report(end)
	if ctx.Err() == nil && (err != nil || !report.Passed()) {
		var keepErr error
		report.Logs, keepErr = r.keepLogs(end)
		err = errors.Join(err, keepErr)
	}
	return report, err
}

// newRound adds the fleet to a world.
func newRound(opts Options, world *sim.World) *round {
	r := &round{Options: opts, ordinary: ordinaryFleet(), journal: &journal{out: opts.Progress, faultCounts: map[string]int{}}}
	r.trouble = newTrouble(r.journal)
	r.interceptor = newInterceptor(world, r.trouble.hooks())
	r.fleet = slices.Concat(r.ordinary, r.trouble.slow, r.trouble.stuck, r.trouble.spared)
	r.fleet.AddWithCode(world)
	for _, b := range r.ordinary[:workspacesWithTask] {
		world.Workspace(b.Workspace).Configure(func(s *sim.Settings) { s.PostApplyTask = 300 * time.Millisecond })
	}
	return r
}

// ordinaryFleet binds every tenth secret in a second workspace too, and adds some that are renewed.
func ordinaryFleet() sandbox.Fleet {
	fleet := sandbox.NewFleet(sandbox.FleetSpec{Secrets: 60, Workspaces: 15, Vaults: 3})
	for i, secrets := 0, len(fleet); i < secrets; i += 10 {
		b := fleet[i]
		b.Workspace, b.Variable, b.Address = fleet[i+1].Workspace, b.Variable+"_too", b.Address+"_too"
		fleet = append(fleet, b)
	}
	return withRenewed(fleet)
}

func (r *round) play(ctx context.Context) (snapshot, error) {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for i := range replicas {
		background.Go(func() { r.cluster.supervise(ctx, fmt.Sprintf("replica-%d", i+1)) })
	}
	if err := r.awaitAdoption(ctx); err != nil {
		return snapshot{}, err
	}
	background.Go(func() { r.traffic.sample(ctx) })

	faulting, stopFaulting := context.WithTimeout(ctx, r.Time)
	defer stopFaulting()
	// A request that is still being retried when settleTime is over has not been served by a healthy cluster, which is
	// a failure.
	retrying, giveUp := context.WithTimeoutCause(ctx, r.Time+settleTime, errNotSettled)
	defer giveUp()
	var injectors sync.WaitGroup
	injectors.Go(func() { r.traffic.run(retrying, faulting, len(r.ordinary), newRandom(r.Seed, 1)) })
	injectors.Go(func() { processFaults{r, newRandom(r.Seed, 2)}.run(faulting) })
	injectors.Go(func() { serviceFaults{r, newRandom(r.Seed, 3)}.run(faulting) })
	injectors.Go(func() { r.breakDatabase(faulting, newRandom(r.Seed, 4)) })
	injectors.Go(func() { r.trouble.cause(retrying, faulting, r.traffic, newRandom(r.Seed, 5)) })
	injectors.Go(func() { r.trouble.changeSpared(retrying, faulting, r.traffic, newRandom(r.Seed, 6)) })
	injectors.Wait()

	r.interceptor.removeHooks()
	r.journal.print("all is healed, and left to come to rest")
	r.traffic.pending.Wait()
	return r.awaitSettled(retrying)
}

func (r *round) awaitAdoption(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, r.box.Patience)
	defer cancel()
	leader, _ := r.cluster.await(ctx)
	if leader == nil {
		return fmt.Errorf("waiting for %d replicas and a leader: %w", replicas, ctx.Err())
	}
	_, err := leader.AwaitAdoption(ctx)
	return err
}
