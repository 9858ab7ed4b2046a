package app_test

import (
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// withSlots gives the scene an organization with some run slots, in which each plan and each apply takes a time.
func (s *scene) withSlots(slots int, phase time.Duration) {
	s.world = sim.New(sim.Options{RunSlots: slots, PlanDuration: phase, ApplyDuration: phase})
	s.vault = s.world.Vault("kv-prod")
}

func (s *scene) untilSent(all []*binding) {
	s.until("every secret to be sent", func() bool {
		return !slices.ContainsFunc(all, func(b *binding) bool { return len(b.ws.Sends()) == 0 })
	})
}

func TestAStormKeepsFewRunSlotsBusyAndTheirQueueShort(t *testing.T) {
	play(t, func(s *scene) {
		const workspaces, slots = 24, 3
		s.withSlots(slots, time.Second)
		all := s.consumers("app", workspaces)
		s.start()
		s.pass(10 * time.Second)
		began := s.storm(all[:1])
		s.pass(10 * time.Second)
		s.stop()
		s.start()
		s.untilSent(all)

		// The first max_runs are started before the size has shown.
		atMost(s.t, "runs in the queue", s.world.MostQueued(began.Add(8*time.Second)), 2)
		atMost(s.t, "time over the ideal", time.Since(began)-workspaces*2*time.Second/slots, 6*time.Second)
	})
}

func TestTheUsualSecondsInTheQueueDoNotSlowAStorm(t *testing.T) {
	play(t, func(s *scene) {
		const workspaces, maxRuns, stage = 30, 10, 3 * time.Second
		s.world = sim.New(sim.Options{RunSlots: 200, QueueDuration: stage, PlanDuration: stage, ApplyDuration: stage})
		s.vault = s.world.Vault("kv-prod")
		all := s.consumers("app", workspaces)
		s.start()
		s.pass(10 * time.Second)
		began := s.storm(all[:1])
		s.untilSent(all)
		atMost(s.t, "time over the ideal", time.Since(began)-workspaces*3*stage/maxRuns, 15*time.Second)
	})
}

func TestADeadAgentPoolHoldsUpOnlyItsOwnWorkspaces(t *testing.T) {
	play(t, func(s *scene) {
		stuck, late, manual, healthy := s.consumers("stuck", 2), s.consumers("late", 9), s.consumers("manual", 1), s.db()
		onAgents := slices.Concat(stuck, late, manual)
		for _, b := range onAgents {
			b.ws.Configure(func(c *sim.Settings) { c.ExecutionMode, c.AgentPool = "agent", "apool-1" })
		}
		s.start()
		for _, b := range []*binding{stuck[0], late[0], healthy} {
			s.deliver(b.change())
			s.pass(10 * time.Second)
		}
		healthy.wantOnce(8)
		late[0].want("pending/run_limit")
		contains(s.t, "the message", late[0].last().Message, "an agent", "apool-1")
		manual[0].ask(false)
		s.pass(3 * time.Second)
		equal(s.t, "runs in the queue", s.world.MostQueued(time.Now()), 3)

		s.world.SetRunSlots("apool-1", 50)
		back := time.Now()
		s.untilSent(onAgents)
		atMost(s.t, "time after the agents came back", time.Since(back), 15*time.Second)
	})
}

func TestALongRunIsFollowedAsCloselyAsAShortOne(t *testing.T) {
	play(t, func(s *scene) {
		s.withSlots(3, 25*time.Second+100*time.Millisecond)
		b := s.db()
		s.start()
		b.rotate()
		reached := b.lastRun().Reached
		toConfirm := s.world.Calls(sim.OpApplyRun)[0].Time.Sub(reached[sim.RunPlanned])
		atMost(s.t, "wobump's own waiting", toConfirm+b.last().FinishedAt.Sub(reached[sim.RunApplied]), 2100*time.Millisecond)
	})
}
