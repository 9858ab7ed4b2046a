package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// nightly opens its window just as the secret of [scene.renewed] falls due.
const nightly = `{every: 90d, windows: ["01:00-02:00 UTC"]}`

// freezeWhilePlanning stops the scheduled renewal of [scene.renewed] after its bump.
func (p *producer) freezeWhilePlanning(length time.Duration) {
	p.pass(time.Hour - 10*time.Second)
	p.until("the plan", func() bool { return len(p.ourRuns()) > 0 })
	p.freeze(p.workspace, length)
}

func TestARenewalWaitsForItsWindow(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed(`{every: 90d, windows: ["Mon-Fri 09:00-16:00 Europe/Berlin"]}`)
		p.ws.FailPlans(1)
		s.passMonths()
		s.start()
		opens := time.Date(2000, time.January, 3, 8, 0, 0, 0, time.UTC)
		s.pass(time.Until(opens) - time.Second)
		p.want("pending/outside_window")
		contains(s.t, "the message", p.shown().Message, "2000-01-03T08:00:00Z")
		s.wantNoWrites()
		s.pass(2 * time.Second)
		equal(s.t, "runs", len(p.ourRuns()), 1)
		s.pass(aWhile)
		p.wantRenewed(9, 2)
		consumer.wantOnce(4)
	})
}

func TestARetryGoesOnAfterTheWindowHasClosed(t *testing.T) {
	play(t, func(s *scene) {
		p, _ := s.renewed(`{every: 90d, windows: ["01:00-01:01 UTC"]}`, "retry_delay: 5m")
		p.ws.FailPlans(1)
		s.start()
		s.pass(time.Hour + aSweep)
		p.wantRenewed(9, 2)
	})
}

func TestARenewalThatWaitsIsOvertaken(t *testing.T) {
	const shut = `{every: 90d, windows: ["Sun 09:00-10:00 UTC"]}`
	edit := func(settings ...string) func(*producer) {
		return func(p *producer) { p.settings = settings; p.reload() }
	}
	for name, tt := range map[string]struct {
		happen           func(*producer)
		rotation, status string
	}{
		"by a person":              {func(p *producer) { p.ask(false) }, "applied 8", "current"},
		"by somebody's version":    {func(p *producer) { p.rotate() }, "canceled/changed_outside", "behind/changed_outside"},
		"by a longer schedule":     {edit("renew: {every: 100d}"), "canceled/not_due", "adopted"},
		"by the removal of renew":  {edit(), "canceled/not_due", "adopted"},
		"not by a shorter one":     {edit(`renew: {every: 80d, windows: ["Sun 09:00-10:00 UTC"]}`), "pending/outside_window", "behind/outside_window"},
		"by the removal of window": {edit("renew: {every: 90d}"), "applied 8", "current"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				p := s.produce("db", "db-prod", 90*day-time.Minute, shut)
				s.start()
				s.pass(aWhile)
				tt.happen(p)
				s.pass(aSweep)
				p.want(tt.rotation)
				p.wantStatus(tt.status)
			})
		})
	}
}

func TestARenewalWaitsForAConsumerThatItWouldLockOut(t *testing.T) {
	for want, trouble := range map[string]func(*binding) (mend func()){
		"is frozen": func(b *binding) func() {
			f := b.freeze(b.ws.ID(), 0)
			return func() { b.unfreeze(f) }
		},
		"is broken (variable_not_integer)": func(b *binding) func() {
			b.ws.SetVariable(sim.Variable{Key: b.variable, Value: "three"})
			return func() { b.setCounter(3) }
		},
		"is behind (counter_lowered)": func(b *binding) func() {
			b.setCounter(2)
			return func() { b.setCounter(3) }
		},
	} {
		t.Run(want, func(t *testing.T) {
			play(t, func(s *scene) {
				p, consumer := s.renewed("{every: 90d}")
				s.bind("db", "well-prod", 1)
				hook := s.listen("webhook")
				s.top = append(s.top, "check_interval: 10m")
				s.start()
				mend := trouble(consumer)
				s.pass(2 * time.Hour)
				p.want("pending/awaiting_consumer")
				contains(s.t, "the message", p.last().Message, "a consumer: app-prod "+want)
				equal(s.t, "people were told", slices.ContainsFunc(hook.notices(), func(n notice) bool {
					return n.Kind == "rotation.stuck" && n.Reason == "awaiting_consumer"
				}), true)
				s.wantNoWrites()

				mend()
				s.pass(2 * aSweep)
				p.wantRenewed(8, 2)
				consumer.wantOnce(4)
			})
		})
	}
}

func TestARenewalStartsWhenAConsumersFreezeRunsOut(t *testing.T) {
	play(t, func(s *scene) {
		p, _ := s.renewed("{every: 90d}")
		s.passMonths()
		s.start()
		s.freeze("app-*", 3*time.Hour)
		s.pass(3*time.Hour - time.Second)
		s.wantNoWrites()
		s.pass(aWhile)
		p.wantRenewed(8, 2)
	})
}

func TestARenewalThatAFreezeStoppedKeepsItsScheduleAgain(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed(nightly)
		s.passMonths()
		s.start()
		p.freezeWhilePlanning(2 * time.Hour)
		s.freeze("app-prod", 4*time.Hour)
		for _, want := range []string{"frozen", "awaiting_consumer", "outside_window"} {
			s.pass(time.Hour)
			p.want("pending/" + want + " 8")
			s.pass(time.Hour)
		}
		s.pass(day)
		p.wantRenewed(8, 2)
		consumer.wantOnce(4)
	})
}

func TestSecretsThatFallDueTogetherArePacedAndTheirConsumersGoFirst(t *testing.T) {
	play(t, func(s *scene) {
		const secrets, maxRuns = 12, 2
		var producers []*producer
		var consumers []*binding
		for i := range secrets {
			name := fmt.Sprint("s", i)
			producers = append(producers, s.produce(name, name+"-db", 90*day-time.Minute, "{every: 90d}"))
			consumers = append(consumers, s.bind(name, name+"-app", 3))
		}
		s.terraform = []string{fmt.Sprint("max_runs: ", maxRuns)}
		s.start()
		var most, mostLockedOut int
		for range 300 {
			s.pass(time.Second)
			var running, lockedOut int
			for i, p := range producers {
				running += len(unfinished(p.ws)) + len(unfinished(consumers[i].ws))
				lockedOut += len(p.ws.Sends())/2 - len(consumers[i].ws.Sends())
			}
			most, mostLockedOut = max(most, running), max(mostLockedOut, lockedOut)
		}
		equal(s.t, "runs at once", most, maxRuns)
		if mostLockedOut > 2*maxRuns {
			s.t.Errorf("%d consumers were locked out at once", mostLockedOut)
		}
		equal(s.t, "statuses", s.statuses(), map[api.Status]int{api.StatusCurrent: 2 * secrets})
	})
}

func TestARenewalWithoutARunHasNotBegun(t *testing.T) {
	for name, fault := range map[string]sim.Fault{
		"the write is put off": {Op: sim.OpUpdateVariable, Hook: sim.Status(http.StatusServiceUnavailable)},
		"the write is refused": {Op: sim.OpUpdateVariable, Hook: sim.Status(http.StatusForbidden)},
		"the run is refused":   {Op: sim.OpCreateRun, Hook: sim.Status(http.StatusForbidden)},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				p, _ := s.renewed(nightly)
				s.start()
				heal := s.world.Inject(fault)
				s.pass(150 * time.Minute)
				heal()
				s.pass(2 * aSweep)
				p.want("pending/outside_window 8")
				contains(s.t, "the message", p.last().Message, map[sim.Op]string{
					sim.OpUpdateVariable: "may already be raised to 8", sim.OpCreateRun: "is already raised to 8",
				}[fault.Op])
				equal(s.t, "runs", len(p.ourRuns()), 0)
			})
		})
	}
}

func TestAWindowThatClosesAfterTheBumpLeavesNoneBehind(t *testing.T) {
	play(t, func(s *scene) {
		p, _ := s.renewed(`{every: 90d, windows: ["01:00-01:01 UTC"]}`)
		closes := time.Now().Add(time.Hour + time.Minute)
		s.start()
		s.freeze("db-prod", time.Until(closes)-5*time.Second)
		s.before(sim.OpUpdateVariable, func() { time.Sleep(10 * time.Second) })
		s.pass(time.Hour + aSweep)
		p.wantRenewed(8, 2)
	})
}

func TestAFreezeThatStopsNothingLeavesARetryOutsideTheWindow(t *testing.T) {
	play(t, func(s *scene) {
		p, _ := s.renewed(`{every: 90d, windows: ["01:00-01:01 UTC"]}`)
		p.ws.Configure(func(w *sim.Settings) { w.PlanDuration = time.Minute })
		p.ws.FailPlans(1)
		s.start()
		p.freezeWhilePlanning(5 * time.Second)
		s.pass(aSweep)
		p.want("applied 9")
	})
}

func TestANeighboursRunIsHeldIfItWouldRenewOffSchedule(t *testing.T) {
	for want, happen := range map[string]func(*producer){
		"pending/outside_window 8":    func(p *producer) { p.freezeWhilePlanning(time.Hour) },
		"pending/awaiting_consumer 8": func(p *producer) { p.freezeWhilePlanning(time.Minute); p.freeze("app-prod", 0) },
		"failed/run_errored 8":        func(p *producer) { p.ws.FailPlans(1); p.pass(time.Hour) },
	} {
		t.Run(want, func(t *testing.T) {
			play(t, func(s *scene) {
				p, _ := s.renewed(nightly, "retries: 0")
				other := s.sibling(3)
				s.start()
				happen(p)
				s.pass(time.Hour + aWhile)
				p.want(want)
				other.rotate()
				other.want("held/manual_apply 4")
				contains(s.t, "the message", other.last().Message, "would renew kv-prod/db outside its windows")
			})
		})
	}
}

func TestRetryingARenewalReleasesTheRunThatItHeld(t *testing.T) {
	play(t, func(s *scene) {
		p, _ := s.renewed(nightly, "retries: 0")
		other := s.sibling(3)
		p.ws.FailPlans(1)
		s.start()
		s.pass(2*time.Hour + aWhile)
		other.rotate()
		other.want("held/manual_apply 4")
		p.retry()
		s.pass(aSweep)
		other.want("applied 4")
		p.wantRenewed(8, 2)
	})
}

func TestARenewalThatWasTakenBackHasNotBegun(t *testing.T) {
	play(t, func(s *scene) {
		p, _ := s.renewed(nightly, "resources: [postgresql_role.db]")
		p.unwire()
		s.start()
		s.pass(time.Hour + aWhile)
		p.edit(func(r *sim.Resource) { r.Variable = p.variable })
		heal := s.world.Inject(sim.Fault{Op: sim.OpUpdateVariable, Hook: sim.Status(http.StatusServiceUnavailable)})
		p.retry()
		s.pass(time.Hour)
		heal()
		s.pass(aSweep)
		p.want("pending/outside_window 9")
	})
}

func TestAPersonReleasesAConsumerFromARenewalThatAFreezeStopped(t *testing.T) {
	for reason, length := range map[string]time.Duration{"frozen": 0, "outside_window": time.Hour} {
		t.Run(reason, func(t *testing.T) {
			play(t, func(s *scene) {
				p, consumer := s.renewed(nightly)
				s.start()
				p.freezeWhilePlanning(length)
				s.pass(time.Hour + aWhile)
				p.rotate()
				p.want("pending/" + reason + " 8")
				consumer.want("pending/awaiting_producer")
				consumer.ask(false)
				s.pass(aWhile)
				consumer.want("applied 4")
			})
		})
	}
}
