package app_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// onSameCounter binds a second secret, with a resource of its own, to the same counter.
func (b *binding) onSameCounter(settings ...string) *binding {
	from := b.ws.Resource(b.address).Version
	other := b.bind("smtp", b.workspace, from, settings...)
	other.variable = b.variable
	other.edit(func(r *sim.Resource) { r.Variable = b.variable })
	return other
}

func (b *binding) wantNothingSent() {
	b.t.Helper()
	equal(b.t, "sent in "+b.workspace, b.ws.Sends(), nil)
}

// heldByPolicy starts the server, and leaves a rotation's run waiting for a policy's override.
func (b *binding) heldByPolicy() (override func()) {
	b.ws.Configure(func(c *sim.Settings) { c.Policy = sim.PolicySoftFails })
	b.start()
	b.rotate()
	b.want("held/policy 8")
	return func() {
		check(b.t, b.ws.OverridePolicy(b.lastRun().ID))
		b.pass(aWhile)
	}
}

func TestACounterWaitsForTheProducerOfAnyOfItsSecrets(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed("{}", "retries: 0")
		other := consumer.onSameCounter()
		p.ws.FailApplies(sim.ApplyFailure{Times: 1, Addresses: []string{p.address}})
		s.start()
		p.ask(false)
		s.pass(aWhile)
		other.rotate()
		other.ask(false)
		s.pass(aSweep)
		other.want("pending/awaiting_producer")
		other.wantRuns(3)

		p.retry()
		s.pass(aWhile)
		other.wantStatus("current")
		consumer.wantStatus("current")
		for _, send := range consumer.ws.Sends() {
			if send.Address == consumer.address {
				equal(s.t, "the consumer's password", send.Value, p.ws.LastSend(p.address).Value)
			}
		}
	})
}

func TestADiscardOutlastsANewNameForTheCounter(t *testing.T) {
	play(t, func(s *scene) {
		b, sibling := s.db(), s.sibling(3)
		b.drift(true)
		s.start()
		b.rotate()
		check(s.t, b.ws.Discard(b.lastRun().ID))
		b.drift(false)
		s.pass(aWhile)

		// The new number hides from the plan that this is the discarded bump.
		b.ws.DeleteVariable(b.variable)
		b.variable = "renamed_version"
		b.setCounter(20)
		b.edit(func(r *sim.Resource) { r.Variable = b.variable })
		b.settings, sibling.settings = []string{"apply: always"}, []string{"apply: always"}
		s.reload()
		s.pass(aWhile)
		sibling.rotate()
		sibling.want("held/manual_apply 4")
		b.wantNothingSent()

		b.ask(false)
		s.pass(aWhile)
		b.wantLanded(21)
		sibling.wantLanded(4)
	})
}

func TestOnlyWhatComesAfterADiscardLiftsIt(t *testing.T) {
	for name, tt := range map[string]struct {
		before, after func(*binding)
		want          string
	}{
		"a change that was waiting":               {(*binding).rotate, func(*binding) {}, "held/manual_apply 9"},
		"a request before the discard is noticed": {func(*binding) {}, func(b *binding) { b.ask(false) }, "applied 9"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				b.drift(true)
				s.start()
				b.rotate()
				tt.before(b)
				polls := s.calls(sim.OpReadRun)
				s.until("a poll", func() bool { return s.calls(sim.OpReadRun) > polls })
				check(s.t, b.ws.Discard(b.lastRun().ID))
				b.drift(false)
				s.pass(time.Second)
				tt.after(b)
				s.pass(aWhile)
				b.want("superseded 8", tt.want)
			})
		})
	}
}

func TestSettingsAreLookedAtAgainBeforeConfirming(t *testing.T) {
	for name, tt := range map[string]struct {
		before, after string
		drift         bool
		want          string
	}{
		"manual is set":             {"apply: guarded", "apply: manual", false, "held/manual_apply 8"},
		"always is taken away":      {"apply: always", "apply: guarded", true, "held/unrelated_changes 8"},
		"an allowance is withdrawn": {"allow_changes: [" + bystander + "]", "retries: 4", true, "held/unrelated_changes 8"},
		"manual is taken away":      {"apply: manual", "apply: guarded", false, "held/manual_apply 8"},
		"another setting changes":   {"retries: 4", "retries: 2", false, "applied 8"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db(tt.before)
				b.drift(tt.drift)
				override := b.heldByPolicy()
				b.settings = []string{tt.after}
				s.reload()
				override()
				b.want(tt.want)
			})
		})
	}
}

func TestANewManualNeighbourCountsBeforeItsWorkspaceIsLookedUp(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		override := b.heldByPolicy()
		s.world.Inject(sim.Fault{Op: sim.OpReadWorkspace, Hook: sim.Status(http.StatusBadGateway)})
		b.onSameCounter("apply: manual")
		s.reload()
		override()
		b.want("held/manual_apply 8")
		b.wantNothingSent()
	})
}

func TestABindingDoesNotRecoverWhileItsCounterCannotBeWritten(t *testing.T) {
	play(t, func(s *scene) {
		b, hook := s.db(), s.listen("webhook")
		b.onSameCounter()
		s.top = append(s.top, "sweep_interval: 10s")
		s.start()
		// The check passes before each write, and the neighbour's secret is listed before the write is refused.
		heal := s.world.Inject(sim.Fault{Op: sim.OpUpdateVariable, Hook: func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
			time.Sleep(15 * time.Second)
			return sim.Status(http.StatusNotFound)(ctx, act)
		}})
		b.rotate()
		s.pass(aWhile)
		told := []string{"rotation.blocked/permission_denied", "binding.broken/permission_denied", "binding.broken/permission_denied"}
		hook.wantNotices(told...)
		heal()
		s.pass(aWhile)
		hook.wantNotices(append(told, "rotation.recovered", "binding.recovered", "binding.recovered")...)
	})
}
