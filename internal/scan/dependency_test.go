package scan_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/verify"
)

func thing(name string, lines ...string) string {
	return block(`resource "terraform_data" "`+name+`"`, lines...)
}

// rotated is a resource that takes a password under a counter, in a form that the real Terraform can plan.
func rotated(password, counter string, lines ...string) string {
	return thing("r", append(lines, "input = { password_wo = "+password+", password_wo_version = "+counter+" }")...)
}

// A dependencyCase is code beside [dependencyFiles], and what a binding of local.p to var.v depends on.
type dependencyCase struct {
	main string
	more files
	// want has the addresses in order, each without "terraform_data.".
	want string
}

var dependencyFiles = files{
	"things.tf": thing("a") + thing("b", "count = 2") + thing("c", "input = terraform_data.a.id"),
	"m/main.tf": `variable "x" { default = "" }` + "\n" + `variable "y" { default = "" }` + "\n" + thing("x", "input = var.x") + thing("y", "input = var.y") +
		`output "x" { value = terraform_data.x.id }` + "\n" + block(`output "late"`, "value = 1", "depends_on = [terraform_data.y]"),
	"user/main.tf": "variable \"p\" {}\nvariable \"v\" {}\nvariable \"unused\" { default = 1 }\n" + thing("near") + rotated("var.p", "var.v", "depends_on = [terraform_data.near]"),
}

func dependencyCases() map[string]dependencyCase {
	root := func(lines ...string) string { return rotated("local.p", "var.v", lines...) }
	user := func(lines ...string) string { return call("./user", append(lines, "p = local.p", "v = var.v")...) }
	inputs := []string{"x = terraform_data.a.id", "y = terraform_data.b[0].id"}
	single, several := call("./m", inputs...), call("./m", append(inputs, "count = 2")...)
	const whole = "a b module.m.x module.m.y"
	providers := block(`provider "postgresql"`, "host = terraform_data.a.id") + block(`provider "postgresql"`, `alias = "other"`, "host = terraform_data.b[0].id")
	required := block("terraform", block("required_providers", `postgresql = { source = "cyrilgdn/postgresql" }`))
	withRole := files{
		"required.tf": required, "user/role.tf": required + block(`resource "postgresql_role" "near"`, `name = "n"`),
		"user/override.tf": thing("near", "input = postgresql_role.near.id"),
	}
	return map[string]dependencyCase{
		"nothing":                {main: root() + thing("reader", "input = terraform_data.r.id")},
		"an argument":            {main: root("triggers_replace = terraform_data.c.id"), want: "a c"},
		"one instance":           {main: root("triggers_replace = terraform_data.b[0].id"), want: "b"},
		"a branch not taken":     {main: root("triggers_replace = true ? 1 : local.l") + "locals { l = terraform_data.a.id }", want: "a"},
		"count":                  {main: root("count = length(terraform_data.b)"), want: "b"},
		"depends_on":             {main: root("depends_on = [terraform_data.c]"), want: "a c"},
		"replace_triggered_by":   {main: root("lifecycle { replace_triggered_by = [terraform_data.a] }"), want: "a"},
		"a name in a loop":       {main: root("triggers_replace = [for terraform_data in [{ a = 1 }] : terraform_data.a]")},
		"a data source":          {main: root("depends_on = [data.terraform_remote_state.s]") + block(`data "terraform_remote_state" "s"`, `backend = "local"`, "config = { path = terraform_data.a.id }"), want: "a"},
		"an output":              {main: root("triggers_replace = module.m.x") + single, want: "a module.m.x"},
		"its depends_on":         {main: root("triggers_replace = module.m.late") + single, want: "b module.m.y"},
		"an instance's output":   {main: root("triggers_replace = module.m[0].x") + several, want: "a module.m.x"},
		"a computed instance":    {main: root("triggers_replace = module.m[var.w - 5].x") + several, want: whole},
		"a whole module":         {main: root("depends_on = [module.m]") + single, want: whole},
		"inside a module":        {main: user("unused = terraform_data.a.id"), want: "module.m.near"},
		"the module's arguments": {main: user("count = length(terraform_data.b)", "depends_on = [terraform_data.a]"), want: "a b module.m.near"},
		"an inherited provider":  {main: user() + providers, more: withRole, want: "a module.m.near module.m.postgresql_role.near"},
		"a passed provider":      {main: user("providers = { postgresql = postgresql.other }") + providers, more: withRole, want: "b module.m.near module.m.postgresql_role.near"},
		"a named provider, in JSON": {main: root("depends_on = [postgresql_role.j]"), want: "b postgresql_role.j", more: files{"required.tf": required, "j.tf.json": `{
			"provider": {"postgresql": [{"host": "${terraform_data.a.id}"}, {"alias": "other", "host": "${terraform_data.b[0].id}"}]},
			"resource": {"postgresql_role": {"j": {"name": "j", "provider": "postgresql.other"}}}}`}},
	}
}

func (c dependencyCase) verdict(t *testing.T) code.Verdict {
	t.Helper()
	all := files{"p.tf": "locals { p = " + secretA + " }"}
	maps.Copy(all, dependencyFiles)
	maps.Copy(all, c.more)
	reading, _ := workspace{main: c.main, more: all}.read(t)
	verdict := verify.Bindings(reading, []binding.Settings{{Secret: "kv-prod/a", Counter: ref.Counter{Variable: "v"}}})[0]
	if verdict.Result != code.Matches {
		t.Fatalf("the verdict is %+v", verdict)
	}
	return verdict
}

func TestDependencies(t *testing.T) {
	t.Parallel()
	cases := dependencyCases()
	// The real Terraform is not asked about these, which need more than it has.
	cases["an ephemeral resource"] = dependencyCase{main: reader(`name = "a"`, "key_vault_id = local.vault", "depends_on = [terraform_data.a]"), want: "a"}
	cases["an unread module"] = dependencyCase{main: role("r", secretA, "var.v", "x = [module.m.x, module.m]") + call("a/b/c", "x = terraform_data.a.id")}
	cases["a cycle"] = dependencyCase{main: role("r", secretA, "var.v", "depends_on = [role.s]") + block(`resource "role" "s"`, "depends_on = [role.r]"), want: "role.s"}
	cases["an overridden provider"] = dependencyCase{
		main: role("r", secretA, "var.v") + `provider "role" { x = terraform_data.a.id }`, more: files{"override.tf": `provider "role" { x = terraform_data.b }`}, want: "b",
	}
	cases["a provider that cannot be read"] = dependencyCase{main: role("r", secretA, "var.v"), more: files{"j.tf.json": `{"provider": {"role": {"x": {}, "x": {}}}}`}}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, p := range c.verdict(t).DependsOn {
				got = append(got, strings.Replace(string(p), "terraform_data.", "", 1))
			}
			slices.Sort(got)
			wantEqual(t, c.want, strings.Join(got, " "))
		})
	}
}

func TestOnlyTheNearestDependenciesAreKept(t *testing.T) {
	t.Parallel()
	roles := func(n int) *code.Reading {
		blocks := []string{thing("t100")}
		for i := range 100 {
			blocks = append(blocks, thing(fmt.Sprint("t", i), fmt.Sprintf("input = terraform_data.t%d.id", i+1)))
		}
		for i := range n {
			blocks = append(blocks, role(fmt.Sprint("r", i), secretA, "var.v", "x = terraform_data.t0.id"))
		}
		reading, _ := workspace{main: strings.Join(blocks, "")}.read(t)
		return reading
	}
	kept := roles(1).Dependencies["role.r0"]
	wantEqual(t, 50, len(kept))
	wantEqual(t, plan.Pattern("terraform_data.t49"), kept[49])

	many := roles(500).Dependencies
	wantEqual(t, plan.Pattern("terraform_data.t0"), many["role.r499"][0])
	if stored, _ := json.Marshal(many); len(stored) > 200<<10 {
		t.Errorf("the dependencies take %d bytes", len(stored))
	}
}
