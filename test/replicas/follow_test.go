//go:build full

package replicas

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

func TestReplicasStartTogetherAndOneLeads(t *testing.T) {
	s := newScene(t, noSweep)
	leader, followers := s.cluster()
	for _, server := range append(followers, leader) {
		must(t, server.AwaitReadiness(t.Context(), http.StatusOK))
		_, err := server.AwaitAdoption(t.Context())
		must(t, err)
	}

	for _, follower := range followers {
		if epochs, _ := follower.Terms(); len(epochs) > 0 {
			t.Errorf("a second replica has led, in epochs %v", epochs)
		}
	}
	added := slices.DeleteFunc(s.view(leader).Audit, func(e api.AuditEntry) bool { return e.Action != "binding.added" })
	if len(added) != 2 {
		t.Errorf("bindings were added %d times, want once each: %+v", len(added), added)
	}
	if calls := s.World.Calls(sim.OpUpdateVariable, sim.OpCreateRun); len(calls) > 0 {
		t.Errorf("the installation made the calls %+v", calls)
	}
}

func TestEventAtAFollowerLands(t *testing.T) {
	s := newScene(t, noSweep)
	_, followers := s.cluster()
	version := s.change(s.first, followers[0])
	must(t, followers[1].Announce(t.Context(), version))

	if rotation := s.wantLandedOnce(followers[1], s.first, version); rotation.Trigger != "event" {
		t.Errorf("trigger = %s, want event", rotation.Trigger)
	}
}

func TestManualRotationAtAFollowerLands(t *testing.T) {
	s := newScene(t, noSweep)
	_, followers := s.cluster()
	asked := s.rotate(followers[0], s.first, "once")
	again := s.rotate(followers[1], s.first, "once")

	if landed := s.wantLandedOnce(followers[0], s.first, s.newest(s.first)); landed.ID != asked.ID || again.ID != asked.ID {
		t.Errorf("asked for %s, then with the same key for %s, and %s landed", asked.ID, again.ID, landed.ID)
	}
}

func TestFollowersReloadIsStoredOnlyOnceItLeads(t *testing.T) {
	s := newScene(t, noSweep)
	// The leader has a file of its own, as in a rollout that has yet to reach it.
	settings, err := os.ReadFile(s.ConfigFile)
	must(t, err)
	unchanged := filepath.Join(filepath.Dir(s.ConfigFile), "leader.yaml")
	must(t, os.WriteFile(unchanged, settings, 0o600))
	leader, err := s.Start(t.Context(), "--config", unchanged, "--database", s.url)
	must(t, err)
	_, err = leader.AwaitAdoption(t.Context())
	must(t, err)
	followers := s.start(2)

	added := s.addBinding()
	s.reload(followers...)
	s.wantLandedOnce(leader, s.first, s.change(s.first, followers[0]))
	if bindings := s.view(followers[0]).Bindings; len(bindings) != 2 {
		t.Errorf("under the old leader the bindings are %+v, want only its two", bindings)
	}

	leader.Stop()
	s.await(followers[0], "the added binding to be adopted", func() bool {
		return slices.ContainsFunc(s.view(followers[0]).Bindings, func(b api.Binding) bool {
			return b.Variable == added.Variable && b.Status == api.StatusAdopted
		})
	})
	s.wantLandedOnce(followers[0], added, s.change(added, followers[1]))
}

func TestBindingThatAFollowerTakesIsWorkedByEachLeader(t *testing.T) {
	s := newScene(t, noSweep)
	leader, followers := s.cluster()
	added := sandbox.Binding{Vault: s.first.Vault, Name: "added", Workspace: "added", Variable: "added_version", Address: "postgresql_role.added"}
	added.AddTo(s.World)
	created, err := followers[0].Admin.CreateBindingWithResponse(t.Context(), api.BindingSettings{Secret: added.Secret(), Workspace: added.Workspace, Variable: added.Variable})
	must(t, err)
	if created.JSON201 == nil {
		t.Fatalf("%s: %s", created.Status(), created.Body)
	}
	_, err = leader.AwaitAdoption(t.Context())
	must(t, err)
	leader.Stop()
	s.wantLandedOnce(followers[0], added, s.change(added, followers[1]))
}

func TestFollowersAdoptBeforeSparesABindingThatCameLater(t *testing.T) {
	s := newScene(t, noSweep)
	start := func() *sandbox.Server {
		server, err := s.Start(t.Context(), "--database", s.url, "--adopt-before", time.Now().Add(-10*time.Minute).Format(time.RFC3339))
		must(t, err)
		_, err = server.AwaitAdoption(t.Context())
		must(t, err)
		return server
	}
	leader, follower := start(), start()

	added := s.addBinding()
	s.World.Vault(added.Vault).SetWith(added.Name, sim.VersionSpec{Age: 5 * time.Minute})
	s.reload(leader, follower)
	_, err := leader.AwaitAdoption(t.Context())
	must(t, err)
	leader.Stop()
	s.wantLandedOnce(follower, s.first, s.change(s.first, follower))
	rotations, err := follower.Rotations(t.Context(), added)
	must(t, err)
	if len(rotations) > 0 {
		t.Errorf("the takeover rotated a secret that had not changed: %+v", rotations)
	}
}

func TestReplicasThatStartFrozenShareOneFreeze(t *testing.T) {
	s := newScene(t, noSweep)
	servers := s.start(3, "--frozen")
	for _, server := range servers {
		must(t, server.AwaitReadiness(t.Context(), http.StatusOK))
	}
	started := slices.DeleteFunc(s.view(servers[0]).Audit, func(e api.AuditEntry) bool { return e.Action != "freeze.started" })
	if len(started) != 1 {
		t.Errorf("%d freezes were started, want one: %+v", len(started), started)
	}
}

// addBinding appends a binding to the configuration. A server that is not told reloads it within seconds.
func (s *scene) addBinding() sandbox.Binding {
	s.t.Helper()
	added := sandbox.Binding{Vault: s.first.Vault, Name: "added", Workspace: "added", Variable: "added_version", Address: "postgresql_role.added"}
	added.AddTo(s.World)
	settings, err := os.ReadFile(s.ConfigFile)
	must(s.t, err)
	settings = fmt.Appendf(settings, "  - {secret: %s, workspace: %s, variable: %s}\n", added.Secret(), added.Workspace, added.Variable)
	must(s.t, os.WriteFile(s.ConfigFile, settings, 0o600))
	return added
}

func (s *scene) reload(servers ...*sandbox.Server) {
	s.t.Helper()
	for _, server := range servers {
		must(s.t, server.Signal(syscall.SIGHUP))
		_, err := server.AwaitLine(s.t.Context(), "reloaded the bindings")
		must(s.t, err)
	}
}
