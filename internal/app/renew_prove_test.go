package app_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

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

func TestAVersionAfterTheRenewalHasLandedIsSomebodyElses(t *testing.T) {
	play(t, func(s *scene) {
		p, _ := s.renewed("{}")
		// Theirs is dated closer to the apply than ours.
		s.vault.Configure(func(v *sim.VaultSettings) { v.ClockOffset = -40 * time.Second })
		s.start()
		p.ask(false)
		s.pass(50 * time.Second)
		p.wantRenewed(8, 2)
		p.rotate()
		s.pass(aSweep)
		p.wantStatus("behind/changed_outside")
	})
}

func TestARenewalWithoutAVersionDoesNotTakeItsSuccessors(t *testing.T) {
	for _, planning := range []time.Duration{20 * time.Second, 10 * time.Minute} {
		t.Run(planning.String(), func(t *testing.T) {
			play(t, func(s *scene) {
				p, consumer := s.renewed("{}")
				p.editStored(func(r *sim.Resource) { r.Written.ListedAfter = 1000 * time.Hour })
				s.start()
				p.ask(false)
				s.pass(time.Minute)
				p.want("running/awaiting_version 8")
				p.editStored(func(r *sim.Resource) { r.Written.ListedAfter = 0 })
				p.ws.Configure(func(w *sim.Settings) { w.PlanDuration = planning })
				p.ask(false)
				s.pass(time.Hour)
				p.want("superseded 8", "applied 9")
				consumer.want("applied 4")
			})
		})
	}
}

func TestARenewalDoesNotTakeItsPredecessorsVersion(t *testing.T) {
	for want, lag := range map[string]time.Duration{"applied 9": 90 * time.Second, "failed/no_new_version 9": 100 * day} {
		t.Run(want, func(t *testing.T) {
			play(t, func(s *scene) {
				p, _ := s.renewed("{}")
				p.editStored(func(r *sim.Resource) { r.Written.ListedAfter = 90 * time.Second })
				s.start()
				p.ask(false)
				s.pass(45 * time.Second)
				p.editStored(func(r *sim.Resource) { r.Written.ListedAfter = lag })
				p.ask(false)
				s.pass(aSweep)
				p.want("superseded 8", want)
				if lag < aSweep {
					p.wantRenewed(9, 3)
				}
			})
		})
	}
}

func TestARenewalThatAwaitsItsVersionGoesOnWithoutRenew(t *testing.T) {
	play(t, func(s *scene) {
		p, _ := s.renewed("{}")
		s.start()
		heal := s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: sim.Status(http.StatusServiceUnavailable)})
		p.ask(false)
		s.pass(aWhile)
		p.want("running/vault_unavailable 8")
		p.settings = nil
		p.editStored(func(r *sim.Resource) { r.Variable = "" })
		p.edit(func(r *sim.Resource) { r.Secret = p.secret() })
		s.reload()
		heal()
		s.pass(2 * aSweep)
		p.wantStatus("current")
		equal(s.t, "the vault and the role agree", p.agrees(), true)
	})
}
