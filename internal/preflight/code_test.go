package preflight_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/preflight"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/sim"
)

// sending returns code in which the counter v sends the secret of kv-prod that an expression names.
func sending(name string) sim.Files {
	return sim.Files{"main.tf": `
variable "v" { default = 1 }
variable "name" { default = "default" }
ephemeral "azurerm_key_vault_secret" "db" {
  name         = ` + name + `
  key_vault_id = "/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/kv-prod"
}
resource "postgresql_role" "app" {
  comment             = "planted-literal"
  password_wo         = ephemeral.azurerm_key_vault_secret.db.value
  password_wo_version = var.v
}`}
}

func TestEachBindingIsVerified(t *testing.T) {
	play(t, func(s *scene) {
		s.bind("right").ws.Upload(sending(`"right"`))
		s.bind("wrong").ws.Upload(sending(`"other"`))
		exempt := s.bind("exempt")
		exempt.ws.Upload(sending(`"other"`))
		exempt.DisregardsCode = true
		inSet := s.bind("in-set").ws
		inSet.Upload(sending("var.name"))
		inSet.AttachSet(sim.VariableSet{Name: "shared", Variables: []sim.Variable{{Key: "name", Value: "in-set"}, {Key: "unused", Value: "planted"}}})
		hidden := s.bind("hidden").ws
		hidden.Upload(sending("var.name"))
		hidden.Configure(func(set *sim.Settings) { set.Denied = sim.ReadVariableSets })
		s.bind("archived")

		results := s.check()
		s.want(results, "pass", "fault/wrong_secret", "warning/wrong_secret", "pass", "pass", "pass")
		var verdicts []code.Result
		for _, r := range results {
			verdicts = append(verdicts, r.Code.Result)
		}
		equal(s, "the verdicts", verdicts, []code.Result{code.Matches, code.Differs, code.Differs, code.Matches, code.Unread, code.Unread})
		s.says(results[1].Findings, "kv-prod/other")
		s.says(results[1].Findings, "afterwards run: wobump rotate kv-prod/wrong --workspace wrong --reason")
		equal(s, "whether the cause is told", strings.Contains(results[5].Code.Message, "was archived"), true)
	})
}

func TestAStoreThatHangsFailsNoBinding(t *testing.T) {
	play(t, func(s *scene) {
		s.fleet(60, 60)
		for _, b := range s.bindings {
			b.ws.Upload(sending(`"other"`))
		}
		s.world.Inject(sim.Fault{Op: sim.OpReadArchive, Hook: sim.NeverAnswer})
		began := time.Now()
		s.want(s.check(), slices.Repeat([]string{"pass"}, 60)...)
		if took := time.Since(began); took > 5*time.Minute {
			s.Errorf("on the stand-ins' clock it took %v", took)
		}
	})
}

func TestAFailedDownloadPassesOnlyWhereARotationWouldGoOn(t *testing.T) {
	for status, want := range map[int]string{
		http.StatusNotFound: "pass", http.StatusBadGateway: "pass",
		http.StatusTooManyRequests: "unchecked/terraform_unavailable", http.StatusUnauthorized: "fault/permission_denied",
	} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			play(t, func(s *scene) {
				s.bind("db").ws.Upload(sending(`"other"`))
				s.world.Inject(sim.Fault{Op: sim.OpDownloadConfiguration, Hook: sim.Status(status)})
				s.want(s.check(), want)
			})
		})
	}
}

func TestAnInterruptedDownloadIsNoPass(t *testing.T) {
	play(t, func(s *scene) {
		s.bind("db").ws.Upload(sending(`"other"`))
		ctx, interrupt := context.WithCancel(s.Context())
		s.before(sim.OpDownloadConfiguration, interrupt)
		s.want(s.run(ctx, s.newCheck()), "unchecked/interrupted")
	})
}

func TestTheUsesThatRotationsWouldMiss(t *testing.T) {
	play(t, func(s *scene) {
		s.bind("db").ws.Upload(sending(`"db"`).With("more.tf", `resource "postgresql_role" "fixed" {
  password_wo         = ephemeral.azurerm_key_vault_secret.db.value
  password_wo_version = 1
}`))
		for name, files := range map[string]sim.Code{
			"app": sending(`"db"`), "app-ignored": sending(`"db"`), "app-other-secret": sending(`"unbound"`), "app-archived": nil, "unmatched": sending(`"db"`),
		} {
			s.world.AddWorkspace(sim.WorkspaceSpec{Name: name, Code: files, Variables: []sim.Variable{{Key: "v", Value: "1"}}})
		}
		for i := range 100 {
			s.world.AddWorkspace(sim.WorkspaceSpec{Name: fmt.Sprint("a-full-page-", i)})
		}
		uses := func(only ...ref.Workspace) (found []string) {
			c := s.newCheck()
			c.Workspaces, c.Others, c.IgnoreUses = only, []ref.Workspace{"app*", "db"}, []code.Ignore{{Workspace: "*-ignored"}}
			report := must(c.Run(s.Context(), s.settings()))
			s.want(report.Results, "pass")
			for _, u := range report.Uses {
				s.wantNoLeak(preflight.Findings{{Message: fmt.Sprint(u)}})
				found = append(found, fmt.Sprint(u.Workspace, " ", u.Status))
			}
			return found
		}
		equal(s, "everywhere", uses(), []string{"app unbound", "app-archived unread", "db no_counter"})
		equal(s, "in one workspace", uses("db"), []string{"db no_counter"})
		s.world.Inject(sim.Fault{Op: sim.OpListWorkspaces, Hook: sim.Status(http.StatusBadGateway)})
		equal(s, "without a list", uses(), []string{" unread", "db no_counter"})
	})
}

func TestHazardsAreReported(t *testing.T) {
	play(t, func(s *scene) {
		beside := func(name, resource string) {
			s.bind(name).ws.Upload(sending(`"`+name+`"`).With("more.tf", strings.ReplaceAll(resource, "SECRET", "ephemeral.azurerm_key_vault_secret.db.value")))
		}
		const secret = "resource \"kubernetes_secret_v1\" \"s\" {\n data_wo_revision = var.v\n data_wo = { p = SECRET }\n"
		beside("immutable", secret+"immutable = true\n}")
		beside("split", secret+"binary_data_wo = { b = SECRET }\n binary_data_wo_revision = 1\n}")
		beside("helm", "resource \"helm_release\" \"r\" {\n set_wo = [{ name = \"p\", value = SECRET }]\n set_wo_revision = var.v\n}")

		results := s.check()
		s.want(results, "fault/cannot_rotate", "fault/cannot_rotate", "warning/set_wo_dropped")
		s.says(results[0].Findings, "(more.tf:4), the Kubernetes secret is immutable")
		s.says(results[1].Findings, "use one counter for both revisions")
		s.says(results[2].Findings, "In helm_release.r (more.tf:2)")
	})
}
