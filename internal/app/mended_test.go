package app_test

import (
	"net/http"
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

func TestAPersonsBumpUnderWrongCodeIsNoProof(t *testing.T) {
	for name, wait := range map[string]time.Duration{"applied at once": 0, "applied a sweep later": aSweep} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.coded("retries: 0")
				s.vault.Set("api")
				b.ws.FailPlans(1)
				b.rotate()
				b.want("failed/run_errored 8")
				b.ws.Upload(wrongCode())
				b.edit(func(r *sim.Resource) { r.Secret = "kv-prod/api" })
				s.pass(aSweep)
				b.wantCode("differs")
				b.setCounter(9)
				s.pass(wait)
				b.apply(sim.RunSpec{})
				s.pass(aSweep)
				b.want("failed/run_errored 9")
			})
		})
	}
}

func TestSomebodysRunWithOtherVariablesIsNoProof(t *testing.T) {
	for name, run := range map[string]func(*binding){
		"a variable of the run": func(b *binding) {
			b.apply(sim.RunSpec{Variables: []sim.Variable{{Key: "stage", Value: `"dev"`, HCL: true}}})
		},
		"a variable of the workspace": func(b *binding) {
			b.ws.SetVariable(sim.Variable{Key: "stage", Value: "dev"})
			b.apply(sim.RunSpec{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.coded("retries: 0")
				b.ws.FailPlans(1)
				b.rotate()
				run(b)
				s.pass(aSweep)
				b.want("failed/run_errored 8")
			})
		})
	}
}

func TestABindingThatReturnsAfterItsCodeWasMended(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded()
		b.rotate()
		b.ship(wrongCode())
		b.apply(sim.RunSpec{Replace: []string{b.address}})
		s.pass(aSweep)
		b.wantStatus("broken/wrong_secret")
		s.configure()
		b.ship(codeWith())
		s.pass(aSweep)
		s.configure(b)
		s.pass(aSweep)
		b.wantStatus("behind/never_delivered")
	})
}

func TestWrongCodeSends(t *testing.T) {
	replace := func(b *binding) sim.RunSpec { return sim.RunSpec{Replace: []string{b.address}} }
	t.Run("in an apply that errors elsewhere", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.coded()
			b.rotate()
			b.ship(wrongCode())
			s.pass(aSweep)
			b.drift(true)
			b.ws.FailApplies(sim.ApplyFailure{Times: 1, Addresses: []string{bystander}})
			b.apply(replace(b))
			equal(t, "sends", len(b.ws.Sends()), 2)
			b.ship(codeWith())
			s.pass(2 * aSweep)
			b.wantStatus("behind/never_delivered")
		})
	})
	t.Run("in a run that is confirmed after the mend was read", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.coded()
			b.rotate()
			b.ws.Upload(wrongCode())
			wrong := b.ws.QueueRun(replace(b))
			s.pass(aSweep)
			b.wantStatus("broken/wrong_secret")
			b.ship(codeWith())
			s.pass(aSweep)
			check(t, b.ws.Confirm(wrong))
			s.pass(2 * aSweep)
			equal(t, "the last send's run", b.ws.LastSend(b.address).RunID, wrong)
			b.wantStatus("behind/never_delivered")
		})
	})
	t.Run("in such a run, which is no delivery either", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.db()
			b.ship(wrongCode())
			s.start()
			b.setCounter(8)
			wrong := b.ws.QueueRun(sim.RunSpec{})
			s.pass(aSweep)
			b.ship(codeWith())
			s.pass(aSweep)
			b.wantStatus("behind/never_delivered")
			check(t, b.ws.Confirm(wrong))
			s.pass(2 * aSweep)
			equal(t, "the last send's run", b.ws.LastSend(b.address).RunID, wrong)
			b.wantStatus("behind/never_delivered")
		})
	})
	t.Run("before our run is seen to have ended", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.coded("apply: manual")
			b.rotate()
			s.stop()
			check(t, b.ws.Confirm(b.lastRun().ID))
			s.pass(time.Minute)
			b.ship(wrongCode())
			b.apply(replace(b))
			s.start()
			s.pass(aSweep)
			b.wantStatus("broken/wrong_secret")
			b.ship(codeWith())
			s.pass(2 * aSweep)
			b.wantStatus("behind/never_delivered")
		})
	})
}

func TestAnUploadIsNotTakenForTheMendOfAVariable(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded()
		b.rotate()
		b.ws.SetVariable(sim.Variable{Key: "stage", Value: "dev"})
		b.apply(sim.RunSpec{})
		s.pass(aSweep)
		b.wantStatus("broken/wrong_secret")
		s.stop()
		// Between two sweeps: an unrelated upload whose run sends kv-dev's secret, then the variable is mended.
		b.ws.Upload(codeWith().With("more.tf", `variable "x" { default = 1 }`))
		b.ws.QueueRun(sim.RunSpec{AutoApply: true, Replace: []string{b.address}})
		s.pass(30 * time.Second)
		equal(t, "sends", len(b.ws.Sends()), 2)
		b.ws.SetVariable(sim.Variable{Key: "stage", Value: "prod"})
		s.start()
		s.pass(2 * aSweep)
		b.wantCode("matches")
		b.wantStatus("behind/never_delivered")
	})
}

func TestWrongCodeSendsWhileOurRunCannotBeRead(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded("apply: manual")
		b.rotate()
		heal := s.world.Inject(sim.Fault{Op: sim.OpReadRun, Hook: sim.Status(http.StatusServiceUnavailable)})
		check(t, b.ws.Confirm(b.lastRun().ID))
		s.pass(time.Minute)
		b.ship(wrongCode())
		b.apply(sim.RunSpec{Replace: []string{b.address}})
		s.pass(aSweep)
		heal()
		s.pass(2 * aSweep)
		b.wantStatus("broken/wrong_secret")
		b.ship(codeWith())
		s.pass(2 * aSweep)
		b.wantStatus("behind/never_delivered")
	})
}
