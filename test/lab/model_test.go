//go:build full

package lab

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/sim"
)

// The tests in the files model*_test.go hold the model of Terraform, on which the fast tests rest,
// to what the real one does.

const (
	appRole     = "postgresql_role.app"
	reportsRole = "postgresql_role.reports"
	renamedRole = "postgresql_role.renamed"
)

// everyResource describes testdata/model, in an order that is not Terraform's.
func everyResource() []sim.Resource {
	resources := []sim.Resource{
		{Address: "module.zone.terraform_data.record", Attribute: "input"},
		{Address: "terraform_data.number", Attribute: "input", Variable: "v", Version: 1, Unknown: "output"},
		{
			Address: "terraform_data.restart", Attribute: "triggers_replace", Variable: "v", Version: 1, Replace: true,
			DependsOn: []string{"postgresql_database.shop", "terraform_data.shard"},
		},
		{Address: reportsRole, String: true},
		{Address: appRole, String: true, Variable: "v", Version: 1},
		{Address: "postgresql_role.hidden", String: true, Variable: "hidden", Version: 1, Sensitive: true},
		{Address: "postgresql_role.first", String: true, Variable: "first"},
		{
			Address: "postgresql_database.shop", Attribute: "connection_limit", Variable: "v", Version: 1,
			Unknown: "owner", UnknownOptional: true, DependsOn: []string{"terraform_data.number"},
		},
	}
	for _, site := range []string{`module.site["us"]`, `module.site["eu"]`} {
		resources = append(resources,
			sim.Resource{Address: site + ".module.edge.terraform_data.cache", Attribute: "input"},
			sim.Resource{Address: site + `.terraform_data.web["a.b"]`, Attribute: "triggers_replace", Variable: "v", Version: 1, Replace: true},
		)
	}
	for i := range 11 {
		resources = append(resources, sim.Resource{Address: fmt.Sprintf("terraform_data.shard[%d]", 10-i), Attribute: "input"})
	}
	return resources
}

func (w *twins) drift(t *testing.T, address string) {
	t.Helper()
	w.sql(t, "ALTER ROLE "+strings.TrimPrefix(address, "postgresql_role.")+" CONNECTION LIMIT 50")
	w.model.EditResource(address, func(r *sim.Resource) { r.Drift = "connection_limit" })
}

// move renames the role in reports.tf.
func (w *twins) move(t *testing.T, from, to string) {
	t.Helper()
	renamed := strings.Replace(read(t, "testdata/model/reports.tf"), "reports", strings.TrimPrefix(to, "postgresql_role."), 1)
	w.real.Upload(w.real.Files().With("reports.tf", fmt.Sprintf("%smoved {\nfrom = %s\nto = %s\n}\n", renamed, from, to)))
	w.model.EditResource(from, func(r *sim.Resource) { r.Address, r.MovedFrom = to, from })
}

// The steps share one state, so each starts where the one before has ended.
func TestModelPlansResourcesAsTerraformDoes(t *testing.T) {
	w := newTwins(t, "model", everyResource()...)
	w.provision(t, textVar("v", "1"), textVar("hidden", "1"), hclVar("first", "null"))

	w.set(textVar("v", "1.5"), textVar("hidden", "2"), textVar("first", "1"))
	t.Run("a fraction", func(t *testing.T) { w.plan(t, sim.RunErrored, "postgresql_database.shop") })

	w.set(textVar("v", "2"))
	t.Run("bumps", func(t *testing.T) { w.plan(t, sim.RunPlanned) })

	w.drift(t, appRole)
	w.drift(t, reportsRole)
	for name, tc := range map[string]struct {
		targets []string
		want    sim.RunStatus
	}{
		"a resource":               {[]string{appRole}, sim.RunPlanned},
		"one with dependencies":    {[]string{"terraform_data.restart"}, sim.RunPlanned},
		"one with dependents":      {[]string{"terraform_data.number"}, sim.RunPlanned},
		"modules":                  {[]string{"module.site", "module.zone"}, sim.RunPlanned},
		"instances":                {[]string{`module.site["eu"]`, `module.site["us"].terraform_data.web`, "terraform_data.shard[1]"}, sim.RunPlanned},
		"a module without its key": {[]string{"module.site.terraform_data.web"}, sim.RunPlannedAndFinished},
		"nothing that exists":      {[]string{"terraform_data.num"}, sim.RunPlannedAndFinished},
	} {
		t.Run("targeting "+name, func(t *testing.T) { w.plan(t, tc.want, tc.targets...) })
	}
	t.Run("a targeted apply", func(t *testing.T) { w.apply(t, appRole) })

	w.move(t, reportsRole, renamedRole)
	t.Run("a move outside the targets", func(t *testing.T) { w.plan(t, sim.RunErrored, appRole) })
	t.Run("a move from outside the targets", func(t *testing.T) { w.plan(t, sim.RunErrored, renamedRole) })
	t.Run("a move to outside the targets", func(t *testing.T) { w.plan(t, sim.RunErrored, reportsRole) })
	t.Run("a move inside the targets", func(t *testing.T) { w.plan(t, sim.RunPlanned, reportsRole, renamedRole) })

	w.both(func(ws *sim.Workspace) { ws.Configure(func(s *sim.Settings) { s.DigestNulls = true }) })
	t.Run("the rest, with digests of nulls", func(t *testing.T) { w.apply(t) })
	t.Run("afterwards", func(t *testing.T) { w.plan(t, sim.RunPlannedAndFinished) })

	w.move(t, renamedRole, reportsRole)
	t.Run("a move alone", func(t *testing.T) { w.plan(t, sim.RunPlanned) })
}

// azurerm takes seconds for each command, so this is its only configuration.
func TestModelWritesASecretAsTerraformDoes(t *testing.T) {
	w := newTwins(t, "model-vault", sim.Resource{
		Address: "azurerm_key_vault_secret.copy", Variable: "v", Version: 1, Secret: role.Secret(), Writes: role.Vault + "/copy",
	})
	vault := w.World.Vault(role.Vault)
	vault.Set(role.Name)
	w.real.Upload(w.real.Files().With("vault.tf", fmt.Sprintf("locals {\nkey_vault_id = %q\n}\n", vault.ID())))
	w.provision(t, textVar("v", "1"))

	// The twins write one secret, so the real one goes first: it would see the other's version as drift.
	w.set(textVar("v", "2"))
	source := vault.Set(role.Name)
	realRun := w.real.QueueRun(sim.RunSpec{AutoApply: true})
	w.await(t, "the real run to end", func() bool { return w.real.Run(realRun).Finished })
	w.compare(t, sim.RunApplied, w.model.QueueRun(sim.RunSpec{AutoApply: true}), realRun)

	var written []string
	for _, version := range vault.Versions("copy")[1:] {
		written = append(written, version.Value)
	}
	equal(t, "what the twins wrote", written, []string{source.Value, source.Value})

	vault.SetWith(role.Name, sim.VersionSpec{Disabled: true})
	t.Run("a disabled secret", func(t *testing.T) { w.plan(t, sim.RunErrored) })
}

func TestModelRecreatesAResourceAsTerraformDoes(t *testing.T) {
	w := newRoleTwins(t)
	apply := func(name string, want sim.RunStatus, spec sim.RunSpec) {
		spec.AutoApply = true
		t.Run(name, func(t *testing.T) { w.run(t, want, spec) })
	}
	apply("a replacement", sim.RunApplied, sim.RunSpec{Replace: []string{appRole}})
	apply("a destruction", sim.RunApplied, sim.RunSpec{Destroy: true})
	w.set(textVar("v", "2"))
	apply("a creation", sim.RunApplied, sim.RunSpec{})
	w.wantSent(t, 2, true)
	w.drift(t, appRole)
	apply("a refresh", sim.RunApplied, sim.RunSpec{RefreshOnly: true})
}
