package app_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

func TestUnchangedCodeIsReadOnceAndCostsARotationNoCall(t *testing.T) {
	var calls [2]int
	for i, start := range []func(*scene) *binding{
		func(s *scene) *binding { return s.coded() },
		func(s *scene) *binding { b := s.db(); s.start(); return b },
	} {
		perform(t, func(s *scene) {
			b := start(s)
			s.pass(time.Minute)
			began := time.Now()
			b.rotate()
			calls[i] = len(s.callsSince(began, ""))

			s.pass(30 * time.Minute)
			b.rotate()
			s.restart()
			s.pass(aSweep)
			b.wantLanded(9)
			equal(t, "downloads", s.downloads(), 1)
			equal(t, "run lists", s.calls(sim.OpListRuns), 0)
		})
	}
	equal(t, "calls of a rotation with code", calls[0], calls[1])
}

func TestADownloadThatFailsDelaysARotationBriefly(t *testing.T) {
	for name, hook := range map[string]sim.Hook{"an error": sim.Status(http.StatusInternalServerError), "no answer": sim.NeverAnswer} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.coded()
				b.ship(codeWith("comment ", "name "))
				heal := s.world.Inject(sim.Fault{Op: sim.OpReadArchive, Hook: hook})
				b.ask(false)
				s.pass(30 * time.Second)
				equal(t, "runs", len(b.ourRuns()), 1)
				s.pass(aWhile)
				b.wantOnce(8)
				b.wantCode("unread", "could not be downloaded")

				heal()
				s.pass(aSweep)
				b.wantCode("matches")
			})
		})
	}
}

func TestADownloadThatFailsOnceStillBlocksWrongCode(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded()
		b.ship(wrongCode())
		s.world.Inject(sim.Fault{Op: sim.OpReadArchive, Times: 2, Hook: sim.Status(http.StatusBadGateway)})
		b.rotate()
		b.want("blocked/wrong_secret")
	})
}

func TestNeitherLoadNorABadTokenLetsWrongCodePass(t *testing.T) {
	for _, status := range []int{http.StatusTooManyRequests, http.StatusUnauthorized} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.coded()
				b.ship(wrongCode())
				heal := s.world.Inject(sim.Fault{Op: sim.OpDownloadConfiguration, Hook: sim.Status(status)})
				b.rotate()
				heal()
				s.pass(aWhile)
				b.want("blocked/wrong_secret")
				s.wantNoWrites()
			})
		})
	}
}

func TestARotationSharesADownloadThatIsUnderWay(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.ship(wrongCode())
		s.world.Inject(sim.Fault{Op: sim.OpReadArchive, Hook: sim.Slow(5 * time.Second)})
		s.launch()
		s.pass(time.Second)
		b.rotate()
		b.want("blocked/wrong_secret")
		equal(t, "downloads", s.downloads(), 1)
	})
}

func TestANewerModuleIsReadWithinADay(t *testing.T) {
	play(t, func(s *scene) {
		s.top = []string{"sweep_interval: 6h", "check_interval: 6h"}
		source := s.world.PublishModule("role/postgresql", "1.0.0", codeWith())
		b := s.db()
		b.ship(moduleCall(source))
		s.start()
		s.pass(day + time.Hour)
		b.wantCode("matches")
		equal(t, "downloads", s.downloads(), 1)

		s.world.PublishModule("role/postgresql", "1.1.0", wrongCode())
		s.pass(day)
		b.wantStatus("broken/wrong_secret")
	})
}

func TestReadingLeavesTheRateLimitToRotations(t *testing.T) {
	var took [2]time.Duration
	for i, others := range []int{0, 100} {
		perform(t, func(s *scene) {
			b := s.db()
			for n := range others {
				s.world.AddWorkspace(sim.WorkspaceSpec{Name: fmt.Sprint("other-", n)})
			}
			s.launch()
			s.pass(3 * time.Second)
			asked := b.ask(false)
			s.pass(time.Second)
			equal(t, "reading is under way", s.downloads() <= others, others > 0)
			s.pass(aWhile)
			took[i] = s.world.Calls(sim.OpCreateRun)[0].Time.Sub(asked.CreatedAt)
			equal(t, "downloads", s.downloads(), others+1)
		})
	}
	if took[1] > took[0]+250*time.Millisecond {
		t.Errorf("the run was created after %s, and after %s with nothing to read", took[1], took[0])
	}
}

func TestAFailureInTheBackgroundLiftsNoBlock(t *testing.T) {
	failOnce := sim.Fault{Op: sim.OpReadArchive, Times: 1, Hook: sim.Status(http.StatusBadGateway)}
	t.Run("after another commit", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.coded()
			b.ship(wrongCode())
			b.rotate()
			s.world.Inject(failOnce)
			b.ship(wrongCode().With("more.tf", ""))
			s.pass(2 * aSweep)
			b.want("blocked/wrong_secret")
		})
	})
	t.Run("at the first reading", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.db()
			b.ship(wrongCode())
			s.world.Inject(failOnce)
			s.start()
			b.rotate()
			b.want("blocked/wrong_secret")
		})
	})
}

func TestARotationsCodeIsReadBeforeSlowArchives(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.ship(wrongCode())
		b.unfiled, s.terraform = true, []string{`workspaces: ["big-*"]`}
		for _, name := range []string{"big-1", "big-2"} {
			s.world.AddWorkspace(sim.WorkspaceSpec{Name: name, Code: sim.Files{"main.tf": ""}})
			s.world.Inject(sim.Fault{Op: sim.OpReadArchive, Subject: name, Hook: sim.NeverAnswer})
		}
		s.launch()
		s.pass(time.Second)
		b.unfiled = false
		s.reload()
		b.ask(false)
		s.pass(10 * time.Second)
		b.want("blocked/wrong_secret")
	})
}

func TestAMendedModuleEndsTheBlockWithinASweep(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.ship(moduleCall(s.world.PublishModule("role/postgresql", "1.0.0", wrongCode())))
		s.start()
		b.rotate()
		b.want("blocked/wrong_secret")
		s.world.PublishModule("role/postgresql", "1.0.1", codeWith())
		s.pass(aSweep)
		b.wantOnce(8)
	})
}

func TestReadingGoesOnOnceTheChecksLeaveRoom(t *testing.T) {
	play(t, func(s *scene) {
		const workspaces = 40
		s.fleet(workspaces, 1)
		s.terraform = []string{"rate_limit: 3"}
		s.world.AddWorkspace(sim.WorkspaceSpec{Name: "reports"})
		s.launch()
		s.pass(3 * time.Minute)
		equal(t, "downloads", s.downloads(), workspaces+1)
	})
}
