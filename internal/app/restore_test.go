package app_test

import (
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
