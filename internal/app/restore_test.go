package app_test

import (
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// backUp copies the running server's database, and returns how to start again from that copy.
func (s *scene) backUp() (restore func()) {
	backup := filepath.Join(s.dir, "backup.db")
	s.alterDatabase(`VACUUM INTO '` + backup + `'`)
	return func() {
		s.stop()
		s.database = backup
		s.start()
		s.pass(aWhile)
	}
}

func TestOldBackupRepeatsTheChangesSinceInOneBump(t *testing.T) {
	play(t, func(s *scene) {
		b, unchanged := s.db(), s.sibling(20)
		s.start()
		restore := s.backUp()
		b.rotate()
		b.rotate()
		restore()
		b.want("applied 10")
		b.wantLanded(10)
		unchanged.want()
	})
}

func TestBackupOfARunUnderWayRepeatsNothing(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.deliver(b.change())
		s.until("the run", func() bool { return len(b.ourRuns()) > 0 })
		restore := s.backUp()
		s.pass(aWhile)
		restore()
		b.wantOnce(8)
	})
}

func TestRunThatABackupDoesNotKnowIsLeftToAPerson(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("apply: manual")
		s.start()
		restore := s.backUp()
		b.rotate()
		unknown := b.lastRun()
		restore()
		b.want("running/behind_run 9")
		check(s.t, b.ws.Discard(unknown.ID))
		s.pass(aWhile)
		b.want("held/manual_apply 9")
	})
}

func TestStartWithoutTheDatabaseGoesOnFromTheWorkspacesCounter(t *testing.T) {
	play(t, func(s *scene) {
		b, unchanged := s.db(), s.sibling(20)
		s.start()
		b.rotate()
		s.stop()
		s.adoptBefore, s.database = time.Now(), filepath.Join(s.dir, "new.db")
		s.pass(time.Hour)
		b.change()
		s.pass(time.Hour)
		s.start()
		s.pass(aWhile)
		b.want("applied 9")
		b.wantRuns(9, sim.RunApplied, sim.RunApplied)
		unchanged.want()
	})
}

func TestOldBackupRepeatsNoRenewal(t *testing.T) {
	play(t, func(s *scene) {
		p, _ := s.renewed("{every: 90d}")
		s.start()
		restore := s.backUp()
		s.pass(time.Hour + aWhile)
		restore()
		p.wantRuns(8, sim.RunApplied)
		p.wantStatus("behind/changed_outside")
	})
}

func TestAdoptBeforeWorksAfterAStartWithoutIt(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.vault.SetWith("db", sim.VersionSpec{Age: time.Hour})
		s.start()
		b.want()
		s.adoptBefore = time.Now().Add(-2 * time.Hour)
		for range 2 {
			s.stop()
			s.start()
			s.pass(aWhile)
			b.wantOnce(8)
		}
	})
}

func TestFrozenStartHoldsWhatTheDatabaseHasForgotten(t *testing.T) {
	for name, prepare := range map[string]func(*scene) (restart func()){
		"a restored database": (*scene).backUp,
		"a lost database": func(s *scene) func() {
			allWasWell := time.Now().Add(-time.Second)
			return func() {
				s.stop()
				s.adoptBefore, s.database = allWasWell, filepath.Join(s.dir, "new.db")
				s.start()
				s.pass(aWhile)
			}
		},
	} {
		forgetFreeze := func(s *scene, frozen bool) *binding {
			b := s.db()
			s.start()
			restart := prepare(s)
			s.freeze("db-prod", 0)
			b.rotate()
			s.frozen = frozen
			restart()
			return b
		}
		t.Run(name+" without the flag", func(t *testing.T) {
			play(t, func(s *scene) { forgetFreeze(s, false).wantOnce(8) })
		})
		t.Run(name+" with the flag", func(t *testing.T) {
			play(t, func(s *scene) {
				b := forgetFreeze(s, true)
				s.kill()
				s.start()
				freezes := s.freezes()
				equal(s.t, "freezes", len(freezes), 1)
				path := "/v1/freezes/" + freezes[0].ID
				equal(s.t, "status for an operator", s.send(http.MethodDelete, path, "", bearer(operatorToken)).status, http.StatusForbidden)
				b.want("pending/frozen")
				s.wantNoWrites()

				s.asAdmin(http.MethodDelete, path, "", http.StatusNoContent)
				s.pass(aWhile)
				b.wantOnce(8)
			})
		})
	}
}

func TestOperatorCannotEndAnAdminsFreeze(t *testing.T) {
	play(t, func(s *scene) {
		s.start()
		s.asAdmin(http.MethodPost, "/v1/freezes", `{"reason": "audit"}`, http.StatusCreated)
		res := s.send(http.MethodDelete, "/v1/freezes/"+s.freezes()[0].ID, "", bearer(operatorToken))
		equal(s.t, "status", res.status, http.StatusForbidden)
		contains(s.t, "the refusal", res.body, "Have an admin end it")
	})
}
