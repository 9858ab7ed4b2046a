package sim_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

const versionsPath = "/secrets/db-password/versions?api-version=7.4"

func TestEachVaultHasALimitOfItsOwn(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		url, header := s.vault.URL()+versionsPath, s.vaultAuthorization()
		for range 4000 {
			equal(t, "within the limit", s.fetch(url, header).Status, http.StatusOK)
		}
		time.Sleep(9 * time.Second)
		equal(t, "beyond it", s.fetch(url, header).Status, http.StatusTooManyRequests)
		equal(t, "another vault", s.fetch(s.world.Vault("kv-test").URL()+versionsPath, header).Status, http.StatusOK)
		time.Sleep(time.Second)
		equal(t, "after ten seconds", s.fetch(url, header).Status, http.StatusOK)
	})
}

func TestAnUnlimitedWorldRefusesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		world := sim.New(sim.Options{Unlimited: true})
		s := newScene(t, world, world)
		for range 31 {
			equal(t, "a list of runs", s.get("workspaces/"+s.ws.ID()+"/runs").Status, http.StatusOK)
		}
		url, header := s.vault.URL()+versionsPath, s.vaultAuthorization()
		for range 4001 {
			equal(t, "a list of versions", s.fetch(url, header).Status, http.StatusOK)
		}
	})
}

func TestARunShowsWhenItGotASlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		world := sim.New(sim.Options{RunSlots: 1, PlanDuration: time.Second})
		first, second := world.AddWorkspace(sim.WorkspaceSpec{Name: "first"}), world.AddWorkspace(sim.WorkspaceSpec{Name: "second"})
		queued := time.Now()
		first.QueueRun(sim.RunSpec{})
		id := second.QueueRun(sim.RunSpec{})
		settle()
		equal(t, "times", second.Run(id).Reached, map[sim.RunStatus]time.Time{
			sim.RunPlanQueued: queued, sim.RunPlanning: queued.Add(time.Second), sim.RunPlannedAndFinished: queued.Add(2 * time.Second),
		})
	})
}
