package app_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

func TestWhatWrongCodeHasSentDoesNotCount(t *testing.T) {
	const behind = "behind/never_delivered"
	unread := func(s *scene) *binding { b := s.db(); s.start(); return b }
	verified := func(s *scene) *binding { return s.coded() }
	for name, test := range map[string]struct {
		start     func(*scene) *binding
		meanwhile func(*binding)
		status    string
	}{
		"it may have been wrong all along": {unread, func(*binding) {}, behind},
		"it has sent nothing":              {verified, func(*binding) {}, "current"},
		"somebody has bumped":              {verified, func(b *binding) { b.setCounter(9); b.apply(sim.RunSpec{}) }, behind},
		"the resource was replaced":        {verified, func(b *binding) { b.apply(sim.RunSpec{Replace: []string{b.address}}) }, behind},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := test.start(s)
				b.rotate()
				b.ship(wrongCode())
				s.pass(aSweep)
				b.wantStatus("broken/wrong_secret")
				test.meanwhile(b)

				b.ship(codeWith())
				s.pass(aSweep)
				b.wantStatus(test.status)
				b.ask(false)
				s.pass(aWhile)
				b.wantStatus("current")
			})
		})
	}
}

func TestOurOwnRunMayHaveHadANewerModule(t *testing.T) {
	play(t, func(s *scene) {
		s.top = []string{"sweep_interval: 6h", "check_interval: 6h"}
		b := s.db()
		b.edit(func(r *sim.Resource) { r.Address = "module.db." + b.address })
		b.ship(moduleCall(s.world.PublishModule("role/postgresql", "1.0.0", codeWith())))
		s.start()
		s.world.PublishModule("role/postgresql", "1.1.0", wrongCode())
		b.rotate()
		s.pass(day)
		b.wantStatus("broken/wrong_secret")
		s.world.PublishModule("role/postgresql", "1.2.0", codeWith())
		s.pass(7 * time.Hour)
		b.wantStatus("behind/never_delivered")
	})
}

func TestABumpThatOtherCodeDeliversIsNoProof(t *testing.T) {
	for name, stays := range map[string]time.Duration{"wrong code that was read": aSweep, "code that has gone before a sweep": 0} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.coded("retries: 0")
				b.ws.FailPlans(1)
				b.rotate()
				b.ship(wrongCode())
				equal(t, "number in state", b.ws.Resource(b.address).Version, 8)
				s.pass(stays)

				b.ship(codeWith())
				s.pass(aSweep)
				b.want("failed/run_errored 8")
				b.retry()
				b.wantLanded(9)
			})
		})
	}
}
