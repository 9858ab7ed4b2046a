package app_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// configure reloads with just these bindings, and gives the server a while.
func (s *scene) configure(bindings ...*binding) {
	s.bindings = bindings
	s.reload()
	s.pass(aWhile)
}

func TestTwoTyposMendedOneAtATime(t *testing.T) {
	play(t, func(s *scene) {
		first, second := s.db(), s.bind("db", "app-prod", 1)
		first.workspaceAs, second.workspaceAs = "tpyo", "tpoy"
		s.start()
		first.rotate()
		first.workspaceAs, second.workspaceAs = "", ""
		s.configure(first)
		s.configure(first, second)
		first.wantOnce(8)
		second.wantOnce(2)
	})
}

func TestRemovedBindingsReturnOneAtATime(t *testing.T) {
	for name, strangerFirst := range map[string]bool{"by themselves": false, "after a newcomer has inherited": true} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				first, second := s.db(), s.bind("db", "app-prod", 1)
				s.start()
				s.deliver(first.change())
				s.pass(time.Second)
				s.configure()
				if strangerFirst {
					s.configure(s.bind("db", "batch-prod", 1))
				}
				s.configure(append(s.bindings, first)...)
				s.configure(append(s.bindings, second)...)
				first.wantLanded(8)
				second.wantLanded(2)
			})
		})
	}
}

func TestRightBindingIsAddedBeforeTheTypoIsRemoved(t *testing.T) {
	play(t, func(s *scene) {
		wrong := s.db()
		right := *wrong
		wrong.variableAs = "tpyo"
		s.start()
		wrong.rotate()
		s.configure(wrong, &right)
		s.wantNoWrites()
		s.configure(&right)
		right.wantLanded(8)
	})
}

func TestBindingThatReturnsResumesItsRetry(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("retry_delay: 10m")
		b.ws.FailPlans(1)
		s.start()
		b.rotate()
		s.configure()
		b.want("failed/binding_removed 8")
		s.configure(b)
		s.pass(10 * time.Minute)
		b.want("applied 9")
	})
}

func TestRespellingAWorkspaceDuringARunCostsNoBump(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.deliver(b.change())
		s.until("the run", func() bool { return len(b.ourRuns()) > 0 })
		b.workspaceAs = b.ws.ID()
		s.configure(b)
		b.wantOnce(8)
		equal(s.t, "the rotation's binding", b.last().BindingID, b.shown().ID)
	})
}

func TestCanceledChangeIsInheritedAndNotStarted(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.variableAs = "tpyo"
		s.start()
		b.rotate()
		b.post("cancel", "", 200)
		b.variableAs = ""
		s.configure(b)
		b.wantStatus("behind/canceled")
		s.wantNoWrites()
	})
}

func TestRunOfADeletedWorkspaceEndsWithItsBinding(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("apply: manual")
		s.start()
		b.rotate()
		b.ws.Delete()
		s.pass(aWhile)
		s.configure()
		b.want("failed/binding_removed 8")
	})
}

func TestAdoptBeforeWorksAfterAStartWithoutIt(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.vault.SetWith("db", sim.VersionSpec{Age: time.Hour})
		s.start()
		equal(s.t, "statuses", s.statuses(), map[api.Status]int{api.StatusAdopted: 1})
		s.adoptBefore = time.Now().Add(-2 * time.Hour)
		for range 2 {
			s.stop()
			s.start()
			s.pass(aWhile)
			b.wantOnce(8)
		}
	})
}

func TestMendingATypoDeliversTheBlockedChange(t *testing.T) {
	tests := map[string]struct {
		misspell func(*binding, string)
		blocked  string
	}{
		"variable":  {func(b *binding, as string) { b.variableAs = as }, "blocked/variable_missing"},
		"workspace": {func(b *binding, as string) { b.workspaceAs = as }, "blocked/workspace_not_found"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				tt.misspell(b, "tpyo")
				s.start()
				b.rotate()
				b.want(tt.blocked)

				tt.misspell(b, "another-tpyo")
				s.reload()
				s.pass(aWhile)
				tt.misspell(b, "")
				s.stop()
				s.start()
				s.pass(aWhile)
				var all []string
				for _, r := range s.rotations(api.ListRotationsParams{}) {
					all = append(all, brief(r))
				}
				equal(s.t, "rotations", all, []string{"canceled/binding_removed", "canceled/binding_removed", "applied 8"})
				b.wantRuns(8, sim.RunApplied)
				b.wantLanded(8)
			})
		})
	}
}

func TestMendingAnUnwiredVariableDeliversTheChange(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.variableAs = "unused"
		b.ws.SetVariable(sim.Variable{Key: "unused", Value: "1"})
		s.start()
		b.rotate()
		b.variableAs = ""
		s.reload()
		s.pass(aWhile)
		b.want("failed/no_effect 2", "applied 8")
		b.wantLanded(8)
	})
}

func TestChangeWhileABindingWasRemoved(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.bindings = nil
		s.reload()
		b.rotate()
		s.pass(aSweep)
		listings := s.calls(sim.OpListVersions)
		s.pass(aSweep)
		equal(s.t, "listings of an unbound secret", s.calls(sim.OpListVersions), listings)
		s.wantNoWrites()

		s.bindings = []*binding{b}
		s.reload()
		s.pass(aWhile)
		b.wantOnce(8)
	})
}

func TestWhatWasInheritedIsNotInheritedAgain(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.workspaceAs = "tpyo"
		s.start()
		b.workspaceAs = ""
		s.reload()
		b.rotate()
		newcomer := s.bind("db", "app-prod", 1)
		s.reload()
		s.pass(aWhile)
		newcomer.wantStatus("adopted")
		newcomer.wantRuns(1)
	})
}

func TestRemovedBindingsRunFinishes(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.deliver(b.change())
		s.until("the run", func() bool { return len(b.ourRuns()) > 0 })
		s.bindings = nil
		s.reload()
		s.pass(aWhile)
		b.want("applied 8")
		equal(s.t, "bindings", s.statuses(), nil)
	})
}

func TestRemovedBindingGetsNoRetry(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("retry_delay: 10m")
		b.ws.FailPlans(1)
		s.start()
		b.rotate()
		s.bindings = nil
		s.reload()
		s.pass(time.Hour)
		b.want("failed/binding_removed 8")
		b.wantRuns(8, sim.RunErrored)
		b.post("retry", "", 409)
	})
}
