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

// The clock of a scene starts on Saturday, 2000-01-01, at midnight UTC.

const (
	renewDB          = `{"secret": "kv-prod/db", "reason": "drill"}`
	overrideProducer = `{"secret": "kv-prod/db", "workspace": "db-prod", "reason": "leak", "override_freeze": true}`
)

// passMonths prepares a scene whose clock goes far.
func (s *scene) passMonths() {
	s.top = append(s.top, "sweep_interval: 2d", "check_interval: 7d")
}

func TestASecretIsRenewedWhenItFallsDueAndItsConsumerFollows(t *testing.T) {
	for name, renew := range map[string]string{"by age": "{every: 90d}", "by expiry": "{every: 365d, before_expiry: 14d}"} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				p, consumer := s.renewed(renew)
				due, hook := time.Now().Add(time.Hour), s.listen("webhook")
				s.vault.SetExpiry(p.newest(), due.Add(14*day))
				p.editStored(func(r *sim.Resource) { r.Lifetime, r.Unknown, r.UnknownOptional = 100*day, "expiration_date", true })
				s.top = append(s.top, "sweep_interval: 1d")
				s.start()
				equal(s.t, "producers", []bool{p.shown().Producer, consumer.shown().Producer}, []bool{true, false})
				equal(s.t, "due at", p.shown().RenewalDueAt, due)
				s.pass(time.Until(due) - time.Second)
				p.wantStatus("adopted")
				s.wantNoWrites()

				s.pass(4 * time.Second)
				p.wantRuns(8, sim.RunPlanning)
				s.pass(aWhile)
				s.deliver(p.newest().Event())
				s.pass(aWhile)
				p.want("applied 8")
				p.wantRenewed(8, 2)
				equal(s.t, "the renewal", append(p.last().Resources, p.last().Trigger), []string{p.stored, p.address, "renewal"})
				consumer.wantOnce(4)
				hook.wantNotices()
			})
		})
	}
}

func TestAYearOfEveryThirtyDaysIsTwelveRenewals(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.produce("db", "db-prod", 0, "{every: 30d}"), s.bind("db", "app-prod", 3)
		s.passMonths()
		s.start()
		for range 5 {
			s.pass(73 * day)
			s.kill()
			s.start()
		}
		equal(s.t, "rotations and runs", []int{len(p.own()), len(p.ourRuns()), len(consumer.own()), len(consumer.ourRuns())}, []int{12, 12, 12, 12})
		p.wantRenewed(7+12, 1+12)
		consumer.wantLanded(3 + 12)
	})
}

func TestAnExpiryThatIsMovedCountsWithOrWithoutItsEvent(t *testing.T) {
	for _, announced := range []bool{true, false} {
		t.Run(fmt.Sprint("announced: ", announced), func(t *testing.T) {
			play(t, func(s *scene) {
				p, consumer := s.renewed("{before_expiry: 14d}")
				s.start()
				p.wantStatus("adopted/no_expiry")
				s.pass(time.Minute)
				s.vault.SetExpiry(p.newest(), time.Now().Add(14*day))
				if event := p.newest().Event(); announced {
					event.Type = "Microsoft.KeyVault.SecretNearExpiry"
					s.deliver(event, event)
					s.pass(time.Minute)
				} else {
					s.pass(aSweep)
				}
				p.want("applied 8")
				consumer.wantOnce(4)
			})
		})
	}
}

func TestAnExpiryThatIsBroughtForwardRenews(t *testing.T) {
	// By its dates alone, the one was due before it was adopted, and the other when it was made.
	for _, age := range []time.Duration{90 * day, 2 * day} {
		t.Run(age.String(), func(t *testing.T) {
			play(t, func(s *scene) {
				p := s.produce("db", "db-prod", age, "{before_expiry: 14d}")
				s.vault.SetExpiry(p.newest(), time.Now().Add(300*day))
				p.editStored(func(r *sim.Resource) { r.Lifetime = 100 * day })
				s.start()
				s.pass(aWhile)
				s.vault.SetExpiry(p.newest(), time.Now().Add(7*day))
				s.pass(2 * aSweep)
				p.wantRenewed(8, 2)

				// Whatever shortens each new version's life must start no loop.
				s.vault.SetExpiry(p.newest(), time.Now().Add(7*day))
				s.pass(2 * aSweep)
				p.wantStatus("behind/renewal_due")
			})
		})
	}
}

func TestANearExpiryEventOfAnAdoptedVersionIsNoChange(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		event := b.change()
		s.start()
		event.Type, event.Time = "Microsoft.KeyVault.SecretNearExpiry", time.Now()
		s.deliver(event)
		s.pass(aWhile)
		s.wantNoWrites()
	})
}

func TestAProducerWaitsForAPerson(t *testing.T) {
	for name, tt := range map[string]struct {
		renew, reason string
		happen        func(*producer)
	}{
		"due when adopted": {"{every: 30d}", "renewal_due", func(*producer) {}},
		"due by an edit": {"{every: 100d}", "renewal_due", func(p *producer) {
			p.settings = []string{"renew: {every: 30d}"}
			p.reload()
		}},
		"written outside": {"{every: 90d}", "changed_outside", func(p *producer) { p.rotate() }},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				p, consumer := s.renewed(tt.renew)
				hook := s.listen("webhook")
				s.start()
				tt.happen(p)
				s.kill()
				s.start()
				s.pass(2 * time.Hour)
				p.wantStatus("behind/" + tt.reason)
				p.wantRuns(7)
				equal(s.t, "audit entries", len(s.audit("binding."+tt.reason)), 1)
				before := len(s.vault.Versions("db"))
				equal(s.t, "the consumer's runs", len(consumer.ourRuns()), before-1)

				asked := s.rotateAs(operatorToken, renewDB, http.StatusAccepted)
				equal(s.t, "rotations asked for", len(asked), 1)
				s.pass(aWhile)
				p.wantRenewed(8, before+1)
				consumer.wantLanded(3 + int64(before))
				hook.wantNotices("binding."+tt.reason+"/"+tt.reason, "binding.recovered")
			})
		})
	}
}

func TestACopiedExpiryStartsNoLoop(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed("{before_expiry: 14d}")
		expires := time.Now().Add(14*day + time.Minute)
		s.vault.SetExpiry(p.newest(), expires)
		p.editStored(func(r *sim.Resource) { r.Written.Expires = expires })
		s.start()
		s.pass(time.Hour)
		p.want("applied 8")
		p.wantStatus("behind/renewal_due")
		contains(s.t, "the message", p.shown().Message, "expiration_date")
		consumer.wantOnce(4)
	})
}

func TestTheLoopBreakerCountsRenewals(t *testing.T) {
	play(t, func(s *scene) {
		p := s.produce("db", "db-prod", 0, "{every: 20s}", "max_rotations_per_day: 3")
		s.start()
		s.pass(time.Hour)
		p.want("applied 8", "applied 9", "applied 10", "blocked/loop_suspected")
	})
}

func TestARenewalThatIsCanceledOrFailsIsNotOpenedAgain(t *testing.T) {
	play(t, func(s *scene) {
		canceled := s.produce("db", "db-prod", 90*day-time.Minute, `{every: 90d, windows: ["Sat 00:30-24:00 UTC"]}`)
		failed := s.produce("api", "api-prod", 90*day-time.Minute, "{every: 90d}", "retries: 0")
		failed.ws.FailPlans(1)
		s.start()
		s.pass(aWhile)
		canceled.post("cancel", "", http.StatusOK)
		s.kill()
		s.start()
		s.pass(time.Hour)
		canceled.want("canceled")
		canceled.wantStatus("behind/canceled")
		failed.want("failed/run_errored 8")
	})
}

func TestAnOverrideOfAWholeSecretReachesItsConsumers(t *testing.T) {
	for body, want := range map[string]string{
		overrideDB:       "applied 4",
		overrideProducer: "pending/frozen",
	} {
		t.Run(want, func(t *testing.T) {
			play(t, func(s *scene) {
				p, consumer := s.renewed("{}")
				s.start()
				f := s.freeze("*", 0)
				s.rotateAs(adminToken, body, http.StatusAccepted)
				s.pass(aWhile)
				p.wantRenewed(8, 2)
				consumer.want(want)
				equal(s.t, "the consumer's override is in the audit trail", slices.ContainsFunc(s.audit("freeze.overridden"), func(e api.AuditEntry) bool {
					return e.RotationID == consumer.last().ID && e.Actor == "lead" && e.FreezeID == f.ID
				}), body == overrideDB)
			})
		})
	}
}

func TestALaterFreezeHoldsTheConsumersOfAnOverride(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed("{}", "apply: manual")
		s.start()
		s.freeze("db-prod", 0)
		s.rotateAs(adminToken, overrideDB, http.StatusAccepted)
		s.pass(aWhile)
		s.freeze("app-prod", 0)
		check(t, p.ws.Confirm(p.lastRun().ID))
		s.pass(aSweep)
		consumer.want("pending/frozen")
		equal(s.t, "overrides", len(s.audit("freeze.overridden")), 1)
	})
}

func TestAnOperatorDoesNotWidenAnOverride(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed("{}")
		s.start()
		s.freeze("*", 0)
		s.rotateAs(operatorToken, renewDB, http.StatusAccepted)
		s.rotateAs(adminToken, overrideProducer, http.StatusAccepted)
		s.rotateAs(operatorToken, renewDB, http.StatusAccepted)
		s.pass(aWhile)
		p.wantRenewed(8, 2)
		consumer.want("pending/frozen")
	})
}

func TestABindingChangesItsRole(t *testing.T) {
	t.Run("to producer, while it is behind", func(t *testing.T) {
		play(t, func(s *scene) {
			p, _ := s.renewed("{}")
			p.settings = nil
			s.start()
			f := s.freeze("db-prod", 0)
			p.rotate()
			p.settings = []string{"renew: {}"}
			s.reload()
			s.unfreeze(f)
			s.pass(aSweep)
			p.want("blocked/changed_outside")
			p.retry()
			p.wantRenewed(8, 3)
		})
	})
	t.Run("to consumer, with somebody's version", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.db("renew: {}")
			s.start()
			b.rotate()
			b.settings = nil
			s.reload()
			s.pass(aWhile)
			b.wantOnce(8)
		})
	})
}

func TestMetricsTellARenewalThatWaitsFromAChangeThatHasNotLanded(t *testing.T) {
	play(t, func(s *scene) {
		p, _ := s.renewed(`{every: 90d, windows: ["03:00-04:00 UTC"]}`, "apply: manual")
		began := time.Now()
		s.start()
		s.freeze("other-*", 150*time.Minute)
		s.pass(time.Until(began.Add(2 * time.Hour)))
		s.wantMetrics(scrape{
			`rotations{reason="outside_window",state="pending"}`: 1, `oldest_renewal_due_age_seconds`: 3600, `oldest_behind_age_seconds`: 0, `freezes`: 1,
		})
		s.pass(time.Hour + time.Minute)
		bumped := s.audit("counter.bumped")[0].At
		s.wantMetrics(scrape{`oldest_renewal_due_age_seconds`: 7260, `oldest_behind_age_seconds`: time.Since(bumped).Seconds(), `freezes`: 0})
		check(t, p.ws.Confirm(p.lastRun().ID))
		s.pass(aWhile)
		s.wantMetrics(scrape{
			`oldest_renewal_due_age_seconds`: 0, `oldest_behind_age_seconds`: 0,
			`change_to_applied_seconds_sum{trigger="renewal"}`: p.last().FinishedAt.Sub(bumped).Seconds(),
		})
	})
}
