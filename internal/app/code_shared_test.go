package app_test

import (
	"testing"

	"github.com/wobump/wobump/internal/sim"
)

// twoRoles sends db and a second secret under one counter.
func twoRoles(second string) sim.Files {
	return codeWith().With("smtp.tf", `
ephemeral "azurerm_key_vault_secret" "smtp" {
  name         = "`+second+`"
  key_vault_id = data.azurerm_key_vault.main.id
}
resource "postgresql_role" "smtp" {
  password_wo         = ephemeral.azurerm_key_vault_secret.smtp.value
  password_wo_version = var.db_version
}`)
}

// sharedByTwoRoles starts the server with two bindings on one counter, whose code matches.
func (s *scene) sharedByTwoRoles(settings ...string) (db, smtp *binding) {
	db = s.db(settings...)
	smtp = db.onSameCounter(settings...)
	s.vault.Set("other")
	db.ship(twoRoles("smtp"))
	s.start()
	smtp.wantCode("matches")
	return db, smtp
}

func TestASharedCounterWaitsWhileANeighboursCodeIsWrong(t *testing.T) {
	t.Run("known before the bump", func(t *testing.T) {
		play(t, func(s *scene) {
			db, smtp := s.sharedByTwoRoles()
			db.ship(twoRoles("other"))
			smtp.edit(func(r *sim.Resource) { r.Secret = "kv-prod/other" })
			s.pass(aSweep)
			smtp.wantStatus("broken/wrong_secret")
			db.rotate()
			db.want("blocked/wrong_secret")
			db.wantRuns(7)

			db.ship(twoRoles("smtp"))
			s.pass(aSweep)
			db.wantLanded(8)
		})
	})
	t.Run("after the bump was taken back for it", func(t *testing.T) {
		play(t, func(s *scene) {
			db, smtp := s.sharedByTwoRoles("apply: always")
			s.before(sim.OpCreateRun, func() {
				db.ws.Upload(twoRoles("other"))
				smtp.edit(func(r *sim.Resource) { r.Secret = "kv-prod/other" })
			})
			s.deliver(db.change(), smtp.change())
			s.pass(aWhile)
			db.wantRuns(7, sim.RunDiscarded)
		})
	})
}

func TestASharedCounterWaitsWhileANeighbourWouldGetItsSecret(t *testing.T) {
	play(t, func(s *scene) {
		db, smtp := s.sharedByTwoRoles()
		db.ship(twoRoles("db"))
		smtp.edit(func(r *sim.Resource) { r.Secret = "kv-prod/db" })
		s.pass(aSweep)
		smtp.wantStatus("broken/wrong_secret")
		db.rotate()
		db.want("blocked/wrong_secret")
	})
}

func TestASharedCounterGoesOnOnceANeighboursResourceIsGone(t *testing.T) {
	play(t, func(s *scene) {
		db, smtp := s.sharedByTwoRoles()
		smtp.unwire()
		db.ship(codeWith())
		s.pass(aSweep)
		smtp.wantStatus("broken/wrong_secret")
		db.rotate()
		db.want("applied 8")
	})
}
