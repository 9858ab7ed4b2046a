//go:build full

package provider_test

import (
	"os"
	"syscall"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/wobump/wobump/api"
)

// everything has each optional argument, as the server spells it.
const everything = `
key                   = ["a", "b"]
attribute             = "revision"
resources             = ["a.b[\"c\"]"]
allow_changes         = ["d.*"]
allow_replace         = ["e.f"]
renew                 = { every = "90d", before_expiry = "14d", windows = ["Sat 09:00-16:00 UTC"] }
apply                 = "manual"
targeted              = "always"
debounce              = "0s"
hold_timeout          = "2h"
retries               = 0
retry_delay           = "1m30s"
max_rotations_per_day = 3
verify_code           = false`

func TestCreateUpdateImportAndReplace(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	keyed, full, moved := plain(), plain(), plain()
	keyed.Key, full.Key, moved.Workspace = []string{"a", "b"}, []string{"a", "b"}, "other"
	full.Attribute, full.Resources, full.AllowChanges, full.AllowReplace = new("revision"), []string{`a.b["c"]`}, []string{"d.*"}, []string{"e.f"}
	full.Renew = &api.Renew{Every: new("90d"), BeforeExpiry: new("14d"), Windows: []string{"Sat 09:00-16:00 UTC"}}
	full.Apply, full.Targeted, full.Retries, full.MaxRotationsPerDay = api.ApplyManual, api.TargetedAlways, new(0), new(3)
	full.Debounce, full.HoldTimeout, full.RetryDelay, full.VerifyCode = new("0s"), new("2h"), new("1m30s"), new(false)
	knownID := plancheck.ExpectKnownValue(address, tfjsonpath.New("id"), knownvalue.StringExact(s.id(keyed)))
	s.run(
		resource.TestStep{Config: s.config(`key = ["a", "b"]`), ConfigPlanChecks: plans(plancheck.ResourceActionCreate, knownID), Check: s.wantStored(keyed)},
		resource.TestStep{Config: s.config(everything), ConfigPlanChecks: plans(plancheck.ResourceActionUpdate, knownID), Check: s.wantStored(full)},
		resource.TestStep{ResourceName: address, ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: []string{"status", "reason", "message", "code", "code_message", "delivered_at"}},
		resource.TestStep{ResourceName: address, ImportState: true, ImportStateKind: resource.ImportBlockWithID},
		resource.TestStep{Config: s.config(`key = ["a", "b"]`), ConfigPlanChecks: plans(plancheck.ResourceActionUpdate), Check: s.wantStored(keyed)},
		resource.TestStep{Config: s.config(), ConfigPlanChecks: plans(plancheck.ResourceActionReplace), Check: s.wantStored(plain())},
		resource.TestStep{
			Config:           s.config(`workspace = "other"`, "lifecycle { create_before_destroy = true }"),
			ConfigPlanChecks: plans(plancheck.ResourceActionCreateBeforeDestroy), Check: s.wantStored(moved),
		},
	)
}

func TestAnotherSpellingIsNeitherDriftNorAReplacement(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	spelt := func(version string) string {
		return s.config(`secret = "https://KV-Prod.vault.azure.net/secrets/db/`+version+`"`, `workspace = "acme/db-prod"`,
			`retry_delay = "90s"`, `debounce = "24h"`, `resources = []`, `renew = {}`)
	}
	stored := plain()
	stored.RetryDelay, stored.Debounce, stored.Renew = new("1m30s"), new("1d"), &api.Renew{}
	drifted := stored
	drifted.Debounce, drifted.Apply = new("5s"), api.ApplyAlways
	s.run(
		resource.TestStep{Config: spelt("1"), Check: s.wantStored(stored)},
		resource.TestStep{Config: spelt("2"), ConfigPlanChecks: plans(plancheck.ResourceActionUpdate)},
		resource.TestStep{
			PreConfig: func() {
				_, err := api.Answer[api.Binding](s.server.Admin.UpdateBinding(t.Context(), s.id(stored), drifted))
				must(t, err)
			},
			RefreshState: true, ExpectNonEmptyPlan: true,
			Check: resource.ComposeAggregateTestCheckFunc(
				resource.TestCheckResourceAttr(address, "debounce", "5s"), resource.TestCheckResourceAttr(address, "apply", "always"),
				resource.TestCheckResourceAttr(address, "retry_delay", "90s"), resource.TestCheckResourceAttr(address, "workspace", "acme/db-prod"),
			),
		},
		resource.TestStep{Config: spelt("2"), ConfigPlanChecks: plans(plancheck.ResourceActionUpdate), Check: s.wantStored(stored)},
	)
}

func TestRemovalBehindTerraformsBack(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	remove := func() {
		_, err := api.Answer[struct{}](s.server.Admin.DeleteBinding(t.Context(), s.id(plain())))
		must(t, err)
	}
	handToAFile := func() {
		remove()
		settings, err := os.ReadFile(s.ConfigFile)
		must(t, err)
		must(t, os.WriteFile(s.ConfigFile, append(settings, db.Entry()...), 0o600))
		must(t, s.server.Signal(syscall.SIGHUP))
		_, err = s.server.AwaitLine(t.Context(), "reloaded the bindings")
		must(t, err)
	}
	s.run(
		resource.TestStep{Config: s.config()},
		resource.TestStep{PreConfig: remove, Config: s.config(), ConfigPlanChecks: plans(plancheck.ResourceActionCreate), Check: s.wantStored(plain())},
		resource.TestStep{PreConfig: handToAFile, Config: s.config(), ExpectError: saying("Could not create the binding", "comes from a file")},
	)
}

func TestValuesThatAreKnownOnlyAtTheApply(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	late := func(workspace string, more ...string) string {
		return `resource "terraform_data" "late" { input = "` + workspace + `" }` + "\n" + s.config(append(more,
			`workspace = terraform_data.late.output`, `targeted = "always"`, `resources = ["a.${terraform_data.late.output}"]`)...)
	}
	stored := func(workspace string) api.BindingSettings {
		settings := plain()
		settings.Workspace, settings.Targeted, settings.Resources = workspace, api.TargetedAlways, []string{"a." + workspace}
		return settings
	}
	unknownID := plancheck.ExpectUnknownValue(address, tfjsonpath.New("id"))
	s.run(
		resource.TestStep{Config: late("first", `debounce = "soon"`), PlanOnly: true, ExpectError: saying("Invalid debounce")},
		resource.TestStep{Config: late("first"), ConfigPlanChecks: plans(plancheck.ResourceActionCreate, unknownID), Check: s.wantStored(stored("first"))},
		resource.TestStep{Config: late("second"), ConfigPlanChecks: plans(plancheck.ResourceActionReplace, unknownID), Check: s.wantStored(stored("second"))},
	)
}

func TestPlanNamesEveryFault(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	refused := func(says []string, arguments ...string) resource.TestStep {
		return resource.TestStep{Config: s.config(arguments...), PlanOnly: true, ExpectError: saying(says...)}
	}
	s.run(
		refused([]string{`Invalid renew.windows[0]`, "renew = {", "names no time zone", "Invalid workspace", `workspace = "other/db"`, "none of the organizations"},
			`renew = { every = "1d", windows = ["Sat 09:00-16:00"] }`, `workspace = "other/db"`),
		refused([]string{"Invalid targeted", "needs resources"}, `targeted = "always"`),
		refused([]string{"apply value must be one of"}, `apply = ""`),
		refused([]string{"key list must contain at least 1"}, `key = []`),
		refused([]string{"Null List Value"}, `resources = [null]`),
	)
}

func TestBindingThatExistsMustBeImported(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	existing, err := api.Answer[api.Binding](s.server.Admin.CreateBinding(t.Context(), plain()))
	must(t, err)
	importing := func(id string) string {
		return s.config() + "import {\n  to = " + address + "\n  id = \"" + id + "\"\n}\n"
	}
	s.run(
		resource.TestStep{Config: s.config(), ExpectError: saying("import it with the id " + existing.ID)},
		resource.TestStep{Config: importing(db.Secret()), ExpectError: saying("starts with bnd-")},
		resource.TestStep{Config: importing("bnd-0"), ExpectError: saying("There is no binding with this id")},
		resource.TestStep{
			Config:      importing(s.id(api.BindingSettings{Secret: filed.Secret(), Workspace: filed.Workspace, Variable: filed.Variable})),
			ExpectError: saying("The binding comes from a file", "let Terraform create it"),
		},
		resource.TestStep{Config: importing(existing.ID), ConfigPlanChecks: plans(plancheck.ResourceActionNoop)},
	)
}
