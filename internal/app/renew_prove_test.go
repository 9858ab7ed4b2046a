package app_test

import (
	"fmt"
	"net/http"
	"slices"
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

func TestSomebodysRunDoesNotFinishAHalfFailedRenewal(t *testing.T) {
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

func TestSomebodysWholeRunRenewsAndTheConsumerFollowsAtOnce(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed("{}", "retries: 0")
		p.ws.FailPlans(1)
		s.top = append(s.top, "sweep_interval: 1h")
		s.start()
		p.ask(false)
		s.pass(aWhile)
		p.ws.QueueRun(sim.RunSpec{AutoApply: true})
		s.until("the version", func() bool { return len(s.vault.Versions("db")) == 2 })
		s.deliver(p.newest().Event())
		s.pass(time.Minute)
		p.want("applied/other_run 8")
		p.wantRenewed(8, 2)
		consumer.wantOnce(4)
	})
}

func TestARenewalThatWouldReachOnlyOneSideIsTakenBack(t *testing.T) {
	for reason, unwire := range map[string]func(*producer){
		"secret_not_written":   func(p *producer) { p.editStored(func(r *sim.Resource) { r.Writes = "" }) },
		"resource_not_written": func(p *producer) { p.unwire() },
	} {
		t.Run(reason, func(t *testing.T) {
			play(t, func(s *scene) {
				p, consumer := s.renewed("{every: 90d}", "apply: always", "resources: [postgresql_role.db]")
				unwire(p)
				s.start()
				s.pass(2 * time.Hour)
				p.want("blocked/" + reason)
				p.wantRuns(7, sim.RunDiscarded)
				equal(s.t, "sends", p.ws.Sends(), nil)

				p.editStored(func(r *sim.Resource) { r.Writes = p.secret() })
				p.edit(func(r *sim.Resource) { r.Variable = p.variable })
				p.retry()
				p.wantRenewed(9, 2)
				consumer.wantOnce(4)
			})
		})
	}
}

func TestARenewalMovesOnlyItsOwnSecretsDates(t *testing.T) {
	for attribute, want := range map[string]string{"not_before_date": "applied 8", "content_type": "held/unrelated_changes 8"} {
		t.Run(attribute, func(t *testing.T) {
			play(t, func(s *scene) {
				p, _ := s.renewed("{}")
				p.editStored(func(r *sim.Resource) { r.Drift = attribute })
				other := s.sibling(3)
				s.start()
				other.rotate()
				other.want("held/unrelated_changes 4")
				contains(s.t, "the message", other.last().Message, attribute)
				p.ask(false)
				s.pass(aWhile)
				p.want(want)
			})
		})
	}
}

func TestATargetedRenewalTakesInAllThatItsCounterFeeds(t *testing.T) {
	play(t, func(s *scene) {
		p, _ := s.renewed("{}", "targeted: always", "resources: [postgresql_role.db]")
		p.drift(true)
		s.start()
		p.ask(false)
		s.pass(aWhile)
		p.wantRuns(8, sim.RunDiscarded, sim.RunApplied)
		equal(s.t, "targets", p.lastRun().Targets, []string{p.stored, p.address})
		p.wantRenewed(8, 2)
	})
}

func TestAnothersTargetedRunIsHeldIfItWouldCarryHalfARenewal(t *testing.T) {
	play(t, func(s *scene) {
		p, _ := s.renewed("{}", "retries: 0", "apply: always")
		other := s.sibling(3, "apply: always", "targeted: always", "resources: [postgresql_role.api]")
		other.edit(func(r *sim.Resource) { r.DependsOn = []string{p.address} })
		p.ws.FailPlans(1)
		s.start()
		p.ask(false)
		s.pass(aWhile)
		other.rotate()
		other.want("held/manual_apply 4")
		contains(s.t, "the message", other.last().Message, "only a part")
	})
}

func TestARenewalLandsOnlyOnceTheVaultListsItsVersion(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed("{}")
		p.editStored(func(r *sim.Resource) { r.Written.ListedAfter = 10 * time.Minute })
		s.start()
		p.ask(false)
		s.pass(time.Minute)
		p.want("running/awaiting_version 8")
		heal := s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: sim.Status(http.StatusServiceUnavailable)})
		s.pass(3 * time.Minute)
		p.want("running/vault_unavailable 8")
		heal()
		s.pass(aWhile)
		p.want("failed/no_new_version 8")
		consumer.want()
		s.pass(2 * aSweep)
		p.wantRenewed(8, 2)
		p.wantRuns(8, sim.RunApplied)
		consumer.wantOnce(4)
	})
}

func TestARenewalTellsItsVersionFromSomebodyElses(t *testing.T) {
	for name, tt := range map[string]struct {
		op      sim.Op
		after   time.Duration
		offset  time.Duration
		status  string
		lagging bool
	}{
		"written before the apply":         {op: sim.OpCreateRun, status: "current"},
		"before it, and ours is late":      {op: sim.OpCreateRun, status: "current", lagging: true},
		"written during the apply":         {op: sim.OpApplyRun, after: time.Second, status: "behind/changed_outside"},
		"written just after it":            {op: sim.OpApplyRun, after: 3500 * time.Millisecond, status: "behind/changed_outside"},
		"none, and the vault's clock lags": {offset: -3 * time.Minute, status: "current"},
		"none, and its clock is fast":      {offset: 3 * time.Minute, status: "current"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				p, consumer := s.renewed("{}")
				s.vault.Configure(func(v *sim.VaultSettings) { v.ClockOffset = tt.offset })
				if tt.lagging {
					p.editStored(func(r *sim.Resource) { r.Written.ListedAfter = 15 * time.Second })
				}
				s.start()
				if tt.op != "" {
					s.before(tt.op, func() { time.AfterFunc(tt.after, func() { p.change() }) })
				}
				p.ask(false)
				s.pass(aSweep)
				p.want("applied 8")
				p.wantStatus(tt.status)
				versions := s.vault.Versions("db")
				ours := versions[slices.IndexFunc(versions, func(v sim.Version) bool { return v.Value == p.ws.LastSend(p.address).Value })]
				equal(s.t, "version of the renewal", p.last().SecretVersion, ours.ID)
				equal(s.t, "the consumer's version", consumer.ws.LastSend(consumer.address).SecretVersion, p.newest().ID)
			})
		})
	}
}

func TestAConsumerInTheProducersWorkspaceFollowsInARunOfItsOwn(t *testing.T) {
	play(t, func(s *scene) {
		p := s.produce("db", "db-prod", 90*day-time.Minute, "{every: 90d}")
		consumer := &binding{scene: s, ws: p.ws, name: "db", workspace: "db-prod", variable: "app_version", address: "kubernetes_secret_v1.app"}
		consumer.setCounter(3)
		p.ws.AddResource(sim.Resource{Address: consumer.address, Variable: consumer.variable, Version: 3, Secret: p.secret()})
		s.bindings = append(s.bindings, consumer)
		s.start()
		s.pass(aSweep)
		p.want("applied 8", "applied 4")
		p.wantRuns(8, sim.RunApplied, sim.RunApplied)
		equal(s.t, "the consumer's password", p.ws.LastSend(consumer.address).Value, p.ws.LastSend(p.address).Value)
	})
}
