package app_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// neverGreen passes some time, and fails if the producer shows as current while the role lacks the vault's password.
func (p *producer) neverGreen(d time.Duration) {
	p.t.Helper()
	for range d / time.Second {
		if p.pass(time.Second); !p.agrees() && (p.shown().Status != "behind" || p.last().State == "applied") {
			p.t.Fatal("the vault and the role disagree, and the producer is green")
		}
	}
}

func TestAnApplyThatFailsHalfwayIsRetriedWhole(t *testing.T) {
	for _, half := range []string{"postgresql_role.db", "azurerm_key_vault_secret.db"} {
		for _, saves := range []bool{false, true} {
			t.Run(fmt.Sprint(half, ", saving the number: ", saves), func(t *testing.T) {
				play(t, func(s *scene) {
					p, consumer := s.renewed("{}")
					p.ws.FailApplies(sim.ApplyFailure{Times: 1, Addresses: []string{half}, SaveVersion: saves})
					s.start()
					p.ask(false)
					p.neverGreen(20 * time.Second)
					p.want("running/retrying 8")
					versions := len(s.vault.Versions("db"))
					if versions > 1 {
						consumer.want("pending/awaiting_producer")
					}
					p.neverGreen(time.Minute)
					p.wantRenewed(9, versions+1)
					consumer.wantOnce(4)
				})
			})
		}
	}
}

func TestSomebodysRunDoesNotFinishAHalfAppliedRenewal(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed("{}", "retries: 0")
		hook := s.listen("webhook")
		p.ws.FailApplies(sim.ApplyFailure{Times: 1, Addresses: []string{p.address}})
		s.start()
		p.ask(false)
		s.pass(aWhile)
		id := p.ws.QueueRun(sim.RunSpec{AutoApply: true})
		s.pass(time.Hour)
		equal(s.t, "what their run changed", p.ws.Run(id).Changed, []string{p.address})
		p.want("failed/run_errored 8")
		consumer.wantStatus("behind/awaiting_producer")
		contains(s.t, "the consumer's message", consumer.shown().Message, p.last().ID, "failed (run_errored)")
		hook.wantNotices("rotation.failed/run_errored", "rotation.stuck/awaiting_producer")

		p.retry()
		p.wantRenewed(9, 3)
		consumer.wantOnce(4)
	})
}

func TestAPersonReleasesAConsumerOnlyOnceTheRenewalHasFailed(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed("{}", "retries: 1")
		p.ws.FailApplies(sim.ApplyFailure{Times: 2, Addresses: []string{p.address}})
		s.start()
		p.ask(false)
		s.pass(20 * time.Second)
		consumer.ask(false)
		s.pass(aSweep)
		p.want("failed/run_errored 9")
		consumer.want("pending/awaiting_producer")
		consumer.ask(false)
		s.pass(aWhile)
		consumer.wantOnce(4)
	})
}

func TestARunThatCutsInWithHalfARenewalIsMadeUpFor(t *testing.T) {
	for _, half := range []string{"postgresql_role.db", "azurerm_key_vault_secret.db"} {
		for name, cutIn := range map[string]func(*producer){
			"targeted at": func(p *producer) { p.ws.QueueRun(sim.RunSpec{AutoApply: true, Targets: []string{half}}) },
			"failing on": func(p *producer) {
				p.ws.FailApplies(sim.ApplyFailure{Times: 1, Addresses: []string{half}})
				p.ws.QueueRun(sim.RunSpec{AutoApply: true})
			},
		} {
			for _, settings := range [][]string{nil, {"resources: [postgresql_role.db]"}} {
				t.Run(fmt.Sprint(name, " ", half, settings), func(t *testing.T) {
					play(t, func(s *scene) {
						p, consumer := s.renewed("{}", settings...)
						s.start()
						s.before(sim.OpCreateRun, func() { cutIn(p) })
						p.ask(false)
						p.neverGreen(90 * time.Second)
						p.want("applied 9")
						p.wantRenewed(9, len(s.vault.Versions("db")))
						consumer.wantOnce(4)
					})
				})
			}
		}
	}
}

// halfApplied returns a pair whose scheduled renewal has failed at one half, with no retry left.
func (s *scene) halfApplied(half string) (*producer, *binding) {
	p, consumer := s.renewed("{every: 90d}", "retries: 0", "resources: [postgresql_role.db]")
	p.ws.FailApplies(sim.ApplyFailure{Times: 1, Addresses: []string{half}})
	s.start()
	s.pass(time.Hour + aWhile)
	p.want("failed/run_errored 8")
	return p, consumer
}

func TestAHalfAppliedRenewalOutlastsItsBump(t *testing.T) {
	for name, again := range map[string]func(*producer){
		"retried":    func(p *producer) { p.retry() },
		"superseded": func(p *producer) { p.ask(false) },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				p, consumer := s.halfApplied("postgresql_role.db")
				p.unwire()
				again(p)
				s.pass(aSweep)
				p.wantStatus("behind/resource_not_written")
				p.post("cancel", "", http.StatusConflict)
				s.pass(aSweep)
				consumer.want("pending/awaiting_producer")

				p.edit(func(r *sim.Resource) { r.Variable = p.variable })
				p.retry()
				p.wantRenewed(10, 3)
				consumer.wantOnce(4)
			})
		})
	}
}

func TestAHalfAppliedRenewalOutlastsItsBinding(t *testing.T) {
	for _, half := range []string{"postgresql_role.db", "azurerm_key_vault_secret.db"} {
		t.Run(half, func(t *testing.T) {
			play(t, func(s *scene) {
				p, consumer := s.halfApplied(half)
				// Under the new binding, nothing is due.
				p.variable, p.settings = "renamed_version", []string{"renew: {every: 180d}"}
				p.setCounter(8)
				p.edit(func(r *sim.Resource) { r.Variable = p.variable })
				p.editStored(func(r *sim.Resource) { r.Variable = p.variable })
				s.reload()
				s.pass(aWhile)
				p.wantStatus("behind/changed_outside")
				p.ask(false)
				p.neverGreen(aWhile)
				p.wantRenewed(9, len(s.vault.Versions("db")))
				consumer.wantOnce(4)
			})
		})
	}
}

func TestANeighboursRunIsHeldIfItWouldSendAHalfAppliedRenewal(t *testing.T) {
	for name, applyHalf := range map[string]func(*producer){
		"by our run": func(p *producer) {
			p.ws.FailApplies(sim.ApplyFailure{Times: 1, Addresses: []string{p.address}})
			p.ask(false)
			p.pass(aWhile)
		},
		"by a run that we have not seen": func(p *producer) {
			p.ws.FailPlans(1)
			p.ask(false)
			p.pass(aWhile)
			p.ws.QueueRun(sim.RunSpec{AutoApply: true, Targets: []string{p.stored}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				p, consumer := s.renewed("{}", "retries: 0")
				consumer.settings = []string{"retries: 0"}
				other := s.bind("mail", "app-prod", 20)
				s.top = append(s.top, "sweep_interval: 1h")
				s.start()
				consumer.ws.FailPlans(1)
				consumer.ask(false)
				s.pass(aWhile)
				applyHalf(p)
				other.rotate()
				other.want("held/manual_apply 21")
				contains(s.t, "the message", other.last().Message, "kv-prod/db before its renewal has landed")

				p.retry()
				s.pass(aSweep)
				other.want("applied 21")
				equal(s.t, "the consumer's password", consumer.ws.LastSend(consumer.address).Value, p.ws.LastSend(p.address).Value)
			})
		})
	}
}

func TestAConsumersRunThatPlansWhileARenewalIsHalfAppliedWaitsForItsRetry(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed("{}", "retries: 0")
		consumer.ws.Configure(func(w *sim.Settings) { w.PlanDuration = 2 * time.Minute })
		p.ws.FailApplies(sim.ApplyFailure{Times: 1, Addresses: []string{p.address}})
		s.start()
		consumer.ask(false)
		s.pass(time.Minute)
		p.ask(false)
		s.pass(aSweep)
		consumer.want("held/manual_apply 4", "pending/awaiting_producer")

		p.retry()
		s.pass(2 * aSweep)
		consumer.want("applied 4", "applied 5")
		for _, send := range consumer.ws.Sends() {
			equal(s.t, "the consumer's password", send.Value, p.ws.LastSend(p.address).Value)
		}
	})
}

func TestConsumersKeepWaitingWhenRenewMovesToAnotherBinding(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed("{}", "retries: 0")
		next := s.bind("db", "new-prod", 20)
		p.ws.FailApplies(sim.ApplyFailure{Times: 1, Addresses: []string{p.address}})
		s.start()
		p.ask(false)
		s.pass(aWhile)
		consumer.want("pending/awaiting_producer")
		p.settings, next.settings = nil, []string{"renew: {}"}
		s.reload()
		s.pass(aSweep)
		consumer.want("pending/awaiting_producer")
	})
}
