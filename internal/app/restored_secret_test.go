package app_test

import (
	"testing"
	"time"
)

func TestRestoredSecretIsAChange(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		backup := b.newest()
		s.start()
		b.rotate()
		s.vault.Restore(backup)
		noticed := time.Now()
		// Events bring listings forward, and confirm nothing.
		for range 2 {
			s.deliver(backup.Event())
			s.pass(aWhile)
			b.wantStatus("unknown")
		}
		s.kill()
		s.start()
		freeze := s.freeze("*", 0)
		s.pass(aWhile)
		equal(s.t, "behind since it was noticed", b.shown().Since.Sub(noticed) < time.Second && !b.shown().Since.Before(noticed), true)
		s.unfreeze(freeze)
		s.pass(2 * aSweep)
		b.want("applied 8", "applied 9")
		b.wantLanded(9)
	})
}

func TestRestoredSecretLiftsADiscard(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		backup := b.newest()
		b.drift(true)
		s.start()
		b.rotate()
		check(s.t, b.ws.Discard(b.lastRun().ID))
		b.drift(false)
		s.pass(aWhile)
		s.vault.Restore(backup)
		s.pass(2 * aSweep)
		b.wantLanded(9)
	})
}

func TestRestoredSecretLeavesItsProducerToAPerson(t *testing.T) {
	play(t, func(s *scene) {
		p, consumer := s.renewed("{every: 90d}")
		backup := p.newest()
		s.start()
		s.pass(time.Hour + aWhile)
		s.vault.Restore(backup)
		s.pass(3 * aSweep)
		p.want("applied 8")
		p.wantStatus("behind/changed_outside")
		consumer.wantLanded(5)
	})
}

func TestBindingThatComesDuringARestoreIsBehindAndStartsNoRun(t *testing.T) {
	play(t, func(s *scene) {
		b, late := s.db(), s.bind("db", "app-prod", 1).unfile()
		backup := b.newest()
		s.start()
		b.rotate()
		s.vault.Restore(backup)
		late.create()
		late.wantStatus("unknown")
		s.pass(2 * aSweep)
		b.wantLanded(9)
		late.wantStatus("behind/never_delivered")
		late.wantRuns(1)
	})
}
