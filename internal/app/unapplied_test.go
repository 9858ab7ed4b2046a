package app_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

func TestCodeThatNobodyHasApplied(t *testing.T) {
	// reject has a person discard the run of a commit.
	reject := func(b *binding) {
		b.ws.Upload(codeWith().With("outputs.tf", `output "stage" { value = var.stage }`))
		run := b.ws.QueueRun(sim.RunSpec{})
		b.pass(time.Minute)
		check(b.t, b.ws.Discard(run))
	}
	t.Run("is held until a person confirms it", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.coded("hold_timeout: 5m")
			reject(b)
			b.rotate()
			b.want("held/unapplied_code 8")
			s.pass(aSweep)
			b.retry()
			b.want("held/unapplied_code 9")

			check(t, b.ws.Confirm(b.lastRun().ID))
			s.pass(aWhile)
			b.rotate()
			b.want("applied 9", "applied 10")
			equal(t, "run lists", s.calls(sim.OpListRuns), 1)
		})
	})
	t.Run("lands once somebody has, though a later run hides that", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.coded("hold_timeout: 1m")
			s.top = []string{"sweep_interval: 1h"}
			s.restart()
			reject(b)
			b.rotate()
			b.want("failed/hold_expired 8")

			b.setCounter(7)
			b.ws.QueueRun(sim.RunSpec{AutoApply: true})
			b.ws.QueueRun(sim.RunSpec{AutoApply: true, RefreshOnly: true})
			s.pass(time.Minute)
			b.retry()
			b.wantLanded(9)
		})
	})
}

func TestAReloadDuringThePlansDownloadHoldsUnappliedCode(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded("apply: always")
		b.ws.Upload(codeWith("comment ", "name "))
		s.world.Inject(sim.Fault{Op: sim.OpReadRedactedPlan, Times: 1, Hook: sim.Slow(3 * time.Second)})
		b.ask(false)
		s.until("the plan", func() bool { return s.calls(sim.OpReadRedactedPlan) == 1 })
		b.settings = nil
		s.reload()
		s.pass(aWhile)
		b.want("held/unapplied_code 8")
	})
}
