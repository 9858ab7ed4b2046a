package app_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// expired leaves db bumped to 8 and undelivered, beside a sibling, with the drift gone.
func (s *scene) expired() (b, sibling *binding) {
	s.t.Helper()
	b, sibling = s.db("hold_timeout: 10s"), s.sibling(3)
	b.drift(true)
	s.start()
	b.rotate()
	b.want("failed/hold_expired 8")
	b.drift(false)
	return b, sibling
}

func TestEarlierBumpRidesAlong(t *testing.T) {
	play(t, func(s *scene) {
		b, sibling := s.expired()
		sibling.rotate()
		sibling.wantLanded(4)
		b.want("applied 8")
		b.wantLanded(8)
	})
}

func TestLaterRotationSupersedes(t *testing.T) {
	play(t, func(s *scene) {
		b, _ := s.expired()
		b.rotate()
		b.want("superseded 8", "applied 9")
		b.wantLanded(9)
	})
}

func TestBumpThatAPersonDiscardedIsNotAppliedUnattended(t *testing.T) {
	play(t, func(s *scene) {
		b, sibling := s.db(), s.sibling(3, "apply: always")
		b.drift(true)
		s.start()
		b.rotate()
		check(s.t, b.ws.Discard(b.lastRun().ID))
		b.drift(false)
		s.pass(aWhile)
		b.want("failed/run_discarded 8")

		sibling.rotate()
		sibling.want("held/manual_apply 4")
		check(s.t, b.ws.Confirm(b.lastRun().ID))
		s.pass(aWhile)
		b.want("applied 8")
	})
}

func TestPersonsDiscardStands(t *testing.T) {
	tests := map[string]func(b, sibling *binding){
		"before a manual rotation would have replaced the run": func(_, sibling *binding) { sibling.ask(false) },
		"when they also put the number back": func(b, sibling *binding) {
			b.setCounter(7)
			b.deliver(sibling.change())
		},
	}
	for name, then := range tests {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b, sibling := s.db(), s.sibling(3)
				b.drift(true)
				s.start()
				b.rotate()
				polls := s.calls(sim.OpReadRun)
				s.until("a poll", func() bool { return s.calls(sim.OpReadRun) > polls })
				check(s.t, b.ws.Discard(b.lastRun().ID))
				b.drift(false)
				s.pass(time.Second)
				then(b, sibling)
				s.pass(aWhile)
				sibling.want("held/manual_apply 4")
			})
		})
	}
}

func TestReloadedSettingsReachBumpsOnTheirWay(t *testing.T) {
	t.Run("a failed one", func(t *testing.T) {
		play(t, func(s *scene) {
			b, sibling := s.expired()
			b.settings = []string{"apply: manual"}
			s.reload()
			sibling.rotate()
			sibling.want("held/manual_apply 4")
		})
	})
	t.Run("a queued one", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.db("apply: always")
			check(s.t, b.ws.Lock())
			s.start()
			b.rotate()
			b.settings = []string{"apply: manual"}
			s.reload()
			b.ws.Unlock()
			s.pass(aWhile)
			b.want("held/manual_apply 8")
		})
	})
}

func TestTargetedRunThatReachesPartOfABumpIsNoProof(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("hold_timeout: 10s")
		b.also(sim.Resource{Address: replica, Secret: b.secret()})
		b.drift(true)
		s.start()
		b.rotate()
		b.ws.QueueRun(sim.RunSpec{AutoApply: true, Targets: []string{replica}})
		s.pass(aSweep)
		b.want("failed/hold_expired 8")
		b.ws.QueueRun(sim.RunSpec{AutoApply: true})
		s.pass(aSweep)
		b.wantLanded(8)
	})
}

func TestRetryIsNotTargetedAtAnOldPlansAddresses(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("targeted: on_drift")
		b.drift(true)
		s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Skip: 1, Times: 1, Hook: sim.Status(422)})
		s.start()
		b.rotate()
		b.want("failed/run_refused 8")
		b.drift(false)
		b.retry()
		b.wantLanded(9)
		equal(s.t, "targets", b.lastRun().Targets, nil)
	})
}

func TestAnotherCountersDeliveryOfTheSameNumberIsNoProof(t *testing.T) {
	tests := map[string]func(unwired, wired *binding){
		"left over from a targeted run": func(unwired, wired *binding) {
			wired.settings = []string{"targeted: always", "resources: [" + wired.address + "]"}
			wired.also(sim.Resource{Address: replica})
			wired.reload()
			wired.rotate()
			unwired.rotate()
		},
		"to a resource that is added later": func(unwired, wired *binding) {
			wired.rotate()
			unwired.rotate()
			wired.ws.AddResource(sim.Resource{Address: replica, Variable: wired.variable})
		},
		"set by hand": func(unwired, wired *binding) {
			unwired.ws.FailPlans(1)
			unwired.rotate()
			wired.setCounter(8)
		},
	}
	for name, arrange := range tests {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				unwired, wired := s.db("retries: 0"), s.sibling(7)
				unwired.unwire()
				s.start()
				arrange(unwired, wired)
				wired.ws.QueueRun(sim.RunSpec{AutoApply: true})
				s.pass(aSweep)
				sends := wired.ws.Sends()
				equal(s.t, "the number sent last", sends[len(sends)-1].Version, 8)
				equal(s.t, "state", unwired.last().State, "failed")
			})
		})
	}
}
