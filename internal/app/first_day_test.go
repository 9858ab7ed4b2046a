package app_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// stale returns a binding whose secret changed an hour ago, long after its resource was made. No server runs yet.
func (s *scene) stale(secret, workspace string) *binding {
	b := s.bind(secret, workspace, 7)
	b.ws.CreatedAgo(10 * day)
	s.vault.SetWith(secret, sim.VersionSpec{Age: time.Hour})
	return b
}

// apply has a person apply a run.
func (b *binding) apply(spec sim.RunSpec) {
	spec.AutoApply = true
	b.ws.QueueRun(spec)
	b.pass(time.Minute)
}

func (b *binding) bumpByHand() { b.setCounter(8); b.apply(sim.RunSpec{}) }

func TestABindingMayBeBehindOnItsFirstDay(t *testing.T) {
	const behind = "behind/never_delivered"
	for name, test := range map[string]struct {
		since     func(*binding)
		status    string
		delivered bool
	}{
		"nobody has bumped":          {func(*binding) {}, behind, false},
		"nobody has applied a bump":  {func(b *binding) { b.setCounter(8) }, behind, false},
		"a run changed other things": {func(b *binding) { b.drift(true); b.apply(sim.RunSpec{}) }, behind, false},
		"the bump's apply failed":    {func(b *binding) { b.ws.FailApplies(sim.ApplyFailure{Times: 1, SaveVersion: true}); b.bumpByHand() }, behind, false},
		"somebody has bumped":        {(*binding).bumpByHand, "adopted", true},
		"the resource was replaced":  {func(b *binding) { b.apply(sim.RunSpec{Replace: []string{b.address}}) }, "adopted", true},
		"no plan is served": {func(b *binding) {
			b.bumpByHand()
			b.ws.Configure(func(s *sim.Settings) { s.RedactedPlan = sim.NeverServed })
		}, "adopted", false},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.stale("db", "db-prod")
				test.since(b)
				s.start()
				s.pass(aSweep)
				b.wantStatus(test.status)
				equal(t, "delivered_at is set", !b.shown().DeliveredAt.IsZero(), test.delivered)
				equal(t, "run lists", s.calls(sim.OpListRuns), 1)
				s.wantNoWrites()
			})
		})
	}
}

func TestWhatEndsNeverDelivered(t *testing.T) {
	for name, test := range map[string]struct {
		mend   func(*binding)
		status string
	}{
		"a manual rotation": {func(b *binding) { b.ask(false) }, "current"},
		"a new version":     {(*binding).rotate, "current"},
		"a bump by hand":    {(*binding).bumpByHand, "adopted"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				channel, b := s.listen("webhook"), s.stale("db", "db-prod")
				s.start()
				s.pass(aSweep)
				s.restart()
				b.wantStatus("behind/never_delivered")
				test.mend(b)
				s.pass(aSweep)
				b.wantStatus(test.status)
				channel.wantNotices("binding.never_delivered/never_delivered", "binding.recovered")
			})
		})
	}
}

func TestAVersionThatWasDisabledWhenItWasBound(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.ws.CreatedAgo(40 * day)
		s.vault.SetEnabled(b.newest(), false)
		s.start()
		s.pass(time.Minute)
		s.vault.SetEnabled(b.newest(), true)
		s.pass(aSweep)
		b.wantStatus("behind/never_delivered")
	})
}

func TestAnOutageOnlyDelaysTheFirstDayLook(t *testing.T) {
	play(t, func(s *scene) {
		b := s.stale("db", "db-prod")
		heal := s.world.Inject(sim.Fault{Op: sim.OpListRuns, Hook: sim.Status(http.StatusServiceUnavailable)})
		s.start()
		s.pass(aSweep)
		b.wantStatus("adopted")
		equal(t, "run lists", s.calls(sim.OpListRuns), 2)
		heal()
		s.pass(aSweep)
		b.wantStatus("behind/never_delivered")
	})
}

func TestFirstDayLooksLeaveRunListsToRotations(t *testing.T) {
	play(t, func(s *scene) {
		const workspaces = 30
		for n := range workspaces {
			s.stale("api", fmt.Sprint("app-", n))
		}
		b := s.db()
		b.ws.UploadWith(codeWith(), sim.UploadSpec{SameOutputs: true})
		s.start()
		s.pass(15 * time.Second)
		b.ask(false)
		s.pass(20 * time.Second)
		b.want("held/unapplied_code 8")
		equal(t, "some looks are still to come", s.statuses()["adopted"] > 0, true)
		s.pass(aWhile)
		equal(t, "behind", s.statuses()["behind"], workspaces+1)
	})
}

func TestABumpFromBeforeAMoveCounts(t *testing.T) {
	play(t, func(s *scene) {
		b := s.stale("db", "db-prod")
		b.bumpByHand()
		b.edit(func(r *sim.Resource) { r.MovedFrom, r.Address = r.Address, "postgresql_role.main" })
		b.ship(codeWith(`"postgresql_role" "db"`, `"postgresql_role" "main"`))
		s.start()
		s.pass(aSweep)
		b.wantCode("matches")
		b.wantStatus("adopted")
	})
}
