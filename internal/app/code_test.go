package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// inCode stands in code, in variables and in tfvars files, and must be shown nowhere.
const inCode = "planted-in-the-code"

// dbCode is the code of the binding db. Its vault is kv-prod unless the variable stage says otherwise.
const dbCode = `
variable "db_version" { type = number }
variable "stage" { default = "prod" }
variable "note" { default = "` + inCode + `" }

data "azurerm_key_vault" "main" {
  name = "kv-${var.stage}"
}

ephemeral "azurerm_key_vault_secret" "db" {
  name         = "db"
  key_vault_id = data.azurerm_key_vault.main.id
}

resource "postgresql_role" "db" {
  comment             = var.note
  password_wo         = ephemeral.azurerm_key_vault_secret.db.value
  password_wo_version = var.db_version
}
`

// codeWith returns dbCode after some replacements, given as pairs of old and new.
func codeWith(oldNew ...string) sim.Files {
	return sim.Files{"main.tf": strings.NewReplacer(oldNew...).Replace(dbCode), "note.auto.tfvars": `note = "` + inCode + `"`}
}

func wrongCode() sim.Files { return codeWith(`= "db"`, `= "api"`) }

// moduleCall returns code that has all of dbCode in a module of the registry.
func moduleCall(source string) sim.Files {
	return sim.Files{"main.tf": fmt.Sprintf("variable \"db_version\" {}\nmodule \"db\" {\n source = %q\n version = \"~> 1.0\"\n db_version = var.db_version\n}", source)}
}

// ship has a person upload code and apply it.
func (b *binding) ship(files sim.Files) {
	b.ws.UploadAndApply(files)
	b.pass(time.Minute)
}

// coded starts a server with the binding db, whose code is right.
func (s *scene) coded(settings ...string) *binding {
	b := s.db(settings...)
	b.ws.SetVariable(sim.Variable{Key: "note", Value: inCode})
	b.ship(codeWith())
	s.start()
	b.wantCode("matches")
	return b
}

func (b *binding) wantCode(result string, says ...string) {
	b.t.Helper()
	shown := b.shown()
	equal(b.t, "code of "+b.name, string(shown.Code), result)
	contains(b.t, "code_message", shown.CodeMessage, says...)
}

func (s *scene) downloads() int { return s.calls(sim.OpDownloadConfiguration) }

func TestCodeThatContradictsABindingBlocksItUntilItIsMended(t *testing.T) {
	shipping := func(files sim.Files) func(*binding) { return func(b *binding) { b.ship(files) } }
	setting := func(stage string) func(*binding) {
		return func(b *binding) { b.ws.SetVariable(sim.Variable{Key: "stage", Value: stage}) }
	}
	mended := shipping(codeWith())
	const immutable = `resource "kubernetes_secret_v1" "copy" {
  immutable        = true
  data_wo          = { password = ephemeral.azurerm_key_vault_secret.db.value }
  data_wo_revision = var.db_version
}`
	for name, test := range map[string]struct {
		cause, mend  func(*binding)
		reason, says string
	}{
		"another secret":             {shipping(wrongCode()), mended, "wrong_secret", "kv-prod/api"},
		"a variable that no run had": {setting("dev"), setting("prod"), "wrong_secret", "kv-dev/db"},
		"a fixed version":            {shipping(codeWith(`= "db"`, "= \"db\"\n version = \"0123\"")), mended, "secret_pinned", "main.tf:"},
		"a literal":                  {shipping(codeWith("ephemeral.azurerm_key_vault_secret.db.value", `"`+inCode+`"`)), mended, "value_not_from_vault", "main.tf:"},
		"an immutable secret":        {shipping(codeWith().With("more.tf", immutable)), mended, "cannot_rotate", "more.tf:2"},
		"a variable without a value": {shipping(codeWith().With("more.tf", `variable "region" {}`)), mended, "input_missing", "region"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.coded()
				test.cause(b)
				b.rotate()
				b.want("blocked/" + test.reason)
				b.wantCode("differs", test.says)
				s.wantNoWrites()

				test.mend(b)
				s.pass(aSweep)
				b.wantOnce(8)
				b.wantCode("matches")
			})
		})
	}
}

func TestASweepFindsCodeThatWasPushed(t *testing.T) {
	play(t, func(s *scene) {
		channel := s.listen("webhook")
		b := s.coded()
		b.ws.Upload(wrongCode())
		s.pass(aSweep)
		b.wantStatus("broken/wrong_secret")

		b.ship(codeWith())
		s.pass(aSweep)
		b.wantStatus("adopted")
		channel.wantNotices("binding.broken/wrong_secret", "binding.recovered")
	})
}

func TestVerifyCodeOffBlocksNothing(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded()
		b.ship(wrongCode())
		b.rotate()
		b.want("blocked/wrong_secret")

		b.settings = []string{"verify_code: false"}
		s.reload()
		s.pass(aWhile)
		b.wantOnce(8)
		b.wantCode("differs")
	})
}

func TestCodeThatIsUploadedAfterTheBump(t *testing.T) {
	late := func(b *binding, files sim.Files) {
		b.before(sim.OpCreateRun, func() { b.ws.Upload(files) })
		b.rotate()
	}
	t.Run("has the bump taken back if it differs", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.coded("apply: always")
			late(b, wrongCode())
			b.want("blocked/wrong_secret")
			b.wantRuns(7, sim.RunDiscarded)

			b.ship(codeWith())
			s.pass(aSweep)
			b.wantLanded(9)
		})
	})
	t.Run("lands if it matches", func(t *testing.T) {
		play(t, func(s *scene) {
			b := s.coded("apply: always")
			late(b, codeWith("comment ", "name "))
			b.wantOnce(8)
			equal(t, "downloads", s.downloads(), 2)
		})
	})
}

func TestAHeldRunIsDiscardedOnceItsCodeIsSeenToDiffer(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded("apply: manual")
		b.ship(wrongCode())
		heal := s.world.Inject(sim.Fault{Op: sim.OpReadArchive, Hook: sim.Status(http.StatusBadGateway)})
		b.rotate()
		b.want("held/manual_apply 8")
		heal()
		s.pass(aSweep)
		b.want("blocked/wrong_secret")
		b.wantRuns(7, sim.RunDiscarded)
	})
}

func TestAVariableThatChangesDuringTheBumpIsSeen(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded()
		s.before(sim.OpUpdateVariable, func() { b.ws.SetVariable(sim.Variable{Key: "stage", Value: "dev"}) })
		b.rotate()
		b.want("blocked/wrong_secret 8")
		b.wantRuns(8)
	})
}

func TestCodeThatIsPushedDuringOurRunIsReadAfterIt(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded("apply: manual")
		b.rotate()
		b.ws.Upload(wrongCode())
		s.pass(aSweep)
		check(t, b.ws.Confirm(b.lastRun().ID))
		s.pass(aWhile)
		b.want("applied 8")
		b.wantStatus("broken/wrong_secret")
	})
}

func TestABumpUnderWrongCodeIsTakenBackIfThePlanErrors(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded()
		s.before(sim.OpCreateRun, func() { b.ws.Upload(wrongCode()); b.ws.FailPlans(1) })
		b.rotate()
		b.want("blocked/wrong_secret")
		equal(t, "counter", b.ws.Variable(b.variable).Value, "7")
	})
}

func TestAnInputThatPeoplePassWithEachRunIsMissing(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded()
		b.ws.Upload(codeWith().With("more.tf", `variable "region" {}`))
		b.apply(sim.RunSpec{Variables: []sim.Variable{{Key: "region", Value: `"eu"`, HCL: true}}})
		s.pass(aSweep)
		b.wantCode("differs", "People pass")
		b.ship(codeWith())
		s.pass(aSweep)
		b.wantStatus("adopted")
	})
}

func TestABumpThatARunAheadHasAppliedIsNotTakenBack(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded()
		s.before(sim.OpCreateRun, func() { b.ws.UploadAndApply(wrongCode()) })
		b.rotate()
		s.pass(aSweep)
		b.apply(sim.RunSpec{})
		equal(t, "wrong sends", len(b.ws.Sends()), 1)
	})
}
