//go:build full

// Package replicas tests several processes of the built server on one real PostgreSQL.
package replicas

import (
	"context"
	"errors"
	"flag"
	"log"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/postgres"
	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/test/built"
)

const (
	root = "../.."
	// patience bounds each wait. It is several leases long, since the machine may be busy.
	patience = time.Minute
	// With noSweep, only an event or a new leader finds a change.
	noSweep = "sweep_interval: 1h\n"
)

func TestMain(m *testing.M) {
	// These tests mostly wait, so the number of cores is the wrong default. -parallel still wins.
	if err := flag.Set("test.parallel", "8"); err != nil {
		log.Fatal(err)
	}
	built.Main(m, root)
}

// A scene is two healthy bindings, each with a workspace to itself, and an empty database.
type scene struct {
	t *testing.T
	*sandbox.Sandbox
	first, second sandbox.Binding
	database      *postgres.Server
	url           string
}

// newScene fails the test if the stand-ins see a violation, or a log holds the database's password.
func newScene(t *testing.T, settings string) *scene {
	t.Helper()
	t.Parallel()
	database, err := postgres.Start(t.Context(), root+"/.tools/real/postgresql")
	must(t, err)
	t.Cleanup(func() { must(t, database.Close()) })
	url, err := database.CreateDatabase(t.Context())
	must(t, err)

	world := sim.New(sim.Options{PlanDuration: 200 * time.Millisecond, ApplyDuration: 200 * time.Millisecond, StepDuration: 50 * time.Millisecond})
	fleet := sandbox.AddFleet(world, sandbox.FleetSpec{Secrets: 2, Workspaces: 2})
	settings += "log: {format: json, level: debug}\ndefaults: {debounce: 100ms}\n"
	box, err := sandbox.NewWith(t.Context(), built.Binary(t, "server"), world, sandbox.TerraformSettings+settings+fleet.YAML())
	must(t, err)
	box.Patience = patience
	s := &scene{t, box, fleet[0], fleet[1], database, url}
	t.Cleanup(s.close)
	return s
}

func (s *scene) close() {
	for _, p := range s.Processes() {
		_ = p.Signal(syscall.SIGCONT) // Most have ended.
		p.Stop()
		if strings.Contains(p.Log(), s.database.Password) {
			s.t.Errorf("the log of pid %d holds the database's password", p.PID())
		}
	}
	for _, violation := range s.World.Violations() {
		s.t.Errorf("violation: %s", violation)
	}
	if s.t.Failed() {
		for _, p := range s.Processes() {
			s.t.Logf("the log of pid %d:\n%s", p.PID(), p.Log())
		}
	}
	must(s.t, s.Close())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start starts replicas all at once.
func (s *scene) start(n int, flags ...string) []*sandbox.Server {
	s.t.Helper()
	servers, errs := make([]*sandbox.Server, n), make([]error, n)
	var starts sync.WaitGroup
	for i := range n {
		starts.Go(func() {
			servers[i], errs[i] = s.Start(s.t.Context(), append([]string{"--database", s.url}, flags...)...)
		})
	}
	starts.Wait()
	must(s.t, errors.Join(errs...))
	return servers
}

// cluster starts three replicas, and returns once they have adopted the bindings.
func (s *scene) cluster() (leader *sandbox.Server, followers []*sandbox.Server) {
	s.t.Helper()
	leader, followers = s.awaitLeader(s.start(3)...)
	_, err := leader.AwaitAdoption(s.t.Context())
	must(s.t, err)
	return leader, followers
}

func (s *scene) awaitLeader(servers ...*sandbox.Server) (leader *sandbox.Server, others []*sandbox.Server) {
	s.t.Helper()
	s.await(servers[0], "a leader", func() bool {
		leader = sandbox.Leader(servers...)
		return leader != nil
	})
	return leader, slices.DeleteFunc(slices.Clone(servers), func(other *sandbox.Server) bool { return other == leader })
}

// await gives up if a server ends.
func (s *scene) await(server *sandbox.Server, what string, happened func() bool) {
	s.t.Helper()
	must(s.t, server.Await(s.t.Context(), what, func() (bool, error) { return happened(), nil }))
}

// change writes a new version of a secret, and delivers its event to a server.
func (s *scene) change(b sandbox.Binding, to *sandbox.Server) sim.Version {
	s.t.Helper()
	version := s.ChangeSecret(b)
	must(s.t, to.Announce(s.t.Context(), version))
	return version
}

// changeUpTo is change, and returns once the leader waits for the reply to op, which has taken
// effect. The reply comes on release.
func (s *scene) changeUpTo(op sim.Op, b sandbox.Binding, to *sandbox.Server) (version sim.Version, release func()) {
	s.t.Helper()
	hang, release := sim.Hang()
	reached := make(chan struct{}, 1)
	s.World.Inject(sim.Fault{Op: op, Subject: b.Workspace, Times: 1, Hook: func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
		act()
		reached <- struct{}{}
		return hang(ctx, act)
	}})
	version = s.change(b, to)
	s.await(to, "the call to "+string(op), func() bool { return len(reached) > 0 })
	return version, release
}

// wantLandedOnce waits for a binding's only rotation, and checks that it took one bump and one run.
func (s *scene) wantLandedOnce(from *sandbox.Server, b sandbox.Binding, version sim.Version) api.Rotation {
	s.t.Helper()
	rotation, err := from.AwaitOutcome(s.t.Context(), b)
	must(s.t, err)
	ws := s.World.Workspace(b.Workspace)
	if rotation.State != api.StateApplied {
		s.t.Errorf("the rotation is %s (%s), want applied", rotation.State, rotation.Message)
	}
	if counter, writes := ws.Variable(b.Variable).Value, s.Writes(b); counter != "2" || writes != 1 {
		s.t.Errorf("the counter is %s after %d writes, want 2 after one", counter, writes)
	}
	if runs := ws.Runs(); len(runs) != 1 || runs[0].Status != sim.RunApplied || runs[0].ID != rotation.RunID {
		s.t.Errorf("runs = %+v, want only %s, applied", runs, rotation.RunID)
	}
	if sends := ws.Sends(); len(sends) != 1 || sends[0].SecretVersion != version.ID {
		s.t.Errorf("sends = %+v, want only version %s", sends, version.ID)
	}
	return rotation
}

func (s *scene) wantExit(p *sandbox.Process, status int) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	got, err := p.Wait(ctx)
	must(s.t, err)
	if got != status {
		s.t.Fatalf("exit status = %d, want %d, after:\n%s", got, status, p.Log())
	}
}

// run runs a server that is expected to exit by itself, and returns its output.
func (s *scene) run(status int, args ...string) string {
	s.t.Helper()
	p, err := s.Spawn(s.t.Context(), args...)
	must(s.t, err)
	s.wantExit(p, status)
	return p.Log()
}

func (s *scene) rotate(to *sandbox.Server, b sandbox.Binding, key string) api.Rotation {
	s.t.Helper()
	reply, err := to.Client.CreateRotationsWithResponse(s.t.Context(), &api.CreateRotationsParams{IdempotencyKey: &key},
		api.RotateRequest{Secret: new(b.Secret()), Reason: "a test"})
	must(s.t, err)
	if reply.JSON202 == nil || len(reply.JSON202.Rotations) != 1 {
		s.t.Fatalf("a manual rotation got %s: %s", reply.Status(), reply.Body)
	}
	return reply.JSON202.Rotations[0]
}

func (s *scene) newest(b sandbox.Binding) sim.Version {
	versions := s.World.Vault(b.Vault).Versions(b.Name)
	return versions[len(versions)-1]
}

// A view is all that /v1 shows.
type view struct {
	Bindings  []api.Binding
	Rotations []api.Rotation
	Audit     []api.AuditEntry
}

func (s *scene) view(from *sandbox.Server) (v view) {
	s.t.Helper()
	var errs [3]error
	v.Bindings, errs[0] = from.Bindings(s.t.Context())
	v.Rotations, errs[1] = from.AllRotations(s.t.Context())
	v.Audit, errs[2] = from.Audit(s.t.Context())
	must(s.t, errors.Join(errs[:]...))
	return v
}
