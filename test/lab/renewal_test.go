//go:build full

package lab

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const day = 24 * time.Hour

// The parts share a scene, since two workspaces with azurerm are slow to set up.
func TestProducerRenewsOnScheduleAndMendsAHalfDoneApply(t *testing.T) {
	var consumer sandbox.Workspace
	set := producing("testdata/producer", owner)
	set.files, set.variables = files(t, "control.tf"), counterAtOne(owner, sim.Variable{Key: "control", Value: control, Sensitive: true})
	// Retries are off, so that a person's run comes first and could mislead the server.
	set.defaults, set.sweepInterval = "retries: 0", "2s"
	set.provision = func(s *scene) {
		// The first version is back-dated, since one that falls due as soon as it is made waits for a person.
		vault := s.World.Vault(owner.Vault)
		vault.Configure(func(v *sim.VaultSettings) { v.ClockOffset = -time.Hour })
		s.apply()
		vault.Configure(func(v *sim.VaultSettings) { v.ClockOffset = 0 })

		var err error
		consumer, err = s.AddWorkspace(t.Context(), sandbox.WorkspaceSpec{
			Name: role.Workspace, Source: examples + "/postgresql-role", Variables: counterAtOne(role),
		})
		must(t, err)
		must(t, consumer.Provision(inTime(t)))
	}
	s := play(t, set)

	s.renewOnSchedule()
	equal(t, "the consumer's runs", len(consumer.Runs()), 1)

	failed := s.failBetweenVaultAndRole()
	s.setTheRoleAloneByHand()
	s.wantNth(2, owner, api.StateFailed, "run_errored")
	equal(t, "the producer's status", s.status(owner), api.StatusBehind)
	equal(t, "the consumer's status", s.status(role), api.StatusBehind)
	equal(t, "the consumer's runs meanwhile", len(consumer.Runs()), 1)

	s.retryToTheEnd(failed)
	equal(t, "the consumer's runs in the end", len(consumer.Runs()), 2)

	s.recreateTheRoles(consumer)
}

// recreateTheRoles replaces the consumer's role, which reads the vault again, and then the producer's, which cannot.
func (s *scene) recreateTheRoles(consumer sandbox.Workspace) {
	for _, ws := range []struct {
		sandbox.Workspace
		address string
	}{{consumer, role.Address}, {s.ws, owner.Address}} {
		id := ws.QueueRun(sim.RunSpec{Replace: []string{ws.address}, AutoApply: true})
		s.await("a person to replace "+ws.address, func() bool { return ws.Run(id).Finished })
		equal(s.t, "that run", ws.Run(id).Status, sim.RunApplied)
	}
	s.awaitStatus(owner, api.StatusBehind, "resource_recreated")
	equal(s.t, "the consumer's status", s.status(role), api.StatusCurrent)
	newest := s.wantVersions(owner, 4)[3]
	s.wantPassword("app", newest)
	accepted, err := s.Database.Accepts(s.t.Context(), "owner", newest.Value)
	must(s.t, err)
	equal(s.t, "whether owner logs in with the vault's password", accepted, false)
}

func (s *scene) renewOnSchedule() {
	first := s.wantVersions(owner, 1)[0]
	s.wantPassword("owner", first)
	s.wantPassword("app", first)

	due := time.Now().Add(4 * time.Second).Truncate(time.Second)
	s.World.Vault(owner.Vault).SetExpiry(first, due.Add(14*day))
	renewal := s.wantNth(1, owner, api.StateApplied, "")
	equal(s.t, "the trigger", renewal.Trigger, "renewal")
	equal(s.t, "the resources delivered to", renewal.Resources, []string{"azurerm_key_vault_secret.db", owner.Address})
	if started := s.wantRuns(sim.RunApplied)[0].Created; started.Before(due) {
		s.t.Errorf("the run was created at %s, and the secret was not due until %s", started, due)
	}
	followed := s.wantNth(1, role, api.StateApplied, "")

	second := s.wantVersions(owner, 2)[1]
	equal(s.t, "the consumer's version", followed.SecretVersion, second.ID)
	s.wantPassword("owner", second, first)
	s.wantPassword("app", second, first)
	equal(s.t, "the producer's status", s.status(owner), api.StatusCurrent)

	evidence := s.gather()
	s.wantUnwritten(evidence, first.Value, second.Value)
	s.wantControlFound(evidence, renewal)
}

// failBetweenVaultAndRole lets the vault take a password, and then refuses the provider's look at it.
func (s *scene) failBetweenVaultAndRole() api.Rotation {
	s.World.Inject(sim.Fault{Op: sim.OpSetSecret, Times: 1, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
		s.World.Inject(sim.Fault{Op: sim.OpReadSecret, Times: 1, Hook: sim.Status(http.StatusForbidden)})
		return act(), nil
	}})
	s.renewByHand(owner)
	failed := s.wantNth(2, owner, api.StateFailed, "run_errored")
	if run := s.ws.Run(failed.RunID); !strings.Contains(run.Err.Error(), "terraform apply") {
		s.t.Fatalf("the run failed before its apply: %v", run.Err)
	}
	versions := s.wantVersions(owner, 3)
	s.wantPassword("owner", versions[1], versions[2])
	must(s.t, s.server.Announce(s.t.Context(), versions[2]))
	return failed
}

// setTheRoleAloneByHand returns once the server has judged that run, whose plan is a clean delivery
// of the failed rotation's number.
func (s *scene) setTheRoleAloneByHand() {
	equal(s.t, "what a person's run changes", s.runByHand().Changed, []string{owner.Address})
	for _, version := range s.wantVersions(owner, 3) {
		accepted, err := s.Database.Accepts(s.t.Context(), "owner", version.Value)
		must(s.t, err)
		equal(s.t, "whether owner logs in with version "+version.ID, accepted, false)
	}

	// A workspace's steps never overlap, so the one that read the plan is over when the next begins.
	s.await("the server to read that plan", func() bool { return s.calls(sim.OpReadRedactedPlan, owner) >= len(s.ws.Runs()) })
	reads := s.calls(sim.OpReadWorkspace, owner)
	s.await("the server's next look", func() bool { return s.calls(sim.OpReadWorkspace, owner) > reads })
}

func (s *scene) retryToTheEnd(failed api.Rotation) {
	must(s.t, s.server.Retry(s.t.Context(), failed.ID, api.RetryRequest{}))
	equal(s.t, "the retry's target", s.wantNth(2, owner, api.StateApplied, "").To, new(*failed.To+1))
	s.wantRuns(sim.RunApplied, sim.RunErrored, sim.RunApplied, sim.RunApplied)
	followed := s.wantNth(2, role, api.StateApplied, "")

	versions := s.wantVersions(owner, 4)
	equal(s.t, "the consumer's version", followed.SecretVersion, versions[3].ID)
	s.wantPassword("owner", versions[3], versions[:3]...)
	s.wantPassword("app", versions[3], versions[:3]...)
	equal(s.t, "the statuses", []api.Status{s.status(owner), s.status(role)}, []api.Status{api.StatusCurrent, api.StatusCurrent})
	s.wantUnwritten(s.gather(), versions[2].Value, versions[3].Value)
}

// calls counts the calls about a binding's workspace.
func (s *scene) calls(op sim.Op, b sandbox.Binding) (n int) {
	for _, call := range s.World.Calls(op) {
		if call.Subject == b.Workspace {
			n++
		}
	}
	return n
}
