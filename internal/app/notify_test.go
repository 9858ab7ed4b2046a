package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

func TestEachTroubleIsToldOnceAndSoIsItsEnd(t *testing.T) {
	for name, test := range map[string]struct {
		cause, mend func(*binding)
		told, ended []string
	}{
		"none": {cause: (*binding).rotate, mend: (*binding).rotate},
		"held, and confirmed": {
			func(b *binding) { b.drift(true); b.rotate() }, func(b *binding) { check(b.t, b.ws.Confirm(b.lastRun().ID)) },
			[]string{"rotation.held/unrelated_changes"},
			[]string{"rotation.recovered"},
		},
		"held, and discarded": {
			func(b *binding) { b.drift(true); b.rotate() }, func(b *binding) { check(b.t, b.ws.Discard(b.lastRun().ID)) },
			[]string{"rotation.held/unrelated_changes"},
			[]string{"rotation.failed/run_discarded"},
		},
		"failed, and again after a retry": {
			func(b *binding) { b.unwire(); b.rotate() }, (*binding).retry,
			[]string{"rotation.failed/no_effect"},
			[]string{"rotation.failed/no_effect"},
		},
		"failed, and made up for by the next change": {
			func(b *binding) { b.unwire(); b.rotate() }, func(b *binding) { b.edit(func(r *sim.Resource) { r.Variable = b.variable }); b.rotate() },
			[]string{"rotation.failed/no_effect"},
			[]string{"rotation.superseded", "rotation.recovered"},
		},
		"refused, and so is the next change": {
			func(b *binding) {
				b.world.Inject(sim.Fault{Op: sim.OpCreateRun, Hook: sim.Status(http.StatusUnprocessableEntity)})
				b.rotate()
			},
			(*binding).rotate,
			[]string{"rotation.failed/run_refused"},
			[]string{"rotation.superseded", "rotation.failed/run_refused"},
		},
		"blocked, and removed": {
			func(b *binding) { b.variableAs = "db_v"; b.reload(); b.rotate() }, func(b *binding) { b.configure() },
			[]string{"binding.broken/variable_missing", "rotation.blocked/variable_missing"},
			[]string{"binding.removed", "rotation.canceled/binding_removed"},
		},
		"lowered, and raised by a run that is held": {
			func(b *binding) { b.setCounter(3); b.pass(time.Hour) }, func(b *binding) { b.drift(true); b.ask(false) },
			[]string{"binding.counter_lowered/counter_lowered"},
			[]string{"rotation.held/unrelated_changes"},
		},
		"a second change behind a lock": {
			func(b *binding) { check(b.t, b.ws.Lock()); b.rotate(); b.rotate() }, func(b *binding) { b.ws.Unlock() },
			[]string{"rotation.stuck/workspace_locked", "rotation.stuck/earlier_run"},
			[]string{"rotation.recovered", "rotation.recovered"},
		},
		"a second change behind a hold": {
			func(b *binding) { b.drift(true); b.rotate(); b.rotate() }, func(b *binding) { check(b.t, b.ws.Confirm(b.lastRun().ID)); b.drift(false) },
			[]string{"rotation.held/unrelated_changes", "rotation.stuck/earlier_run"},
			[]string{"rotation.recovered", "rotation.recovered"},
		},
		"held, and replaced by hand": {
			func(b *binding) { b.drift(true); b.rotate() },
			func(b *binding) {
				b.world.Inject(sim.Fault{Hook: sim.Slow(200 * time.Millisecond)})
				b.drift(false)
				b.ask(false)
			},
			[]string{"rotation.held/unrelated_changes"},
			[]string{"rotation.failed/run_replaced", "rotation.superseded", "rotation.recovered"},
		},
		"errors that a retry mends": {
			func(b *binding) { b.ws.FailPlans(2); b.rotate() }, func(b *binding) { b.wantLanded(10) },
			[]string{"rotation.errored/run_errored", "rotation.recovered"},
			nil,
		},
		"blocked, and mended": {
			func(b *binding) { b.ws.DeleteVariable(b.variable); b.rotate() }, func(b *binding) { b.setCounter(7) },
			[]string{"rotation.blocked/variable_missing", "binding.broken/variable_missing"},
			[]string{"rotation.recovered", "binding.recovered"},
		},
		"blocked, and canceled before it is mended": {
			func(b *binding) { b.ws.DeleteVariable(b.variable); b.rotate() }, func(b *binding) { b.post("cancel", "", http.StatusOK); b.setCounter(7) },
			[]string{"rotation.blocked/variable_missing", "binding.broken/variable_missing"},
			[]string{"rotation.canceled", "binding.behind/canceled"},
		},
		"a write that is refused at every sweep": {
			func(b *binding) {
				b.world.Inject(sim.Fault{Op: sim.OpUpdateVariable, Hook: sim.Status(http.StatusNotFound)})
				b.rotate()
			},
			func(*binding) {},
			[]string{"rotation.blocked/permission_denied", "binding.broken/permission_denied"},
			nil,
		},
		"locked, and unlocked": {
			func(b *binding) { check(b.t, b.ws.Lock()); b.rotate() }, func(b *binding) { b.ws.Unlock() },
			[]string{"rotation.stuck/workspace_locked"},
			[]string{"rotation.recovered"},
		},
		"a secret that is disabled, and written again": {
			func(b *binding) { b.vault.SetWith(b.name, sim.VersionSpec{Disabled: true}) }, (*binding).rotate,
			[]string{"binding.broken/secret_disabled", "rotation.blocked/secret_disabled"},
			[]string{"rotation.recovered", "binding.recovered"},
		},
		"lowered, and put back": {
			func(b *binding) { b.setCounter(3); b.pass(time.Hour) }, func(b *binding) { b.setCounter(7) },
			[]string{"binding.counter_lowered/counter_lowered"},
			[]string{"binding.recovered"},
		},
		"a typo, and its correction": {
			func(b *binding) { b.variableAs = "db_v"; b.reload() }, func(b *binding) { b.variableAs = ""; b.reload() },
			[]string{"binding.broken/variable_missing"},
			[]string{"binding.removed"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b, hook := s.db(), s.listen("webhook")
				s.start()
				test.cause(b)
				s.pass(2 * aSweep)
				s.kill()
				s.start()
				s.pass(aSweep)
				hook.wantNotices(test.told...)

				test.mend(b)
				s.pass(2 * aSweep)
				hook.wantNotices(slices.Concat(test.told, test.ended)...)
				hook.checkLastWords()
			})
		})
	}
}

func TestOnlyALongWaitIsStuck(t *testing.T) {
	play(t, func(s *scene) {
		b, hook := s.db(), s.listen("webhook")
		s.top = append(s.top, "stuck_after: 10m")
		s.start()
		b.drift(true)
		b.ws.Configure(func(settings *sim.Settings) { settings.AutoApply = false })
		ahead := b.ws.QueueRun(sim.RunSpec{})
		s.deliver(b.change())
		s.pass(10 * time.Minute)
		b.want("running/behind_run 8")
		hook.wantNotices()

		s.pass(10 * time.Second)
		hook.wantNotices("rotation.stuck/behind_run")
		contains(t, "message", hook.notices()[0].Message, ahead)
		equal(t, "link", hook.notices()[0].RunURL, b.last().RunURL)
	})
}

func TestABindingRecoversOnlyWithItsLastFault(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.ws.DeleteVariable(b.variable)
		s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: sim.Status(http.StatusForbidden)})
		s.start()
		// The first channel hears of what was amiss before it came.
		s.stop()
		hook := s.listen("webhook")
		s.start()
		hook.wantNotices("binding.broken/variable_missing")
		b.setCounter(7)
		s.pass(aSweep)
		hook.wantNotices("binding.broken/variable_missing", "binding.broken/permission_denied")
	})
}

func TestAReceiverWithALowLimitGetsSmallerNotifications(t *testing.T) {
	play(t, func(s *scene) {
		hook := s.listen("webhook")
		hook.maxSize = 4 << 10
		for i := range 40 {
			s.bind(fmt.Sprint("s", i), "db-prod", 1)
		}
		s.world.SetTerraformToken("the-token-has-expired")
		s.start()
		s.pass(aWhile)
		equal(t, "the first answer", hook.tries()[0].status, http.StatusRequestEntityTooLarge)
		hook.wantNotices(slices.Repeat([]string{"binding.broken/permission_denied"}, 40)...)

		hook.maxSize = 0
		before := len(hook.taken())
		s.bindings = nil
		s.reload()
		s.pass(aWhile)
		equal(t, "notifications of the next storm, once the limit is lifted", len(hook.taken())-before, 1)
	})
}

func TestANotificationOutlastsAnOutageAndACrash(t *testing.T) {
	play(t, func(s *scene) {
		b, hook := s.db("hold_timeout: 1d"), s.listen("webhook")
		hook.answerWith(http.StatusNotFound)
		s.start()
		b.drift(true)
		b.rotate()
		s.pass(time.Hour)
		atMost(t, "tries in an hour", len(hook.tries()), 20)
		contains(t, "warning", s.logged("a notification could not be sent"), "HTTP 404", "webhook.url")
		s.wantMetrics(scrape{`notices_waiting{channel="webhook"}`: 1})
		atMost(t, "an hour, against the notice's age", time.Hour, time.Duration(s.scrape()[`wobump_oldest_notice_age_seconds{channel="webhook"}`])*time.Second)

		check(t, b.ws.Confirm(b.lastRun().ID))
		s.pass(aWhile)
		s.kill()
		hook.answerWith(http.StatusOK)
		s.start()
		hook.wantNotices("rotation.held/unrelated_changes", "rotation.recovered")
		first, taken := hook.tries()[0], hook.taken()[0]
		equal(t, "the notification, at its first try and its last", first.id+first.body, taken.id+taken.body)
		s.wantMetrics(scrape{`notices_waiting{channel="webhook"}`: 0, `oldest_notice_age_seconds{channel="webhook"}`: 0})
	})
}

func TestAChannelThatHangsDelaysNothingAndIsGivenUpOn(t *testing.T) {
	play(t, func(s *scene) {
		s.top = []string{"sweep_interval: 1d", "check_interval: 1d"}
		b, slack, teams := s.db(), s.listen("slack"), s.listen("teams")
		s.bind("api", "app-prod", 1).ws.DeleteVariable("api_version")
		slack.answerWith(0)
		s.start()
		equal(t, "tries of Slack and Teams", []int{len(slack.tries()), len(teams.taken())}, []int{1, 1})
		s.deliver(b.change())
		s.pass(15 * time.Second)
		b.wantOnce(8)

		s.stop()
		s.pass(71 * time.Hour)
		s.start()
		s.wantMetrics(scrape{`notices_waiting{channel="slack"}`: 1, `notices_waiting{channel="teams"}`: 0})
		s.pass(3 * time.Hour)
		s.wantMetrics(scrape{`notices_waiting{channel="slack"}`: 0})
		contains(t, "warning", s.logged("dropped old notices that could not be sent; check the channels in notifications"), `"notices":1`)
	})
}

func TestAStormGivesAFewDigests(t *testing.T) {
	const workspaces, each = 60, 20
	play(t, func(s *scene) {
		slack, teams, hook := s.listen("slack"), s.listen("teams"), s.listen("webhook")
		for i := range workspaces * each {
			s.bind(fmt.Sprint("s", i%each), fmt.Sprint("w", i/each), 1)
		}
		s.world.SetTerraformToken("the-token-has-expired")
		s.launch()
		s.pass(aWhile)
		for _, chat := range []*channel{slack, teams} {
			atMost(t, chat.kind+" messages", len(chat.taken()), 2)
			contains(t, chat.kind+" message", chat.taken()[0].body, "bindings are broken (permission_denied)", "Replace terraform.token")
		}
		atMost(t, "notifications of the webhook", len(hook.taken()), 4)
		equal(t, "their notices", len(slices.DeleteFunc(hook.notices(), func(n notice) bool { return !strings.HasSuffix(n.Kind, "broken") })), workspaces*each)
	})
}
