package app_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

const (
	restart   = "terraform_data.restart[0]"
	secretRes = "azurerm_key_vault_secret.copy"
)

func drifted(b *binding) { b.drift(true) }
func withRestart(b *binding) {
	b.also(sim.Resource{Address: restart, Attribute: "triggers_replace", Replace: true})
}

func workspace(change func(*sim.Settings)) func(*binding) {
	return func(b *binding) { b.ws.Configure(change) }
}

func resource(change func(*sim.Resource)) func(*binding) { return func(b *binding) { b.edit(change) } }

func writesSecret(name string) func(*binding) {
	return func(b *binding) { b.also(sim.Resource{Address: secretRes, Writes: "kv-prod/" + name}) }
}

// servePlan has every plan's link lead to this text.
func servePlan(text string) func(*binding) {
	return func(b *binding) {
		b.world.Inject(sim.Fault{Op: sim.OpReadBlob, Hook: func(context.Context, func() sim.Reply) (sim.Reply, error) {
			return sim.Reply{Status: http.StatusOK, Body: []byte(text)}, nil
		}})
	}
}

func TestGuardApplies(t *testing.T) {
	tests := map[string]struct {
		arrange  func(*binding)
		settings []string
	}{
		"a computed value turned unknown": {resource(func(r *sim.Resource) { r.Unknown = "etag" }), nil},
		"digests of nulls":                {workspace(func(c *sim.Settings) { c.DigestNulls = true }), nil},
		"an inline plan":                  {workspace(func(c *sim.Settings) { c.RedactedPlan = sim.Inline }), nil},
		"after estimate and policy":       {workspace(func(c *sim.Settings) { c.CostEstimation, c.Policy = true, sim.PolicyPasses }), nil},
		"an allowed replacement":          {withRestart, []string{"allow_replace: [terraform_data.restart]"}},
		"a plan that is served late": {func(b *binding) {
			b.world.Inject(sim.Fault{Op: sim.OpReadRedactedPlan, Times: 5, Hook: sim.Status(http.StatusNotFound)})
		}, nil},
		"a full plan": {func(b *binding) {
			b.terraform = []string{"full_plans: true"}
			b.ws.Configure(func(c *sim.Settings) { c.RedactedPlan, c.Admin = sim.NeverServed, true })
			b.edit(func(r *sim.Resource) { r.Sensitive, r.Unknown = true, "etag" })
		}, nil},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db(tt.settings...)
				tt.arrange(b)
				s.start()
				b.rotate()
				b.wantOnce(8)
			})
		})
	}
}

func TestGuardHolds(t *testing.T) {
	tests := map[string]struct {
		arrange  func(*binding)
		settings []string
		reason   string
		says     []string
		// confirmed is what follows when a person confirms the run.
		confirmed string
	}{
		"drift elsewhere":  {drifted, nil, "unrelated_changes", []string{bystander + " (connection_limit)", "targeted: on_drift"}, "applied"},
		"manual":           {func(*binding) {}, []string{"apply: manual"}, "manual_apply", nil, "applied"},
		"a digest":         {resource(func(r *sim.Resource) { r.Sensitive = true }), nil, "plan_unreadable", []string{"sensitive"}, "failed/unverified"},
		"no plan":          {workspace(func(c *sim.Settings) { c.RedactedPlan = sim.NeverServed }), nil, "plan_unreadable", []string{"not available"}, "failed/unverified"},
		"a plan too short": {servePlan(`{"plan_format_version":"1.2"}`), nil, "plan_unreadable", []string{"counts"}, "failed/unverified"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db(tt.settings...)
				tt.arrange(b)
				s.start()
				b.rotate()
				b.want("held/" + tt.reason + " 8")
				b.wantStatus("behind/" + tt.reason)
				contains(s.t, "the message", b.last().Message, tt.says...)
				b.wantRuns(8, sim.RunPlanned)

				check(s.t, b.ws.Confirm(b.lastRun().ID))
				s.pass(aWhile)
				b.want(tt.confirmed + " 8")
				b.wantRuns(8, sim.RunApplied)
			})
		})
	}
}

func TestUnreadablePlanUnderAlwaysIsAppliedAndNotGreen(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("apply: always")
		b.edit(func(r *sim.Resource) { r.Sensitive = true })
		s.start()
		b.rotate()
		b.want("failed/unverified 8")
		b.wantRuns(8, sim.RunApplied)
	})
}

func TestPolicyIsLeftToAPerson(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.ws.Configure(func(c *sim.Settings) { c.Policy = sim.PolicySoftFails })
		s.start()
		b.rotate()
		b.want("held/policy 8")
		check(s.t, b.ws.OverridePolicy(b.lastRun().ID))
		s.pass(aWhile)
		b.wantOnce(8)
	})
}

func TestHoldTimeout(t *testing.T) {
	play(t, func(s *scene) {
		guarded, manual := s.db(), s.bind("db", "app-prod", 1, "apply: manual")
		guarded.drift(true)
		s.start()
		guarded.rotate()
		s.pass(57 * time.Minute)
		guarded.want("held/unrelated_changes 8")
		s.pass(aWhile)
		guarded.want("failed/hold_expired 8")
		guarded.wantRuns(8, sim.RunDiscarded)
		s.pass(time.Hour)
		manual.want("held/manual_apply 2")
	})
}

func TestHarmfulBumpIsTakenBack(t *testing.T) {
	for reason, tt := range map[string]struct{ secret, apply string }{
		"writes_own_secret":   {"db", "guarded"},
		"writes_other_secret": {"session", "always"},
	} {
		t.Run(reason, func(t *testing.T) {
			play(t, func(s *scene) {
				s.top = []string{"check_interval: 1m"}
				b := s.db("apply: " + tt.apply)
				writesSecret(tt.secret)(b)
				s.start()
				b.rotate()
				b.rotate() // Neither another change nor a sweep releases it.
				s.pass(aSweep)
				b.want("blocked/" + reason)
				contains(s.t, "the message", b.last().Message, secretRes)
				b.wantRuns(7, sim.RunDiscarded)
				equal(s.t, "lowerings", s.audit("binding.counter_lowered"), nil)

				b.ws.QueueRun(sim.RunSpec{AutoApply: true})
				s.pass(aWhile)
				equal(s.t, "what somebody's next run sent", b.ws.Sends(), nil)

				b.ws.EditResource(secretRes, func(r *sim.Resource) { r.Variable = "" })
				b.settings = nil
				s.reload()
				b.retry()
				b.want("applied 9")
				b.wantLanded(9)
			})
		})
	}
}

func TestOthersGoOnWhenABumpIsTakenBack(t *testing.T) {
	play(t, func(s *scene) {
		harmful, sound := s.db(), s.sibling(3)
		writesSecret("db")(harmful)
		s.start()
		s.deliver(harmful.change())
		sound.rotate()
		harmful.want("blocked/writes_own_secret")
		harmful.wantRuns(7, sim.RunDiscarded, sim.RunApplied)
		sound.wantLanded(4)
	})
}

func TestTakingBackGoesToBeforeTheFirstUndeliveredBump(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		writesSecret("db")(b)
		b.ws.FailPlans(2)
		s.start()
		b.rotate()
		s.pass(aSweep)
		b.want("blocked/writes_own_secret")
		b.wantRuns(7, sim.RunErrored, sim.RunErrored, sim.RunDiscarded)
	})
}

func TestTakingBackLeavesSomebodyElsesNumber(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		writesSecret("db")(b)
		s.before(sim.OpDiscardRun, func() { b.setCounter(50) })
		s.start()
		b.rotate()
		b.want("blocked/writes_own_secret")
		b.wantRuns(50, sim.RunDiscarded)
	})
}

func TestCheckWhileTakingBackSeesNoLowering(t *testing.T) {
	play(t, func(s *scene) {
		s.top = []string{"check_interval: 500ms"}
		b := s.db()
		writesSecret("db")(b)
		s.world.Inject(sim.Fault{Op: sim.OpUpdateVariable, Skip: 1, Times: 1, Hook: sim.LoseReply})
		s.start()
		s.deliver(b.change())
		s.pass(20 * time.Second)
		stories["taken back"].ending(b)
	})
}

func TestLoopBreaker(t *testing.T) {
	play(t, func(s *scene) {
		s.top = []string{"sweep_interval: 1h"}
		b := s.db("max_rotations_per_day: 2")
		s.start()
		for range 3 {
			b.rotate()
		}
		s.pass(25 * time.Hour)
		b.want("applied 8", "applied 9", "blocked/loop_suspected")
		b.retry()
		b.wantLanded(10)

		// Only the last 24 hours count, and a manual rotation releases it too.
		b.rotate()
		b.rotate()
		equal(s.t, "the third of the day", brief(b.last()), "blocked/loop_suspected")
		b.ask(false)
		s.pass(aWhile)
		b.wantLanded(12)
	})
}
