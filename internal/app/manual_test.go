package app_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

func TestManualRotationSkipsTheDebounce(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("debounce: 1h")
		s.start()
		asked := b.ask(false)
		equal(s.t, "the answer", brief(asked), "pending/checking")
		s.pass(20 * time.Second)
		b.wantOnce(8)

		res, err := s.api().GetRotationWithResponse(s.t.Context(), asked.ID)
		check(s.t, err)
		var history []string
		for _, e := range res.JSON200.History {
			history = append(history, e.Actor+" "+e.Action+" "+string(e.State)+"/"+e.Reason)
		}
		equal(s.t, "history", history, []string{
			"oncall rotation.opened pending/checking",
			"oncall rotation.requested pending/checking",
			"wobump counter.bumped pending/checking",
			"wobump rotation.transitioned running/queued",
			"wobump run.created running/queued",
			"wobump rotation.transitioned running/planning",
			"wobump run.confirmed running/planning",
			"wobump rotation.transitioned running/applying",
			"wobump rotation.transitioned applied/",
		})
		equal(s.t, "the reason given", res.JSON200.History[1].ManualReason, "drill")
		contains(s.t, "the log", s.logged("rotation.requested"), `"manual_reason":"drill"`)
		equal(s.t, "trigger and actor", res.JSON200.Trigger+" "+res.JSON200.Actor, "manual oncall")
	})
}

func TestManualRotationSharesItsBumpWithAChange(t *testing.T) {
	for name, heard := range map[string]bool{"already heard of": true, "whose event comes later": false} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				s.start()
				event := b.change()
				if heard {
					s.deliver(event)
					s.pass(time.Second)
				}
				b.ask(false)
				s.pass(time.Second)
				s.deliver(event)
				s.pass(aSweep)
				b.wantOnce(8)
				equal(s.t, "version", b.last().SecretVersion, event.Version)
			})
		})
	}
}

func TestManualRotationOfAWorkspaceIsOneRun(t *testing.T) {
	play(t, func(s *scene) {
		b, sibling, elsewhere := s.db(), s.sibling(3), s.bind("db", "app-prod", 1)
		s.start()
		hook, release := sim.Hang()
		s.world.Inject(sim.Fault{Op: sim.OpListVersions, Subject: sibling.secret(), Hook: hook})
		res := s.send(http.MethodPost, "/v1/rotations", `{"workspace": "`+b.ws.ID()+`", "reason": "leak"}`, bearer(operatorToken))
		equal(s.t, "status", res.status, http.StatusAccepted)
		s.pass(2 * time.Second)
		release()
		s.pass(aWhile)
		b.wantOnce(8)
		sibling.wantOnce(4)
		elsewhere.want()
	})
}

func TestManualRotationGoesAheadWithoutTheVault(t *testing.T) {
	for name, status := range map[string]int{"503": 503, "403": 403, "no answer": 0} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				s.start()
				hook, _ := sim.Hang()
				if status != 0 {
					hook = sim.Status(status)
				}
				s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: hook})
				b.ask(false)
				s.pass(20 * time.Second)
				b.want("applied 8")
			})
		})
	}
}

func TestManualRotationReplacesAHeldRunIfItCanStart(t *testing.T) {
	play(t, func(s *scene) {
		held, urgent := s.db(), s.sibling(3)
		held.drift(true)
		s.start()
		held.rotate()
		s.pass(30 * time.Minute)
		held.drift(false)

		urgent.ws.DeleteVariable(urgent.variable)
		urgent.ask(false)
		s.pass(aWhile)
		urgent.want("blocked/variable_missing")
		held.want("held/unrelated_changes 8")

		urgent.setCounter(3)
		urgent.ask(false)
		s.pass(4 * time.Second)
		held.want("failed/run_replaced 8")
		s.pass(20 * time.Second)
		urgent.want("applied 4")
		held.want("applied 8")
		held.wantRuns(8, sim.RunDiscarded, sim.RunApplied)
	})
}

func TestTargetedOnRequest(t *testing.T) {
	play(t, func(s *scene) {
		b, sibling := s.db(), s.sibling(3)
		b.drift(true)
		s.start()
		b.ask(true)
		s.pass(aWhile)
		b.wantLanded(8)

		// It holds once, and one targeted retry covers every rotation of a shared run.
		s.deliver(b.change())
		sibling.rotate()
		b.post("retry", "", http.StatusConflict)
		b.post("retry", `{"targeted": true}`, http.StatusOK)
		s.pass(20 * time.Second)
		b.wantLanded(9)
		sibling.wantLanded(4)
		equal(s.t, "the drift", b.ws.Resource(bystander).Drift, "connection_limit")
	})
}

func TestTargetedRetryThatCannotHelpIsRefused(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.edit(func(r *sim.Resource) { r.Drift = "zone" })
		s.start()
		b.rotate()
		contains(s.t, "the refusal", b.post("retry", `{"targeted": true}`, http.StatusConflict).problem.Detail, "Targeting cannot help")
	})
}

func TestIdempotencyKey(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.sibling(3)
		s.start()
		ask := func(secret string, want int) *api.RotationList {
			res, err := s.api().CreateRotationsWithResponse(s.t.Context(), &api.CreateRotationsParams{IdempotencyKey: new("k1")}, api.RotateRequest{Secret: &secret, Reason: "drill"})
			check(s.t, err)
			equal(s.t, "status", res.StatusCode(), want)
			return res.JSON202
		}
		first := ask("kv-prod/db", http.StatusAccepted).Rotations[0]
		s.pass(aWhile)
		s.kill()
		s.start()
		again := ask("https://KV-PROD.vault.azure.net/secrets/DB", http.StatusAccepted).Rotations[0]
		equal(s.t, "the repeat", again.ID+" "+brief(again), first.ID+" applied 8")
		ask("kv-prod/api", http.StatusUnprocessableEntity)
		s.pass(aWhile)
		b.wantOnce(8)
	})
}

func TestCancel(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("debounce: 10m")
		s.start()
		b.rotate()
		b.post("retry", "", http.StatusConflict)
		b.post("cancel", `{"reason": "wrong secret"}`, http.StatusOK)
		b.post("cancel", "", http.StatusConflict)
		s.pass(time.Hour)
		b.want("canceled")
		b.wantStatus("behind/canceled")
		s.wantNoWrites()
		entry := s.audit("rotation.canceled")[0]
		equal(s.t, "who and why", entry.Actor+": "+entry.ManualReason, "oncall: wrong secret")
		contains(s.t, "wobump's words", entry.Message, "Canceled by oncall.")

		b.ask(false)
		s.pass(time.Second)
		contains(s.t, "the refusal", b.post("cancel", "", http.StatusConflict).problem.Detail, "has been raised")
		s.pass(aWhile)
		b.wantLanded(8)
		b.post("retry", "", http.StatusConflict)
	})
}

func TestRetryChecksABlockedRotationAtOnce(t *testing.T) {
	play(t, func(s *scene) {
		s.top = []string{"sweep_interval: 24h"}
		b := s.db()
		mend := faults["variable_sensitive"](b)
		s.start()
		b.rotate()
		b.retry()
		b.want("blocked/variable_sensitive")
		mend()
		b.retry()
		b.wantOnce(8)
	})
}
