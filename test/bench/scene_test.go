package bench

import (
	"cmp"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const (
	// patience is far beyond the longest wait in a scene that works.
	patience = 15 * time.Minute
	// unreachedLimit is a limit that no scene reaches.
	unreachedLimit = 100_000
	// sweepInterval is the server's default.
	sweepInterval = 5 * time.Minute
)

// instant stand-ins have no limits, and take no time over a run.
var instant = sim.Options{
	Unlimited: true, RunSlots: unreachedLimit,
	PlanDuration: time.Microsecond, ApplyDuration: time.Microsecond, StepDuration: time.Microsecond,
}

// fullFleet is the fleet that the targets are set for.
func fullFleet() sandbox.FleetSpec {
	return sandbox.FleetSpec{Secrets: shrunk(2000), Workspaces: shrunk(300)}
}

// A setup describes a scene. A zero setting leaves the server its default.
type setup struct {
	world sim.Options
	fleet sandbox.FleetSpec
	// inMaps puts each workspace's counters into one variable.
	inMaps bool
	// spares are bindings beside the fleet, each in a workspace of its own.
	spares int

	rateLimit, maxRuns              int
	debounce, pollInterval, channel string
	// more is YAML for further keys at the top of the configuration.
	more string
}

func (set setup) settings() string {
	// The server is set up as in production. A scene that sends a notification needs a channel of its own.
	text := "log: {format: json}\ndatabase: wobump.db\nmetrics_listen: 127.0.0.1:0\n"
	text += "notifications: [" + cmp.Or(set.channel, "{type: slack, url: {env: SLACK_URL}}") + "]\n"
	if set.debounce != "" {
		text += "defaults: {debounce: " + set.debounce + "}\n"
	}
	text += "terraform:\n  organization: " + sim.Organization + "\n  token: {env: TFE_TOKEN}\n"
	if set.rateLimit != 0 {
		text += fmt.Sprintf("  rate_limit: %d\n", set.rateLimit)
	}
	if set.pollInterval != "" {
		text += "  poll_interval: " + set.pollInterval + "\n"
	}
	if set.maxRuns != 0 {
		text += fmt.Sprintf("  max_runs: %d\n", set.maxRuns)
	}
	return text + set.more
}

// A scene is a fleet among the stand-ins, and the server that was started last.
type scene struct {
	b *testing.B
	*sandbox.Sandbox
	fleet, spares sandbox.Fleet
	server        *sandbox.Server
}

func newScene(b *testing.B, set setup) *scene {
	b.Helper()
	b.ReportMetric(0, "ns/op") // A scene's own duration says nothing.
	world := sim.New(set.world)
	s := &scene{b: b, fleet: sandbox.NewFleet(set.fleet)}
	if set.inMaps {
		s.fleet = s.fleet.InMaps()
	}
	for i := range set.spares {
		spare := s.fleet[0]
		spare.Name = fmt.Sprintf("spare-%d", i)
		spare.Workspace = spare.Name
		s.spares = append(s.spares, spare)
	}
	s.bindings().AddWithCode(world)
	var err error
	s.Sandbox, err = sandbox.NewWith(session, *binary, world, set.settings()+s.bindings().YAML())
	must(b, err)
	s.Patience, s.Env = patience, append(s.Env, "SLACK_URL=https://slack.example/unused")
	b.Cleanup(s.end)
	return s
}

// play returns a scene whose server has adopted the fleet and has nothing left to do.
func play(b *testing.B, set setup) *scene {
	b.Helper()
	s := newScene(b, set)
	s.start()
	s.awaitAdoption()
	return s
}

func (s *scene) end() {
	for _, violation := range s.World.Violations() {
		s.b.Errorf("violation: %s", violation)
	}
	if s.b.Failed() && s.server != nil {
		lines := slices.Collect(strings.Lines(s.server.Log()))
		s.b.Logf("the end of the server's log:\n%s", strings.Join(lines[max(0, len(lines)-5):], ""))
	}
	must(s.b, s.Close())
}

func (s *scene) bindings() sandbox.Fleet { return slices.Concat(s.fleet, s.spares) }

// folder holds the database.
func (s *scene) folder() string { return filepath.Dir(s.ConfigFile) }

func (s *scene) start(args ...string) {
	s.b.Helper()
	var err error
	s.server, err = s.Start(session, args...)
	must(s.b, err)
}

// await looks seldom, since looking takes the cores from the server. Times come from records.
func (s *scene) await(what string, happened func() bool) {
	s.b.Helper()
	must(s.b, s.server.Await(session, what, func() (bool, error) {
		if happened() {
			return true, nil
		}
		time.Sleep(200 * time.Millisecond)
		return false, nil
	}))
}

func (s *scene) pause(d time.Duration) {
	s.b.Helper()
	select {
	case <-time.After(d):
	case <-session.Done():
		s.b.Fatal("interrupted")
	}
}

// awaitAdoption also waits for the checks that follow it, so that no clock includes them.
func (s *scene) awaitAdoption() {
	s.b.Helper()
	s.awaitRest()
	_, err := s.server.AwaitAdoption(session)
	must(s.b, err)
	s.awaitRest()
}

// awaitRest waits until HCP Terraform is left alone, and Azure is asked no more than a sweep that
// spreads its calls would ask.
func (s *scene) awaitRest() {
	s.b.Helper()
	const quiet = 2 * time.Second
	sweeping := 10 + 2*len(s.fleet)/int(sweepInterval/quiet)
	s.pause(quiet)
	s.await("the server to come to rest", func() bool {
		calls := s.callsSince(time.Now().Add(-quiet))
		return len(calls) <= sweeping && !slices.ContainsFunc(calls, toTerraform)
	})
}

func (s *scene) rotateByHand(binding sandbox.Binding) {
	s.b.Helper()
	reply, err := s.server.Client.CreateRotationsWithResponse(session, nil, api.RotateRequest{Secret: new(binding.Secret()), Reason: "a measurement"})
	must(s.b, err)
	if reply.StatusCode() != http.StatusAccepted {
		s.b.Fatalf("rotating by hand: %s: %s", reply.Status(), reply.Body)
	}
}

// awaitRun returns the first run in a binding's workspace, once there is one.
func (s *scene) awaitRun(binding sandbox.Binding) sim.Run {
	s.b.Helper()
	ws := s.World.Workspace(binding.Workspace)
	s.await("a run in "+binding.Workspace, func() bool { return len(ws.Runs()) > 0 })
	return ws.Runs()[0]
}

// rotate changes a secret, delivers its event, and waits until it has landed.
func (s *scene) rotate(binding sandbox.Binding) {
	s.b.Helper()
	version := s.ChangeSecret(binding)
	must(s.b, s.server.Announce(session, version))
	s.awaitApplied(binding, version)
}

// awaitApplied waits until the server calls a version applied, and checks that it was sent.
func (s *scene) awaitApplied(binding sandbox.Binding, version sim.Version) {
	s.b.Helper()
	s.await("a rotation of "+binding.Secret(), func() bool {
		rotations, err := s.server.Rotations(session, binding)
		must(s.b, err)
		return len(rotations) > 0 && rotations[0].SecretVersion == version.ID && s.applied(rotations[0])
	})
	if !s.wasSent(binding, version) {
		s.b.Fatalf("the rotation of %s is applied, but its version was not sent", binding.Secret())
	}
}

// applied ends the scene if a rotation will not get there by itself.
func (s *scene) applied(r api.Rotation) bool {
	s.b.Helper()
	if r.State != api.StatePending && r.State != api.StateRunning && r.State != api.StateApplied {
		s.b.Fatalf("the rotation of %s is %s (%s): %s", r.Secret, r.State, r.Reason, r.Message)
	}
	return r.State == api.StateApplied
}

func (s *scene) wasSent(binding sandbox.Binding, version sim.Version) bool {
	return s.World.Workspace(binding.Workspace).LastSend(binding.Address).SecretVersion == version.ID
}
