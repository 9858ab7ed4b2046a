//go:build full

package scan_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/terraform"
	"github.com/wobump/wobump/internal/verify"
)

// A plan shows neither a write-only argument nor an ephemeral value. So these configurations read their secrets with
// data sources, and give them to terraform_data under the names that scan takes for write-only. In them # stands for a
// configuration's number, so that one plan can hold them all.
var configurationGrammar = map[string][]string{
	"ROOT": {"READS SINK1", "READS SINK1 SINK2", "READS SINK1 CALL", "READS CALL"},
	"READS": {block(`data "azurerm_key_vault_secret" "p#"`, "name = NAME", "key_vault_id = VAULT", "version = PIN") +
		block(`data "azurerm_key_vault_secret" "q#"`, `for_each = toset(["a", "b"])`, "name = each.key", "key_vault_id = VAULT")},
	"SINK1": {block(`resource "terraform_data" "r#"`, "REPEAT", "input = { password_wo = VALUE, password_wo_version = tostring(VERSION) }")},
	"SINK2": {block(`resource "terraform_data" "s#"`, "REPEAT", "input = { password_wo = VALUE, password_wo_version = tostring(VERSION) }")},
	"CALL":  {block(`module "m#"`, `source = "./m"`, "REPEAT", "password = VALUE", "n = VERSION")},
	"REPEAT": {
		"", "", "", "", "count = 2", "count = TEST ? 1 : 0", "for_each = toset([NAME, NAME])", "count = var.m#.v > 0 ? 1 : 0",
	},
	"NAME":  {`"a"`, `"b"`, "var.name#", "var.name#", `lower(upper(var.name#))`, "(TEST ? NAME : NAME)", `coalesce(var.none#, NAME)`, `{ prod = "a", dev = "b" }[var.env#]`},
	"VAULT": {`"${local.vaults}kv-prod"`, `"${local.vaults}kv-prod"`, `"${local.vaults}kv-${var.env#}"`, "data.azurerm_key_vault.all[var.env#].id"},
	"PIN":   {"null", "null", "null", "local.old", "(TEST ? PIN : null)"},
	"TEST":  {"true", "false", `var.env# == "prod"`, `var.name# != "a"`, "var.none# == null", "var.m#.v % 2 == 0"},
	"VALUE": {
		"data.azurerm_key_vault_secret.p#.value", "data.azurerm_key_vault_secret.p#.value", "data.azurerm_key_vault_secret.p#.value",
		"data.azurerm_key_vault_secret.q#[NAME].value", "data.azurerm_key_vault_secret.q#[NAME].value", `"constant"`, "var.env#",
		"(TEST ? VALUE : VALUE)", `"${VALUE};${VALUE}"`, "jsonencode({ p = VALUE })", "[VALUE, VALUE][1]", `try(var.m#.gone, VALUE)`,
		"coalesce(var.none#, VALUE)", "merge({ p = VALUE }, { p = VALUE }).p",
	},
	"VERSION": {"var.m#.v", "var.m#.v", "var.m#.v", `lookup(var.m#, "v", 1)`, `merge({ v = 1 }, var.m#)["v"]`, "var.m#.w", "1", "var.m#.v + 100", "(TEST ? VERSION : VERSION)"},
}

var configurationWord = regexp.MustCompile(`\b[A-Z]{3,}\d?\b`)

// A randomWorkspace holds many configurations, each with variables of its own.
type randomWorkspace struct {
	random    *rand.Rand
	shared    files
	mains     []string
	variables remote.Variables
	arguments string
}

func (w *randomWorkspace) expand(text string) string {
	return configurationWord.ReplaceAllStringFunc(text, func(word string) string {
		return w.expand(configurationGrammar[word][w.random.IntN(len(configurationGrammar[word]))])
	})
}

func (w *randomWorkspace) add() {
	n := strconv.Itoa(len(w.mains))
	main := w.expand("ROOT") + `variable "m#" { type = map(number) }` + "\n" + `variable "none#" { default = null }` + "\n"
	w.mains = append(w.mains, strings.ReplaceAll(main, "#", n)+w.declare("name"+n, "a", "b")+w.declare("env"+n, "prod", "dev"))
}

// declare sets a variable in some of the places from which a run takes values, and returns its block.
func (w *randomWorkspace) declare(name string, values ...string) string {
	value := func() string { return values[w.random.IntN(len(values))] }
	for _, set := range []func(){
		func() {
			w.variables = append(w.variables, remote.Variable{Name: name, Value: value(), Sensitive: w.random.IntN(4) == 0})
		},
		func() { w.variables = append(w.variables, env("TF_VAR_"+name, value())) },
		func() { w.arguments += " -var " + name + "=" + value() },
		func() { w.shared["terraform.tfvars"] += fmt.Sprintf("%s = %q\n", name, value()) },
		func() { w.shared["a.auto.tfvars"] += fmt.Sprintf("%s = %q\n", name, value()) },
		func() { w.shared["b.auto.tfvars"] += fmt.Sprintf("%s = %q\n", name, value()) },
	} {
		if w.random.IntN(4) == 0 {
			set()
		}
	}
	return fmt.Sprintf("variable %q { default = %q }\n", name, value())
}

// at returns the workspace's variables with each configuration's counter at a number.
func (w *randomWorkspace) at(number int) remote.Variables {
	variables := append(slices.Clone(w.variables), env("TF_CLI_ARGS_plan", w.arguments))
	for n := range w.mains {
		variables = append(variables, inHCL("m"+strconv.Itoa(n), fmt.Sprintf("{ v = %d, w = 50 }", number)))
	}
	return variables
}

// A sending is the value and the version that a plan gives a resource.
type sending struct {
	Value   string `json:"password_wo"`
	Version string `json:"password_wo_version"`
}

func planSendings(t *testing.T, work *terraform.Folder, world *sim.World, given remote.Variables) map[string]sending {
	t.Helper()
	var variables []terraform.Variable
	for _, v := range given {
		variables = append(variables, terraform.Variable{Key: v.Name, Value: v.Value, Env: v.Env, HCL: v.HCL})
	}
	for name, value := range world.ProviderEnv() {
		variables = append(variables, terraform.Variable{Key: name, Value: value, Env: true})
	}
	planned, err := work.Plan(t.Context(), terraform.Request{Name: "plan", Variables: variables})
	must(t, err)
	var plan struct {
		Changes []struct {
			Address string
			Change  struct{ After struct{ Input sending } }
		} `json:"resource_changes"`
	}
	must(t, json.Unmarshal(planned.JSON, &plan))
	sendings := map[string]sending{}
	for _, c := range plan.Changes {
		sendings[c.Address] = c.Change.After.Input
	}
	return sendings
}

func initAgainst(t *testing.T, world *sim.World, source files) *terraform.Folder {
	t.Helper()
	proxy, err := world.StartProxy(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, proxy.Close()) })
	work, err := terraform.Init(t.Context(), terraform.Spec{
		Program: "../../.tools/real/terraform", Providers: "../../.tools/real/providers", Source: folder(t, source), Dir: t.TempDir(),
		Proxy: proxy.URL(), CAFile: filepath.Join(folder(t, files{"ca.pem": string(proxy.CAPEM())}), "ca.pem"),
	})
	must(t, err)
	return work
}

// Each random configuration is verified against four secrets. Terraform then plans them all with the real azurerm provider,
// before and after a bump, and what it would send must bear out each verdict that is not unread.
func TestTheRealTerraformConfirmsEachVerdict(t *testing.T) {
	t.Parallel()
	seed, err := strconv.ParseUint(flag.Lookup("rapid.seed").Value.String(), 10, 64)
	must(t, err)
	world, versions := sim.New(sim.Options{Unlimited: true}), map[ref.Secret][]sim.Version{}
	for _, secret := range []ref.Secret{"kv-prod/a", "kv-prod/b", "kv-dev/a", "kv-dev/b"} {
		vault, name := secret.Split()
		versions[secret] = []sim.Version{world.Vault(vault).Set(name), world.Vault(vault).Set(name)}
	}
	vaults := strings.TrimSuffix(world.Vault("kv-prod").ID(), "kv-prod")
	w := &randomWorkspace{random: rand.New(rand.NewPCG(seed, 0)), shared: files{
		"shared.tf": block(`provider "azurerm"`, "features {}") + block("locals", fmt.Sprintf("vaults = %q", vaults), fmt.Sprintf("old = %q", versions["kv-prod/a"][0].ID)) +
			block(`data "azurerm_key_vault" "all"`, `for_each = toset(["prod", "dev"])`, `name = "kv-${each.key}"`, fmt.Sprintf("resource_group_name = %q", strings.Split(vaults, "/")[4])),
		"m/main.tf": "variable \"password\" {}\nvariable \"n\" {}\n" + block(`resource "terraform_data" "r"`, "input = { password_wo = var.password, password_wo_version = tostring(var.n) }"),
	}}
	for range 100 {
		w.add()
		// A version belongs to one secret.
		if last := &w.mains[len(w.mains)-1]; strings.Contains(*last, "local.old") {
			*last = regexp.MustCompile(`^(.*\n)name = .*\nkey_vault_id = .*\n`).ReplaceAllString(*last, "${1}name = \"a\"\nkey_vault_id = \"$${local.vaults}kv-prod\"\n")
		}
	}
	whole := maps.Clone(w.shared)
	whole["main.tf"] = strings.Join(w.mains, "")
	work := initAgainst(t, world, whole)
	before, after := planSendings(t, work, world, w.at(7)), planSendings(t, work, world, w.at(8))

	seen := map[string]int{}
	for n, main := range w.mains {
		own, sent := regexp.MustCompile(fmt.Sprintf(`^\w+\.[rsm]%d\b`, n)), map[string]sending{}
		for address, s := range after {
			if own.MatchString(address) && s.Version != before[address].Version {
				sent[address] = s
			}
		}
		reading, _ := scan.Workspace(archive(w.shared, files{"main.tf": main}), code.Inputs{Variables: w.at(7)}, nil)
		for secret := range versions {
			verdict := verify.Bindings(reading, []binding.Settings{{Secret: secret, Counter: ref.Counter{Variable: "m" + strconv.Itoa(n), Key: []string{"v"}}}})[0]
			if seen[outcome(verdict)]++; !bearsOut(sent, verdict, secret, versions) {
				t.Errorf("for %s the verdict is %+v, but a bump sends %v, where the secrets are %v:\n%s", secret, verdict, sent, versions, main)
			}
		}
	}
	t.Log(seen)
	for _, kind := range []string{"matches", "wrong_secret", "value_not_from_vault", "secret_pinned", "unread"} {
		if seen[kind] == 0 {
			t.Errorf("no verdict was %s", kind)
		}
	}
}

// bearsOut reports whether a verdict is true of what a bump to 8 sends. versions has each secret's old and newest one.
func bearsOut(sent map[string]sending, verdict code.Verdict, secret ref.Secret, versions map[ref.Secret][]sim.Version) bool {
	getting := func(wanted ...sim.Version) (addresses []string) {
		for _, address := range slices.Sorted(maps.Keys(sent)) {
			if slices.ContainsFunc(wanted, func(v sim.Version) bool { return strings.Contains(sent[address].Value, v.Value) }) {
				addresses = append(addresses, address)
			}
		}
		return addresses
	}
	old, newest := getting(versions[secret][0]), getting(versions[secret][1])
	delivered := func(address string) bool { return sent[address].Version == "8" }
	isStale := func(address string) bool { return delivered(address) && !slices.Contains(newest, address) }
	anySecret := getting(slices.Concat(slices.Collect(maps.Values(versions))...)...)
	switch outcome(verdict) {
	case "matches":
		missed := func(address string) bool { return !delivered(address) || isStale(address) }
		return len(verdict.Resources) > 0 && !slices.ContainsFunc(verdict.Resources, missed) && !slices.ContainsFunc(old, isStale)
	case "wrong_secret":
		return len(old)+len(newest) == 0 && len(anySecret) > 0
	case "value_not_from_vault":
		return len(old)+len(newest) == 0 && len(sent) > 0 && !slices.ContainsFunc(anySecret, delivered)
	case "secret_pinned":
		return slices.ContainsFunc(old, isStale)
	}
	return verdict.Result == code.Unread
}

func TestTheRealTerraformMissesTheSameInputs(t *testing.T) {
	t.Parallel()
	source := files{
		"main.tf": `variable "required" {}
variable "ephemeral" { ephemeral = true }
variable "optional" { default = null }
variable "in_file" {}
variable "in_other_file" {}
variable "in_environment" {}
variable "in_workspace" {}`,
		"terraform.tfvars": "in_file = 1", "prod.tfvars": "in_other_file = 1",
	}
	_, err := initAgainst(t, sim.New(sim.Options{}), source).Plan(t.Context(), terraform.Request{
		Name: "plan", Variables: []terraform.Variable{{Key: "TF_VAR_in_environment", Value: "1", Env: true}, {Key: "in_workspace"}},
	})
	var want, got []string
	for _, match := range regexp.MustCompile(`input variable "(\w+)" is not set`).FindAllStringSubmatch(fmt.Sprint(err), -1) {
		want = append(want, match[1])
	}
	reading, _ := scan.Workspace(archive(source), code.Inputs{Variables: remote.Variables{env("TF_VAR_in_environment", "1"), plain("in_workspace", "")}}, nil)
	for _, missing := range reading.Missing {
		got = append(got, missing.Name)
	}
	wantEqual(t, 3, len(got))
	wantEqual(t, slices.Sorted(slices.Values(want)), got)
}
