package app_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/sim"
)

const overrideDB = `{"secret": "kv-prod/db", "reason": "leak", "override_freeze": true}`

func TestAFreezeSurvivesAKillWritesNothingAndEndsInOneRunForEachWorkspace(t *testing.T) {
	play(t, func(s *scene) {
		db, byID, replica, elsewhere := s.db(), s.sibling(3), s.bind("db", "db-replica", 1), s.bind("mail", "app-prod", 1)
		byID.workspaceAs = byID.ws.ID()
		s.start()
		f := s.freeze("DB-*", 0)
		equal(s.t, "workspaces covered", f.WorkspaceCount, 2)
		s.deliver(db.change(), byID.change(), elsewhere.change())
		s.pass(aWhile)
		elsewhere.wantOnce(2)

		s.kill()
		s.start()
		db.rotate()
		db.ask(false)
		s.pass(time.Hour)
		equal(s.t, "freezes", s.freezes(), []api.Freeze{f})
		for _, b := range []*binding{db, byID, replica} {
			b.want("pending/frozen")
			b.wantStatus("behind/frozen")
			equal(s.t, "freeze of "+b.name, b.last().FreezeID, f.ID)
		}
		equal(s.t, "writes", s.calls(sim.OpUpdateVariable, sim.OpCreateRun), 2)

		s.unfreeze(f)
		s.pass(aWhile)
		db.wantOnce(8)
		byID.wantOnce(4)
		replica.wantOnce(2)
		equal(s.t, "freeze of a landed rotation", db.last().FreezeID, "")
		equal(s.t, "freezes", s.freezes(), nil)
		var trail []string
		for _, e := range s.audit("freeze.started", "freeze.ended") {
			trail = append(trail, fmt.Sprint(e.Action, " ", e.Actor, " ", e.Workspace, " ", e.FreezeID == f.ID, " ", e.Message, "/", e.ManualReason))
		}
		equal(s.t, "audit trail", trail, []string{"freeze.started oncall DB-* true Frozen until somebody ends the freeze./year end", "freeze.ended oncall DB-* true /"})
	})
}

func TestTheAuditTrailHasAFreezesEnd(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.start()
		s.freeze("*", 0)
		f := s.freeze("*", time.Hour)
		started := s.audit("freeze.started")
		equal(s.t, "ends", []time.Time{started[0].Until, started[1].Until}, []time.Time{{}, *f.Until})
		contains(s.t, "the log", s.logged("freeze.started"), `"manual_reason":"year end"`, `"until":"`)
	})
}

func TestAFreezeSaysAtOnceWhoDisagreesAndUntilWhen(t *testing.T) {
	play(t, func(s *scene) {
		b, hook := s.db("debounce: 10m"), s.listen("webhook")
		s.start()
		first := s.freeze("*", time.Hour)
		s.deliver(b.change())
		s.pass(time.Second)
		until := func(f api.Freeze) string { return "until " + f.Until.UTC().Format(time.RFC3339) }
		contains(s.t, "the status", b.shown().Message, "still has the old one", until(first), `oncall: "year end"`)
		s.pass(5 * time.Second)
		hook.wantNotices("rotation.frozen/frozen")
		contains(s.t, "the notice", hook.notices()[0].Message, "still has the old one", until(first))

		// Only a freeze that moves the end is news.
		s.freeze("db-prod", time.Minute)
		longer := s.freeze(b.ws.ID(), 2*time.Hour)
		s.pass(2*time.Hour - time.Second)
		hook.wantNotices("rotation.frozen/frozen", "rotation.frozen/frozen")
		contains(s.t, "the notice", hook.notices()[1].Message, until(longer))
		s.wantNoWrites()

		s.pass(2 * time.Second)
		equal(s.t, "runs a second after the end", len(b.ourRuns()), 1)
		s.pass(aWhile)
		b.wantOnce(8)
		hook.wantNotices("rotation.frozen/frozen", "rotation.frozen/frozen", "rotation.recovered")
		equal(s.t, "freezes", s.freezes(), nil)
		equal(s.t, "ending one that is over", s.send(http.MethodDelete, "/v1/freezes/"+first.ID, "", bearer(operatorToken)).status, http.StatusNotFound)
	})
}

func TestAFreezeDiscardsAnUnconfirmedRun(t *testing.T) {
	for name, tt := range map[string]struct {
		status sim.RunStatus
		setUp  func(*binding)
	}{
		"planning": {sim.RunPlanning, func(*binding) {}},
		"queued":   {sim.RunPending, func(b *binding) { check(b.t, b.ws.Lock()) }},
		"held":     {sim.RunPlanned, func(b *binding) { b.drift(true) }},
		"approved, but not confirmed": {sim.RunPlanned, func(b *binding) {
			b.world.Inject(sim.Fault{Op: sim.OpApplyRun, Hook: sim.Status(http.StatusBadGateway), Times: 3})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				s.start()
				tt.setUp(b)
				s.deliver(b.change())
				s.until("the run", func() bool { return len(b.ourRuns()) > 0 && b.lastRun().Status == tt.status })
				if tt.status != sim.RunPlanning {
					s.pass(4 * time.Second)
				}
				f := s.freeze("*", 0)
				s.pass(15 * time.Second)
				b.wantRuns(8, sim.RunDiscarded)
				s.pass(2 * time.Hour)
				b.want("pending/frozen 8")
				contains(s.t, "the message", b.last().Message, "already raised")
				b.post("cancel", "", http.StatusConflict)

				b.ws.Unlock()
				b.drift(false)
				s.unfreeze(f)
				s.pass(aWhile)
				b.want("applied 8")
				b.wantRuns(8, sim.RunDiscarded, sim.RunApplied)
				equal(s.t, "variable writes", s.calls(sim.OpUpdateVariable), 1)
			})
		})
	}
}

func TestAFreezeShowsWhileTheRunStillPlansAndMayEndBeforeIt(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.ws.Configure(func(w *sim.Settings) { w.PlanDuration = time.Minute })
		s.start()
		s.deliver(b.change())
		s.pass(10 * time.Second)
		s.freeze("*", 10*time.Second)
		s.pass(time.Second)
		b.want("pending/frozen 8")
		s.pass(10 * time.Second)
		b.want("running/planning 8")
		s.pass(aWhile)
		b.wantOnce(8)
	})
}

func TestAFreezeBetweenTheBumpAndTheRunCreatesNoRun(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.before(sim.OpUpdateVariable, func() { s.freeze("*", time.Hour) })
		b.rotate()
		b.want("pending/frozen 8")
		b.wantRuns(8)
		s.pass(time.Hour)
		b.wantOnce(8)
	})
}

func TestAFreezeLetsAnApplyEndAndHoldsItsRetry(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.ws.FailApplies(sim.ApplyFailure{Times: 1, SaveVersion: true})
		s.start()
		s.deliver(b.change())
		s.until("the apply", func() bool { return len(b.ourRuns()) > 0 && b.lastRun().Status == sim.RunApplying })
		s.freeze("*", time.Hour)
		s.pass(59 * time.Minute)
		b.want("pending/frozen 8")
		b.wantRuns(8, sim.RunErrored)
		s.pass(aSweep)
		b.want("applied 9")
		b.wantLanded(9)
	})
}

func TestOnlyAnAdminOverridesAFreeze(t *testing.T) {
	play(t, func(s *scene) {
		b, other := s.db(), s.sibling(3)
		b.ws.FailApplies(sim.ApplyFailure{Times: 1})
		s.start()
		f := s.freeze("*", 0)
		other.rotate()
		s.rotateAs(operatorToken, overrideDB, http.StatusForbidden)
		equal(s.t, "an admin's rotation without the word", brief(s.rotateAs(adminToken, `{"secret": "kv-prod/db", "reason": "drill"}`, http.StatusAccepted)[0]), "pending/frozen")
		s.pass(aWhile)
		s.wantNoWrites()
		equal(s.t, "overrides", s.audit("freeze.overridden"), nil)

		s.rotateAs(adminToken, overrideDB, http.StatusAccepted)
		s.pass(aWhile)
		b.want("applied 9")
		other.want("pending/frozen")
		other.wantRuns(3, sim.RunErrored, sim.RunApplied)
		e := s.audit("freeze.overridden")[0]
		equal(s.t, "the entry", []string{e.Actor, e.ManualReason, e.FreezeID, e.RotationID}, []string{"lead", "leak", f.ID, b.last().ID})

		b.rotate()
		b.want("applied 9", "pending/frozen")
	})
}

func TestAnOverrideReachesNeitherALaterFreezeNorAnOperatorsRetry(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("retries: 0")
		s.start()
		s.freeze("*", 0)
		s.rotateAs(adminToken, overrideDB, http.StatusAccepted)
		s.until("the plan", func() bool { return len(b.ourRuns()) > 0 })
		later := s.freeze("db-prod", 0)
		s.pass(aWhile)
		b.want("pending/frozen 8")

		b.ws.FailPlans(1)
		s.unfreeze(later)
		s.pass(aWhile)
		b.want("failed/run_errored 8")
		b.retry()
		b.want("pending/frozen 8")
		b.wantRuns(8, sim.RunDiscarded, sim.RunErrored)
	})
}

func TestATargetedRetryDoesNotInheritAnOverride(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.drift(true)
		s.start()
		s.freeze("*", 0)
		s.rotateAs(adminToken, overrideDB, http.StatusAccepted)
		s.pass(aWhile)
		b.post("retry", `{"targeted": true}`, http.StatusConflict)
		s.pass(aWhile)
		b.want("held/unrelated_changes 8")
	})
}

func TestAnOverrideOfNoFreezeIsNotAuditedAsOne(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.freeze("elsewhere", 0)
		s.rotateAs(adminToken, overrideDB, http.StatusAccepted)
		s.pass(aWhile)
		b.want("applied 8")
		equal(s.t, "overrides", len(s.audit("freeze.overridden")), 0)
	})
}

func TestAnOverrideAndAnEarlierFrozenBump(t *testing.T) {
	stopped := func(s *scene, b *binding) api.Freeze {
		s.start()
		s.deliver(b.change())
		s.until("the plan", func() bool { return len(b.ourRuns()) > 0 })
		f := s.freeze("*", 0)
		s.pass(aWhile)
		return f
	}
	t.Run("of its own binding goes with it", func(t *testing.T) {
		play(t, func(s *scene) {
			b, hook := s.db(), s.listen("webhook")
			stopped(s, b)
			s.rotateAs(adminToken, overrideDB, http.StatusAccepted)
			s.pass(aWhile)
			b.want("applied 9", "applied 9")
			hook.wantNotices("rotation.frozen/frozen", "rotation.recovered")
		})
	})
	t.Run("of another holds the run for as long as the freeze", func(t *testing.T) {
		play(t, func(s *scene) {
			b, other := s.db("apply: always"), s.sibling(3, "apply: always")
			f := stopped(s, other)
			s.rotateAs(adminToken, overrideDB, http.StatusAccepted)
			s.pass(aWhile)
			b.want("held/manual_apply 8")
			other.want("pending/frozen 4")
			s.unfreeze(f)
			s.pass(aWhile)
			b.want("applied 8")
			other.want("applied 4")
		})
	})
	t.Run("that is spent gets no new target before its release", func(t *testing.T) {
		play(t, func(s *scene) {
			b, other := s.db(), s.sibling(3)
			f := stopped(s, other)
			b.ws.FailApplies(sim.ApplyFailure{Times: 1, SaveVersion: true})
			b.ws.QueueRun(sim.RunSpec{AutoApply: true})
			s.pass(aSweep)
			s.rotateAs(adminToken, overrideDB, http.StatusAccepted)
			s.pass(aWhile)
			b.want("applied 8")
			other.want("pending/frozen 4")
			s.unfreeze(f)
			s.pass(aWhile)
			other.want("applied 5")
			other.wantLanded(5)
		})
	})
}

func TestBadFreezesAreRefused(t *testing.T) {
	play(t, func(s *scene) {
		s.db()
		s.start()
		for body, want := range map[string]string{
			`{}`:                                               "Give a reason",
			`{"reason": " "}`:                                  "Give a reason",
			`{"reason": "r", "workspace": ""}`:                 "present but empty",
			`{"reason": "r", "until": null}`:                   "present but empty",
			`{"reason": "r", "until": ""}`:                     "RFC 3339",
			`{"reason": "r", "until": "tomorrow"}`:             "RFC 3339",
			`{"reason": "r", "until": 1900000000}`:             "RFC 3339",
			`{"reason": "r", "until": "2001-01-02T06:00:00"}`:  "with an offset",
			`{"reason": "r", "until": "1999-01-01T00:00:00Z"}`: "must be in the future",
			`{"reason": "r", "until": "0001-01-01T00:00:00Z"}`: "must be in the future",
			`{"reason": "r", "until": "2200-01-01T00:00:00Z"}`: "ten years",
			`{"reason": "r", "workspace": "db-[a-z]?"}`:        "only wildcard",
			`{"reason": "r", "workspace": "other/*"}`:          "not in the organization",
			`{"reason": "r", "secret": "kv-prod/db"}`:          "no other fields",
		} {
			res := s.send(http.MethodPost, "/v1/freezes", body, bearer(operatorToken))
			equal(s.t, body, res.status, http.StatusBadRequest)
			contains(s.t, body, res.problem.Detail, want)
		}
		equal(s.t, "a filter", s.send(http.MethodGet, "/v1/freezes?workspace=x", "", bearer(viewerToken)).status, http.StatusBadRequest)
		equal(s.t, "a viewer's freeze", s.send(http.MethodPost, "/v1/freezes", `{"reason": "r"}`, bearer(viewerToken)).status, http.StatusForbidden)
		equal(s.t, "freezes", s.freezes(), nil)

		equal(s.t, "without a workspace", s.send(http.MethodPost, "/v1/freezes", `{"reason": "r"}`, bearer(operatorToken)).status, http.StatusCreated)
		all := s.freezes()[0]
		equal(s.t, "the default", all.Workspace, "*")
		equal(s.t, "a viewer's end", s.send(http.MethodDelete, "/v1/freezes/"+all.ID, "", bearer(viewerToken)).status, http.StatusForbidden)
		equal(s.t, "a typo covers", s.freeze(" "+sim.Organization+"/bd-* ", 0).WorkspaceCount, 0)
		for range record.MaxFreezes - 2 {
			s.freeze("x", 0)
		}
		equal(s.t, "one too many", s.send(http.MethodPost, "/v1/freezes", `{"reason": "r"}`, bearer(operatorToken)).status, http.StatusConflict)
	})
}
