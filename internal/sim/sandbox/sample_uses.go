package sandbox

import (
	"strconv"
	"strings"

	"github.com/wobump/wobump/internal/sim"
)

// sampleIgnores spare the uses of the playground a binding.
const sampleIgnores = "ignore_uses: [{workspace: playground}]\n"

// sampleProviders say whose postgresql_role it is, without which migrate knows no write-only argument for it.
const sampleProviders = `terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
`

// sampleUses are places in the samples' code that no binding covers, a few for each status. Those of a bound secret are
// missed by its rotations.
var sampleUses = []struct {
	Binding
	code func(Binding) string
}{
	{sampleBinding("build-agents", "kv-platform/registry-token"), Binding.code},
	{sampleBinding("build-agents", "kv-platform/artifacts-token"), Binding.code},
	{sampleBinding("checkout", "kv-shop/fraud-api-key"), Binding.code},

	{sampleBinding("dashboards", "kv-platform/grafana-db-password"), Binding.codeWithoutCounter},
	{sampleBinding("ingress", "kv-platform/cdn-purge-key"), Binding.codeWithoutCounter},

	{sampleBinding("legacy-erp", "kv-shop/inventory-db-password"), Binding.codeInState},
	{sampleBinding("legacy-erp", "kv-data/erp-db-password"), Binding.codeInState},

	{sampleBinding("playground", "kv-shop/catalog-db-password"), Binding.codeInState},
	{sampleBinding("playground", "kv-shop/tax-api-key"), Binding.code},

	{sampleBinding("network", "kv-platform/vpn-shared-key"), codeInGitModule},
	{sampleBinding("build-agents", "kv-platform/runner-token"), codeInGitModule},
}

// codeInGitModule calls a module that wobump cannot fetch.
func codeInGitModule(b Binding) string {
	return "module \"" + b.label() + "\" {\n  source = \"git::https://git.example/modules/" + b.Name + ".git\"\n}\n"
}

// pinsItsSecret reads one version of the secret for ever.
func pinsItsSecret(b Binding) string {
	return strings.Replace(b.code(), "  key_vault_id", "  version      = \"4387e9f3d6e14c459867679a90fd0f79\"\n  key_vault_id", 1)
}

// addSamples gives a world the samples' workspaces, with their code.
func addSamples(world *sim.World) {
	code := repositoryOf(samples.bindings())
	for _, s := range samples {
		if s.code != nil {
			code.write(s.Binding, s.code(s.Binding))
		}
	}
	for _, use := range sampleUses {
		code.write(use.Binding, use.code(use.Binding))
	}
	for _, files := range code {
		files["providers.tf"] = sampleProviders
	}
	code.addTo(world, samples.bindings())
	for _, use := range sampleUses {
		ws := world.Workspace(use.Workspace)
		if ws == nil {
			ws = world.AddWorkspace(sim.WorkspaceSpec{Name: use.Workspace, Code: code[use.Workspace]})
		}
		ws.SetVariable(sim.Variable{Key: use.Variable, Value: strconv.Itoa(firstNumber)})
	}
	for _, use := range sampleUses {
		FollowCode(world, world.Workspace(use.Workspace))
	}
}
