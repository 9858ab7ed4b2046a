package app_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

const producerCode = `
variable "db_version" { type = number }
data "azurerm_key_vault" "main" { name = "kv-prod" }
ephemeral "random_password" "db" { length = 32 }
resource "azurerm_key_vault_secret" "db" {
  name             = "db"
  key_vault_id     = data.azurerm_key_vault.main.id
  value_wo         = ephemeral.random_password.db.result
  value_wo_version = var.db_version
}
resource "postgresql_role" "db" {
  password_wo         = ephemeral.random_password.db.result
  password_wo_version = var.db_version
}
`

func TestAResourceOnAProducersCounterIsMadeAnew(t *testing.T) {
	t.Run("without the secret", func(t *testing.T) {
		play(t, func(s *scene) {
			channel := s.listen("webhook")
			p, consumer := s.renewed("{every: 90d}")
			s.start()
			p.apply(sim.RunSpec{Replace: []string{p.address}})
			s.pass(aSweep)
			equal(t, "the vault and the role agree", p.agrees(), false)
			p.wantStatus("behind/resource_recreated")
			s.pass(time.Hour)
			s.wantNoWrites()

			p.ask(false)
			s.pass(2 * aSweep)
			p.wantRenewed(8, 2)
			consumer.wantLanded(4)
			channel.wantNotices("binding.resource_recreated/resource_recreated", "binding.recovered")
		})
	})
	t.Run("and a resource of no counter is no matter", func(t *testing.T) {
		play(t, func(s *scene) {
			p, _ := s.renewed("{}")
			s.start()
			p.apply(sim.RunSpec{Replace: []string{bystander}})
			s.pass(aSweep)
			p.wantStatus("adopted")
		})
	})
}

func TestARecreationIsNotLostToARenewalThatCameBefore(t *testing.T) {
	play(t, func(s *scene) {
		p := s.produce("db", "db-prod", day, "{}")
		s.start()
		var heal func()
		s.before(sim.OpApplyRun, func() {
			heal = s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: sim.Status(http.StatusServiceUnavailable)})
		})
		p.ask(false)
		s.pass(aWhile)
		p.apply(sim.RunSpec{Replace: []string{p.address}})
		s.pass(aSweep)
		heal()
		s.pass(aSweep)
		p.want("applied 8")
		p.wantStatus("behind/resource_recreated")
	})
}

func TestARecreationWhileTheProducerIsBrokenShowsLater(t *testing.T) {
	play(t, func(s *scene) {
		p := s.produce("db", "db-prod", day, "{}")
		s.produce("api", "db-prod", day, "{}")
		p.ws.AttachSet(sim.VariableSet{Name: "all", Priority: true, Variables: []sim.Variable{{Key: p.variable, Value: "7"}}})
		s.start()
		p.apply(sim.RunSpec{Replace: []string{p.address}})
		s.pass(aSweep)
		p.wantStatus("broken/variable_shadowed")
		p.ws.DetachSet("all")
		s.pass(aSweep)
		p.wantStatus("behind/resource_recreated")
	})
}

func TestARecreationAheadOfOurHeldRun(t *testing.T) {
	play(t, func(s *scene) {
		p := s.produce("db", "db-prod", day, "{}")
		api := s.sibling(3, "apply: manual")
		s.start()
		theirs := p.ws.QueueRun(sim.RunSpec{Replace: []string{p.address}})
		s.pass(time.Minute)
		api.rotate()
		api.want("running/behind_run 4")
		check(t, p.ws.Confirm(theirs))
		s.pass(2 * aSweep)
		api.want("held/manual_apply 4")
		equal(t, "agree", p.agrees(), false)
		p.wantStatus("behind/resource_recreated")
	})
}

func TestARecreationWhosePlanIsAbsentOnce(t *testing.T) {
	for name, fault := range map[string]sim.Fault{
		"404": {Op: sim.OpReadRedactedPlan, Times: 1, Hook: sim.Status(http.StatusNotFound)},
		"204": {Op: sim.OpReadRedactedPlan, Times: 1, Hook: sim.Status(http.StatusNoContent)},
		"503": {Op: sim.OpReadRedactedPlan, Times: 1, Hook: sim.Status(http.StatusServiceUnavailable)},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				p := s.produce("db", "db-prod", day, "{}")
				s.pass(time.Minute)
				s.start()
				p.ask(false)
				s.pass(aSweep)
				s.world.Inject(fault)
				p.apply(sim.RunSpec{Replace: []string{p.address}})
				s.pass(3 * aSweep)
				p.wantStatus("behind/resource_recreated")
			})
		})
	}
}

func TestARecreationInAnApplyThatErrorsElsewhere(t *testing.T) {
	play(t, func(s *scene) {
		p := s.produce("db", "db-prod", day, "{}")
		s.start()
		p.ask(false)
		s.pass(aWhile)
		p.drift(true)
		p.ws.FailApplies(sim.ApplyFailure{Times: 1, Addresses: []string{bystander}})
		p.apply(sim.RunSpec{Replace: []string{p.address}})
		p.apply(sim.RunSpec{})
		s.pass(2 * aSweep)
		equal(t, "agree", p.agrees(), false)
		p.wantStatus("behind/resource_recreated")
	})
}

func TestAReplacementUnderACounterAtZero(t *testing.T) {
	t.Run("first day, replaced since", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.bind("db", "db-prod", 0)
			b.apply(sim.RunSpec{})
			b.ship(codeWith())
			s.vault.Set("db")
			s.pass(time.Hour)
			b.apply(sim.RunSpec{Replace: []string{b.address}})
			equal(t, "sent", b.ws.LastSend(b.address).SecretVersion, b.newest().ID)
			s.start()
			s.pass(aSweep)
			b.wantCode("matches")
			b.wantStatus("adopted")
		})
	})
	t.Run("a producer's role is replaced", func(t *testing.T) {
		play(t, func(s *scene) {
			p := s.produce("db", "db-prod", day, "{}")
			p.setCounter(0)
			p.ship(sim.Files{"main.tf": producerCode})
			equal(t, "agree", p.agrees(), true)
			s.pass(time.Hour)
			s.start()
			p.wantCode("matches")
			p.apply(sim.RunSpec{Replace: []string{p.address}})
			s.pass(2 * aSweep)
			equal(t, "agree", p.agrees(), false)
			p.wantStatus("behind/resource_recreated")
		})
	})
}
