package app_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// configure reloads with just these bindings, and gives the server a while.
func (s *scene) configure(bindings ...*binding) {
	s.bindings = bindings
	s.reload()
	s.pass(aWhile)
}

func (s *scene) vaultDown() (heal func()) {
	return s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: sim.Status(http.StatusServiceUnavailable)})
}

func TestNewBindingStartsNoRunForARemovedOne(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("debounce: 1h")
		s.start()
		b.rotate()
		s.configure()
		b.want("canceled/binding_removed")
		s.configure(s.bind("db", "app-prod", 1))
		s.pass(aSweep)
		s.wantNoWrites()
	})
}

func TestRemovedBindingsRunFinishes(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.deliver(b.change())
		s.until("the run", func() bool { return len(b.ourRuns()) > 0 })
		s.configure()
		b.want("applied 8")
		s.configure(b)
		b.wantOnce(8)
	})
}

func TestRunOfADeletedWorkspaceEndsWithItsBinding(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("apply: manual")
		s.start()
		b.rotate()
		b.ws.Delete()
		s.pass(aWhile)
		s.configure()
		b.want("failed/binding_removed 8")
	})
}

func TestRetryWaitsUntilItsBindingReturns(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("retry_delay: 10m")
		b.ws.FailPlans(1)
		s.start()
		b.rotate()
		s.configure()
		s.pass(time.Hour)
		b.want("failed/binding_removed 8")
		b.post("retry", "", http.StatusConflict)
		s.configure(b)
		b.want("applied 9")
	})
}

func TestBindingThatReturnsRotatesForAChangeThatCameMeanwhile(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.configure()
		b.rotate()
		s.pass(aSweep)
		listings := s.calls(sim.OpListVersions)
		s.pass(aSweep)
		equal(s.t, "listings of an unbound secret", s.calls(sim.OpListVersions), listings)
		s.wantNoWrites()
		s.configure(b)
		b.wantOnce(8)
	})
}

func TestBindingThatReturnsIsUnknownUntilItsSecretIsListed(t *testing.T) {
	play(t, func(s *scene) {
		b, other := s.db(), s.bind("db", "app-prod", 1)
		s.start()
		s.configure(other)
		other.rotate()
		heal := s.vaultDown()
		s.configure(b, other)
		b.wantStatus("unknown/vault_unavailable")
		heal()
		s.pass(aSweep)
		b.wantOnce(8)
	})
}

func TestChangeThatARemovalCanceledStillLiftsADiscard(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.drift(true)
		s.start()
		b.rotate()
		check(s.t, b.ws.Discard(b.lastRun().ID))
		b.drift(false)
		s.configure()
		s.configure(b)
		b.wantStatus("behind/run_discarded")

		freeze := s.freeze("*", 0)
		b.rotate()
		s.configure()
		s.unfreeze(freeze)
		s.configure(b)
		b.want("superseded 8", "canceled/binding_removed", "applied 9")
	})
}

// removeHalfDoneProducer has a renewal fail between the vault and the role, and then removes its binding.
func (s *scene) removeHalfDoneProducer() (*producer, *binding) {
	p, consumer := s.renewed("{every: 90d}", "retries: 0")
	p.ws.FailApplies(sim.ApplyFailure{Times: 1, Addresses: []string{p.address}})
	s.start()
	p.ask(false)
	s.pass(aWhile)
	s.configure(consumer)
	consumer.want("pending/awaiting_producer")
	return p, consumer
}

func TestHalfDoneRenewalWaitsForTheNextProducer(t *testing.T) {
	for name, pruned := range map[string]bool{"at once": false, "after the old one is pruned": true} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				s.top = []string{"retention: 1h"}
				p, consumer := s.removeHalfDoneProducer()
				if pruned {
					s.pass(day + aSweep)
					p.want()
				}
				p.workspaceAs = p.ws.ID()
				s.configure(p.binding, consumer)
				p.wantStatus("behind/changed_outside")
				consumer.want("pending/awaiting_producer")
				p.ask(false)
				s.pass(aWhile)
				p.wantRenewed(9, 3)
				consumer.wantOnce(4)
			})
		})
	}
}

func TestProducerThatReturnsFinishesItsRenewal(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.removeHalfDoneProducer()
		s.configure(p.binding, consumer)
		p.wantStatus("behind/run_errored")
		p.retry()
		p.wantRenewed(9, 3)
		consumer.wantOnce(4)
	})
}

func TestManualRotationFreesAConsumerOfAHalfDoneRenewalForGood(t *testing.T) {
	play(t, func(s *scene) {
		_, consumer := s.removeHalfDoneProducer()
		s.rotateAs(operatorToken, `{"secret": "kv-prod/db", "reason": "the password works"}`, http.StatusAccepted)
		s.pass(aWhile)
		s.reload()
		consumer.rotate()
		consumer.want("applied 4", "applied 5")
	})
}

func TestRemovedProducersRunFinishes(t *testing.T) {
	for _, workspace := range []string{"app-prod", "db-prod"} {
		t.Run("with a consumer in "+workspace, func(t *testing.T) {
			play(t, func(s *scene) {
				p := s.produce("db", "db-prod", day, "{}")
				consumer := s.bind("api", workspace, 3)
				consumer.name = "db"
				consumer.edit(func(r *sim.Resource) { r.Secret = p.secret() })
				p.ws.Configure(func(w *sim.Settings) { w.PlanDuration = 10 * time.Second })
				s.start()
				s.rotateAs(operatorToken, `{"secret": "kv-prod/db", "reason": "drill"}`, http.StatusAccepted)
				s.until("the run", func() bool { return len(p.ourRuns()) > 0 })
				s.configure(consumer)
				equal(s.t, "the vault and the role agree", p.agrees(), true)
				consumer.wantLanded(4)
			})
		})
	}
}

func TestRemovedProducerDoesNotWaitForEverForItsVault(t *testing.T) {
	play(t, func(s *scene) {
		p := s.produce("db", "db-prod", day, "{}")
		s.start()
		p.ask(false)
		s.until("the run", func() bool { return len(p.ourRuns()) > 0 })
		s.vaultDown()
		s.configure()
		s.pass(time.Hour + 2*aSweep)
		p.want("failed/binding_removed 8")
		listings := s.calls(sim.OpListVersions)
		s.pass(aSweep)
		equal(s.t, "listings", s.calls(sim.OpListVersions), listings)
	})
}

func TestMendedTypoIsBehindUntilAPersonRotates(t *testing.T) {
	for name, misspell := range map[string]func(*binding){
		"variable":  func(b *binding) { b.variableAs = "tpyo" },
		"workspace": func(b *binding) { b.workspaceAs = "tpyo" },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				misspell(b)
				s.start()
				b.rotate()
				b.variableAs, b.workspaceAs = "", ""
				s.configure(b)
				b.wantStatus("behind/never_delivered")
				s.wantNoWrites()
				b.ask(false)
				s.pass(aWhile)
				b.wantLanded(8)
			})
		})
	}
}

func TestRespellingAWorkspaceDuringARunCostsNoBump(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.ws.Configure(func(w *sim.Settings) { w.PlanDuration = time.Minute })
		s.start()
		s.deliver(b.change())
		s.until("the run", func() bool { return len(b.ourRuns()) > 0 })
		b.workspaceAs = b.ws.ID()
		s.configure(b)
		s.pass(aSweep)
		b.wantRuns(8, sim.RunApplied)
		b.wantStatus("adopted")
	})
}
