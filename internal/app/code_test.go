package app_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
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

// wantUses checks every use, as "workspace status".
func (s *scene) wantUses(want ...string) {
	s.t.Helper()
	res, err := s.api().ListUsesWithResponse(s.t.Context(), &api.ListUsesParams{})
	check(s.t, err)
	var got []string
	for _, use := range res.JSON200.Uses {
		got = append(got, use.Workspace+" "+string(use.Status))
	}
	equal(s.t, "uses", got, want)
}

func TestCodeThatContradictsABindingBlocksItUntilItIsMended(t *testing.T) {
	shipping := func(files sim.Files) func(*binding) { return func(b *binding) { b.ship(files) } }
	setting := func(stage string) func(*binding) {
		return func(b *binding) { b.ws.SetVariable(sim.Variable{Key: "stage", Value: stage}) }
	}
	mended := shipping(codeWith())
	for name, test := range map[string]struct {
		cause, mend  func(*binding)
		reason, says string
	}{
		"another secret":             {shipping(wrongCode()), mended, "wrong_secret", "kv-prod/api"},
		"a variable that no run had": {setting("dev"), setting("prod"), "wrong_secret", "kv-dev/db"},
		"a fixed version":            {shipping(codeWith(`= "db"`, "= \"db\"\n version = \"0123\"")), mended, "secret_pinned", "main.tf:"},
		"a literal":                  {shipping(codeWith("ephemeral.azurerm_key_vault_secret.db.value", `"`+inCode+`"`)), mended, "value_not_from_vault", "main.tf:"},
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

func TestWhatWrongCodeSentBeforeDoesNotCount(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		b.rotate()
		b.wantOnce(8)
		b.ship(wrongCode())
		s.pass(aSweep)
		b.wantStatus("broken/wrong_secret")

		b.ship(codeWith())
		s.pass(aSweep)
		b.wantStatus("behind/never_delivered")
		b.ask(false)
		s.pass(aWhile)
		b.wantLanded(9)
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

func TestABumpThatWrongCodeDeliversIsNoProof(t *testing.T) {
	play(t, func(s *scene) {
		b := s.coded("retries: 0")
		b.ws.FailPlans(1)
		b.rotate()
		b.want("failed/run_errored 8")

		b.ship(wrongCode())
		s.pass(aSweep)
		equal(t, "number in state", b.ws.Resource(b.address).Version, 8)
		b.want("failed/run_errored 8")

		b.ship(codeWith())
		s.pass(aSweep)
		b.want("failed/run_errored 8")
		b.retry()
		b.wantLanded(9)
	})
}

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
		s.world.Inject(sim.Fault{Op: sim.OpReadArchive, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
			time.Sleep(10 * time.Second)
			return act(), nil
		}})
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
		b.ship(sim.Files{"main.tf": fmt.Sprintf("variable \"db_version\" {}\nmodule \"db\" {\n source = %q\n version = \"~> 1.0\"\n db_version = var.db_version\n}", source)})
		s.start()
		s.pass(day + time.Hour)
		b.wantCode("matches")
		equal(t, "downloads", s.downloads(), 1)

		s.world.PublishModule("role/postgresql", "1.1.0", wrongCode())
		s.pass(day)
		b.wantStatus("broken/wrong_secret")
	})
}

func TestAUseThatRotationsMiss(t *testing.T) {
	play(t, func(s *scene) {
		channel := s.listen("webhook")
		reports := s.bind("db", "reports", 3)
		reports.unfiled = true
		reports.ship(codeWith())
		b := s.coded()
		s.wantUses("db-prod bound", "reports unbound")
		b.rotate()
		equal(t, "missed", len(b.last().Missed), 1)
		equal(t, "address", b.last().Missed[0].Address, reports.address)

		s.pass(aSweep)
		s.restart()
		s.pass(aSweep)
		channel.wantNotices("use.missed/unbound")

		s.top = append(s.top, `ignore_uses: [{workspace: "rep*"}]`)
		s.reload()
		s.pass(time.Second)
		s.wantUses("db-prod bound", "reports ignored")
		equal(t, "missed", len(b.last().Missed), 0)

		s.top, reports.unfiled = s.top[:len(s.top)-1], false
		s.reload()
		s.pass(time.Second)
		s.wantUses("db-prod bound", "reports bound")
		equal(t, "downloads", s.downloads(), 2)
	})
}

func TestUsesGoWithTheirWorkspace(t *testing.T) {
	for name, leave := range map[string]func(*binding){
		"that is deleted":         func(b *binding) { b.ws.Delete() },
		"that is renamed":         func(b *binding) { b.ws.Rename("old-reports") },
		"that is no longer named": func(b *binding) { b.terraform = []string{"workspaces: []"}; b.restart() },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				s.terraform = []string{`workspaces: ["rep*"]`}
				reports := s.bind("db", "reports", 3)
				reports.unfiled = true
				s.world.AddWorkspace(sim.WorkspaceSpec{Name: "other", Code: codeWith()})
				s.coded()
				s.wantUses("db-prod bound", "reports unread")
				leave(reports)
				s.pass(aSweep)
				s.wantUses("db-prod bound")
			})
		})
	}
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
