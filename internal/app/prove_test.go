package app_test

import (
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

const replica = "postgresql_role.replica"

func TestNothingSentIsNoEffect(t *testing.T) {
	tests := map[string]struct {
		arrange  func(*binding)
		settings []string
		run      sim.RunStatus
	}{
		"unwired":                   {(*binding).unwire, nil, sim.RunPlannedAndFinished},
		"unwired, with drift":       {func(b *binding) { b.unwire(); b.drift(true) }, []string{"apply: always"}, sim.RunDiscarded},
		"a fall to the target":      {resource(func(r *sim.Resource) { r.Version = 20 }), nil, sim.RunDiscarded},
		"delivered elsewhere":       {func(*binding) {}, []string{"resources: [" + replica + "]"}, sim.RunDiscarded},
		"delivered to some of them": {func(*binding) {}, []string{"resources: [postgresql_role.db, " + replica + "]"}, sim.RunApplied},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db(tt.settings...)
				tt.arrange(b)
				s.start()
				b.rotate()
				s.pass(3 * aSweep)
				b.want("failed/no_effect 8")
				b.wantStatus("behind/no_effect")
				b.wantRuns(8, tt.run)
				equal(s.t, "run lists", s.calls(sim.OpListRuns), 1)
			})
		})
	}
}

func TestUnwiredCounterAtTheSameNumberIsNeverApplied(t *testing.T) {
	for _, order := range []string{"together", "unwired first", "wired first"} {
		t.Run(order, func(t *testing.T) {
			play(t, func(s *scene) {
				unwired, wired := s.db(), s.sibling(7)
				unwired.unwire()
				s.start()
				switch order {
				case "together":
					s.deliver(unwired.change(), wired.change())
				case "unwired first":
					unwired.rotate()
					wired.rotate()
				default:
					wired.rotate()
					unwired.rotate()
				}
				s.pass(aSweep)
				wired.wantStatus("current")
				unwired.wantStatus("behind/no_effect")
			})
		})
	}
}

// A queued run may still deliver a number that its counter has since left behind.
func TestOldNumberOfAnotherCounterIsNotTaken(t *testing.T) {
	play(t, func(s *scene) {
		unwired, wired := s.db(), s.sibling(7, "retry_delay: 1m")
		unwired.unwire()
		wired.ws.FailPlans(1)
		s.start()
		s.deliver(wired.change())
		s.until("the errored run", func() bool { return len(wired.ourRuns()) > 0 && wired.lastRun().Status == sim.RunErrored })
		check(s.t, wired.ws.Lock())
		wired.ws.QueueRun(sim.RunSpec{AutoApply: true}) // It carries wired's 8.
		s.pass(10 * time.Second)
		unwired.rotate()
		wired.ws.Unlock()
		s.pass(aSweep)
		wired.wantStatus("current")
		unwired.wantStatus("behind/no_effect")
	})
}

func TestAnotherRunDeliversFirst(t *testing.T) {
	play(t, func(s *scene) {
		s.top = []string{"sweep_interval: 24h"}
		b := s.db()
		var theirs string
		s.before(sim.OpCreateRun, func() { theirs = b.ws.QueueRun(sim.RunSpec{AutoApply: true}) })
		s.start()
		b.rotate()
		b.want("applied/other_run 8")
		equal(s.t, "run", b.last().RunID, theirs)
		b.wantRuns(8, sim.RunPlannedAndFinished)
	})
}

func TestWaitingBehindALockAndARun(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.drift(true)
		check(s.t, b.ws.Lock())
		s.start()
		b.rotate()
		b.want("running/workspace_locked 8")
		check(s.t, b.ws.Discard(b.lastRun().ID))
		b.ws.Unlock()
		s.pass(aWhile)

		theirs := b.ws.QueueRun(sim.RunSpec{Targets: []string{bystander}})
		b.retry()
		b.want("running/behind_run 9")
		contains(s.t, "the message", b.last().Message, "/runs/"+theirs)
		check(s.t, b.ws.Confirm(theirs))
		s.pass(aWhile)
		b.want("applied 9")
	})
}

func TestEachRetryTakesANewTargetAndWaitsLonger(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("retries: 2")
		b.ws.FailApplies(sim.ApplyFailure{Times: 3})
		s.start()
		b.rotate()
		b.want("running/retrying 9")
		s.pass(time.Hour)
		b.want("failed/run_errored 10")
		b.wantRuns(10, slices.Repeat([]sim.RunStatus{sim.RunErrored}, 3)...)
		runs := b.ourRuns()
		equal(s.t, "the second wait less the first", (runs[2].Created.Sub(runs[1].Created) - runs[1].Created.Sub(runs[0].Created)).Round(time.Second), 90*time.Second)

		b.ws.QueueRun(sim.RunSpec{AutoApply: true})
		s.pass(aSweep)
		b.want("applied/other_run 10")
		b.wantLanded(10)
	})
}

func TestFailedApplyThatSavedTheNumber(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.ws.FailApplies(sim.ApplyFailure{Times: 1, SaveVersion: true})
		s.start()
		b.rotate()
		b.want("applied 9")
		b.wantLanded(9)
	})
}

// halfFails has the next apply save the number on the binding's resource, and not reach the
// replica. A later run with that number delivers to the replica alone.
func halfFails(b *binding) {
	b.also(sim.Resource{Address: replica, Secret: b.secret()})
	b.ws.FailApplies(sim.ApplyFailure{Times: 1})
}

func saveNumber(b *binding, n int64) { b.edit(func(r *sim.Resource) { r.Version = n }) }

func TestLaterRunMustMakeUpForAFailedApply(t *testing.T) {
	play(t, func(s *scene) {
		b, sibling := s.db("retries: 0"), s.sibling(3)
		halfFails(b)
		s.start()
		b.rotate()
		saveNumber(b, 8)
		b.ws.QueueRun(sim.RunSpec{AutoApply: true})
		s.pass(aSweep)
		equal(s.t, "sent to the replica", b.ws.LastSend(replica).Version, 8)
		b.want("failed/run_errored 8")

		// Our next run there takes a new target for it.
		sibling.rotate()
		b.want("applied 9")
		b.wantLanded(9)
	})
}

func TestSomebodysFailedApplyAheadOfOursSpoilsOurProof(t *testing.T) {
	tests := map[string]func(*scene){
		"too quick to show in our run's times": func(s *scene) {
			s.terraform = []string{"poll_interval: 100ms"}
			s.world.Workspace("db-prod").Configure(func(c *sim.Settings) { c.PlanDuration, c.ApplyDuration = 300*time.Millisecond, 300*time.Millisecond })
		},
		"over before a slow poll": func(s *scene) { s.terraform = []string{"poll_interval: 30s"} },
		"with an unreadable plan": func(s *scene) {
			s.world.Inject(sim.Fault{Op: sim.OpReadRedactedPlan, Skip: 1, Times: 1, Hook: sim.Status(404)})
		},
	}
	for name, arrange := range tests {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				halfFails(b)
				arrange(s)
				theirs := make(chan string, 1)
				s.before(sim.OpCreateRun, func() { theirs <- b.ws.QueueRun(sim.RunSpec{AutoApply: true}) })
				s.start()
				s.deliver(b.change())
				id := <-theirs
				s.until("their apply", func() bool { return b.ws.Run(id).Status == sim.RunApplying })
				saveNumber(b, 8)
				s.pass(aSweep)
				b.want("applied 9")
				b.wantRuns(9, sim.RunApplied, sim.RunApplied)
				b.wantLanded(9)
			})
		})
	}
}

func TestCanceledApplyIsNotProvenByAnEmptyPlan(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.deliver(b.change())
		s.until("the apply", func() bool { return len(b.ourRuns()) > 0 && b.lastRun().Status == sim.RunApplying })
		check(s.t, b.ws.Cancel(b.lastRun().ID))
		b.ws.QueueRun(sim.RunSpec{AutoApply: true})
		s.pass(aSweep)
		b.want("failed/run_canceled 8")
		b.retry()
		b.wantLanded(9)
	})
}

func TestPersonBumpsAndAppliesByHand(t *testing.T) {
	play(t, func(s *scene) {
		b, _ := s.expired()
		b.setCounter(20)
		b.ws.QueueRun(sim.RunSpec{AutoApply: true})
		s.pass(aSweep)
		b.want("applied/other_run 20")
		b.wantLanded(20)
	})
}

func TestRunThatWaitsForDaysCostsOneList(t *testing.T) {
	play(t, func(s *scene) {
		b, _ := s.expired()
		theirs := b.ws.QueueRun(sim.RunSpec{})
		s.pass(10 * aSweep)
		equal(s.t, "run lists", s.calls(sim.OpListRuns), 1)
		check(s.t, b.ws.Confirm(theirs))
		s.pass(aSweep)
		b.want("applied/other_run 8")
	})
}

func TestDeliveryBeyondTheFirstPageOfRuns(t *testing.T) {
	play(t, func(s *scene) {
		b, _ := s.expired()
		s.stop()
		for range 130 {
			b.ws.QueueRun(sim.RunSpec{AutoApply: true})
		}
		s.pass(time.Hour)
		s.start()
		b.want("applied/other_run 8")
	})
}

// While the server is down, its run errors, a person raises the counter, and their apply half fails.
func TestFailedApplyOfAHandRaisedNumberIsNotOverlooked(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("retries: 0")
		b.ws.FailPlans(1)
		halfFails(b)
		s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Times: 1, Hook: sim.LoseReply})
		s.start()
		s.deliver(b.change())
		s.until("the run", func() bool { return len(b.ourRuns()) > 0 })
		s.kill()
		b.setCounter(20)
		b.ws.QueueRun(sim.RunSpec{AutoApply: true})
		s.pass(aWhile)
		saveNumber(b, 20)
		s.start()
		b.ws.QueueRun(sim.RunSpec{AutoApply: true})
		s.pass(aSweep)
		b.want("failed/run_errored 20")
	})
}
