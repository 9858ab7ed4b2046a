package app_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// These scenes have rotations that could land, and must not stay behind.

// consumers binds one secret in each of some new workspaces.
func (s *scene) consumers(name string, n int) (all []*binding) {
	for i := range n {
		all = append(all, s.bind(name, fmt.Sprint(name, "-", i), 1))
	}
	return all
}

func TestRunsThatStandStillGiveUpTheirSlots(t *testing.T) {
	play(t, func(s *scene) {
		s.terraform = []string{"max_runs: 2", "poll_interval: 10s"}
		stuck, healthy, hook := s.consumers("stuck", 2), s.db(), s.listen("webhook")
		agents := func(down bool) {
			for _, b := range stuck {
				b.ws.Configure(func(c *sim.Settings) { c.AgentsDown = down })
			}
		}
		s.start()
		agents(true)
		stuck[0].rotate()
		healthy.rotate()
		healthy.want("pending/run_limit")

		s.pass(8 * time.Minute)
		healthy.wantOnce(8)
		hook.wantNotices()
		s.pass(4 * time.Minute)
		hook.wantNotices("rotation.stuck/planning", "rotation.stuck/planning")
		contains(s.t, "the notice", hook.notices()[0].Message, "not landed after 15m", "may be waiting for an agent")

		agents(false)
		s.pass(aWhile)
		stuck[0].wantOnce(2)
	})
}

func TestSlowWorkspacesDelayOnlyEachOther(t *testing.T) {
	play(t, func(s *scene) {
		slow, healthy := s.consumers("slow", 12), s.db()
		s.start()
		s.pass(aWhile)
		for _, b := range slow {
			s.world.Inject(sim.Fault{Subject: b.workspace, Hook: sim.Slow(20 * time.Second)})
		}
		s.deliver(healthy.change())
		began := time.Now()
		s.until("a rotation alone", func() bool { return healthy.ws.LastSend(healthy.address).Version == 8 })
		alone := time.Since(began)

		// The first comes while the slow ones have every slot, and the second while they have runs.
		s.deliver(slow[0].change())
		for i, wait := range []time.Duration{time.Second, aWhile} {
			s.pass(wait)
			s.deliver(healthy.change())
			s.pass(alone + 3*time.Second)
			equal(s.t, "the number sent", healthy.ws.LastSend(healthy.address).Version, int64(9+i))
		}
		equal(s.t, "slow workspaces that wait", len(s.rotations(api.ListRotationsParams{State: []api.State{api.StatePending}})), 2)
		s.pass(2 * aSweep)
		for _, b := range slow {
			b.wantOnce(2)
		}
	})
}

func TestSlowWorkspacesLetNoWrongCodePassUnread(t *testing.T) {
	play(t, func(s *scene) {
		slow, healthy := s.consumers("slow", 3), s.coded()
		s.pass(aWhile)
		for _, b := range slow {
			b.ws.Upload(wrongCode())
			s.world.Inject(sim.Fault{Subject: b.workspace, Hook: sim.Slow(20 * time.Second)})
		}
		s.deliver(slow[0].change())
		s.pass(63 * time.Second) // They have made three calls, and begin to download.
		healthy.ws.Upload(wrongCode())
		s.deliver(healthy.change())
		s.pass(10 * time.Second)
		healthy.want("blocked/wrong_secret")
	})
}

func TestASlowWorkspaceIsVerifiedBesideOthers(t *testing.T) {
	play(t, func(s *scene) {
		other, slow := s.bind("other", "other-prod", 1), s.coded()
		s.world.Inject(sim.Fault{Op: sim.OpDownloadConfiguration, Subject: slow.workspace, Hook: sim.Slow(15 * time.Second)})
		s.world.Inject(sim.Fault{Op: sim.OpListVariables, Subject: slow.workspace, Hook: sim.Slow(4 * time.Second)})
		slow.ws.Upload(wrongCode())
		other.ws.Upload(wrongCode())
		s.deliver(slow.change())
		s.pass(10 * time.Second)
		other.rotate()
		slow.want("blocked/wrong_secret")
	})
}

func TestOneSlowCallDoesNotPutAWorkspaceBehindTheSlowOnes(t *testing.T) {
	play(t, func(s *scene) {
		s.terraform = []string{"max_runs: 1"}
		slow, b := s.consumers("slow", 1)[0], s.db()
		s.start()
		s.world.Inject(sim.Fault{Subject: slow.workspace, Hook: sim.Slow(25 * time.Second)})
		s.deliver(slow.change())
		s.pass(10 * time.Second)
		s.world.Inject(sim.Fault{Subject: b.workspace, Times: 1, Hook: sim.Slow(4 * time.Second)})
		s.deliver(b.change())
		s.pass(20 * time.Second)
		b.wantOnce(8)
	})
}

func TestAnErroredRunSaysWhereAtOnce(t *testing.T) {
	for phase, fail := range map[string]func(*sim.Workspace){
		"plan": func(ws *sim.Workspace) { ws.FailPlans(1) },
		"apply": func(ws *sim.Workspace) {
			ws.Configure(func(c *sim.Settings) { c.ConsoleLogs = true })
			ws.FailApplies(sim.ApplyFailure{Times: 1})
		},
	} {
		t.Run(phase, func(t *testing.T) {
			play(t, func(s *scene) {
				b, hook := s.db("retry_delay: 1h"), s.listen("webhook")
				s.start()
				fail(b.ws)
				b.rotate()
				b.want("running/retrying 8")
				hook.wantNotices("rotation.errored/run_errored")
				place := fmt.Sprintf("during the %s: at %s in %s line %d.", phase, sim.ErrorAddress, sim.ErrorFile, sim.ErrorLine)
				contains(s.t, "the message", b.last().Message, place)
				contains(s.t, "the notice", hook.notices()[0].Message, place)
			})
		})
	}
}

func TestAConfigurationThatIsStillBeingProcessedIsWaitedFor(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Times: 2, Hook: sim.StillProcessing})
		b.rotate()
		b.wantOnce(8)

		s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Hook: sim.StillProcessing})
		b.rotate()
		b.want("applied 8", "running/terraform_unavailable 9")
		s.pass(10 * time.Minute)
		b.want("applied 8", "failed/run_refused 9")
		b.retry()
		b.want("applied 8", "running/terraform_unavailable 10")
	})
}

// loggingIn is db, in a workspace in which another resource's provider logs in with its secret.
func (s *scene) loggingIn(settings ...string) *binding {
	b := s.db(settings...)
	b.ws.EditResource(bystander, func(r *sim.Resource) { r.LogsInAs = b.address })
	return b
}

func TestATargetedRunFollowsAnErroredPlan(t *testing.T) {
	play(t, func(s *scene) {
		b := s.loggingIn("targeted: on_drift", "retry_delay: 1h")
		s.start()
		b.ask(false)
		s.pass(aWhile)

		// That plan has shown the address. The apply that fails must not lead back to a whole plan.
		b.ws.FailApplies(sim.ApplyFailure{Times: 1})
		b.rotate()
		b.post("retry", `{"targeted": true}`, http.StatusOK)
		s.pass(aWhile)
		b.wantRuns(11, sim.RunApplied, sim.RunErrored, sim.RunErrored, sim.RunApplied)
		b.wantLanded(11)
		equal(s.t, "targets", b.lastRun().Targets, []string{b.address})
	})
}

func TestATargetedRunLeavesNoNeighbourFalselyGreen(t *testing.T) {
	play(t, func(s *scene) {
		b := s.loggingIn("targeted: on_drift", "resources: [postgresql_role.db]")
		neighbour := b.onSameCounter(`resources: ["postgresql_role.*"]`)
		s.start()
		s.deliver(b.change(), neighbour.change())
		s.pass(aWhile)
		b.want("applied 9")
		neighbour.wantLanded(10)
	})
}

func TestOurLastPlanIsNoGuideOnceThereMayBeMoreResources(t *testing.T) {
	for name, happen := range map[string]func(*binding){
		"somebody's run": func(b *binding) { b.ws.QueueRun(sim.RunSpec{AutoApply: true}) },
		"new code":       func(b *binding) { b.ws.Upload(sim.Files{"main.tf": ""}) },
		"a reload":       func(b *binding) { b.settings = append(b.settings, `resources: ["postgresql_role.*"]`); b.reload() },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.loggingIn("targeted: on_drift", "retry_delay: 1h")
				s.start()
				b.ask(false)
				s.pass(aWhile)
				happen(b)
				s.pass(time.Minute)
				b.rotate()
				b.wantRuns(9, sim.RunApplied, sim.RunErrored)
				contains(s.t, "the message", b.last().Message, "list the rotated resources in the binding's resources")
			})
		})
	}
}

func TestRotationsWhoseTargetedPlanErrorsGoOneAtATime(t *testing.T) {
	play(t, func(s *scene) {
		s.defaults = []string{"targeted: on_drift", "retry_delay: 1s"}
		api, db := s.sibling(3, "resources: [postgresql_role.api]"), s.db("resources: [postgresql_role.db]")
		api.edit(func(r *sim.Resource) { r.LogsInAs = db.address })
		s.start()
		s.deliver(api.change(), db.change())
		s.pass(aWhile)
		db.wantStatus("current")
		api.wantStatus("current")
	})
}

func TestATargetedRetryIsNeverRunUntargeted(t *testing.T) {
	play(t, func(s *scene) {
		b := s.loggingIn("retries: 0")
		s.start()
		b.rotate()
		b.post("retry", `{"targeted": true}`, http.StatusConflict)

		b.settings = append(b.settings, "resources: ["+b.address+"]")
		s.reload()
		b.post("retry", `{"targeted": true}`, http.StatusOK)
		s.pass(aWhile)
		b.wantRuns(9, sim.RunErrored, sim.RunApplied)
		b.wantLanded(9)
	})
}

func TestACounterThatSomethingResetsIsContested(t *testing.T) {
	play(t, func(s *scene) {
		b, other := s.db(), s.sibling(3)
		s.start()
		var writes atomic.Int64
		heal := s.world.Inject(sim.Fault{Op: sim.OpUpdateVariable, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
			reply := act()
			if b.ws.Variable(b.variable).Value != "7" {
				writes.Add(1)
				b.setCounter(7)
			}
			return reply, nil
		}})
		s.deliver(other.change())
		b.rotate()
		other.rotate()
		s.pass(aSweep)
		b.want("blocked/counter_contested 8")
		other.want("applied 4", "applied 5")
		equal(s.t, "writes", writes.Load(), 3)

		heal()
		b.retry()
		b.wantLanded(8)
	})
}

func TestAPlanIsJudgedWhenItComes(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		heal := s.world.Inject(sim.Fault{Op: sim.OpReadBlob, Hook: sim.Status(http.StatusBadGateway)})
		b.rotate()
		s.pass(2 * aSweep)
		b.want("held/plan_unreadable 8")
		heal()
		s.pass(aSweep)
		b.wantOnce(8)

		// It also proves a run that a person has confirmed without it.
		b.ws.Configure(func(c *sim.Settings) { c.RedactedPlan = sim.NeverServed })
		b.rotate()
		contains(s.t, "the message", b.last().Message, "terraform.full_plans")
		b.ws.Configure(func(c *sim.Settings) { c.RedactedPlan = sim.Redirected })
		check(s.t, b.ws.Confirm(b.lastRun().ID))
		s.pass(aWhile)
		b.want("applied 8", "applied 9")
	})
}

func TestARunThatIsCanceledAfterItsApplyHasLanded(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.ws.Configure(func(c *sim.Settings) { c.PostApplyTask = time.Hour })
		s.start()
		b.rotate()
		check(s.t, b.ws.Cancel(b.lastRun().ID))
		s.pass(aWhile)
		b.want("applied 8")

		// So has anybody's.
		heal := s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Hook: sim.Status(http.StatusUnprocessableEntity)})
		b.rotate()
		heal()
		theirs := b.ws.QueueRun(sim.RunSpec{AutoApply: true})
		s.pass(time.Minute)
		check(s.t, b.ws.Cancel(theirs))
		s.pass(aSweep)
		b.want("applied 8", "applied/other_run 9")
		b.wantLanded(9)
	})
}

func TestThePlainTwinLandsAndAnOwnKeyHolds(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.edit(func(r *sim.Resource) { r.Unknown, r.UnknownOptional = "password", true })
		s.start()
		b.rotate()
		b.wantOnce(8)

		b.ws.Configure(func(c *sim.Settings) { c.HYOK = true })
		b.edit(func(r *sim.Resource) { r.Drift = sim.SensitiveAttribute })
		b.rotate()
		b.want("applied 8", "held/unrelated_changes 9")
		contains(s.t, "the message", b.last().Message, sim.SensitiveAttribute, "uses its own encryption key")
	})
}

func TestTargetingIsNotAdvisedOnceItHasFailed(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.edit(func(r *sim.Resource) { r.DependsOn = []string{bystander} })
		b.drift(true)
		s.start()
		b.rotate()
		contains(s.t, "the first message", b.last().Message, "on_drift")
		b.post("retry", `{"targeted": true}`, http.StatusOK)
		s.pass(aWhile)

		b.ask(false)
		s.pass(aWhile)
		equal(s.t, "targets", b.lastRun().Targets, nil)
		contains(s.t, "the later message", b.last().Message, "depends on "+bystander)
		equal(s.t, "whether it advises targeting", strings.Contains(b.last().Message, "on_drift"), false)
	})
}
