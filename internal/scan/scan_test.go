package scan_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/scan"
)

func TestEachExampleGivesItsBindings(t *testing.T) {
	t.Parallel()
	special := map[string]scan.Options{
		"tfe-variable": {Vaults: map[string]string{"var.key_vault_id": "kv-staging"}},
		"mssql-server-object": {
			Vaults: map[string]string{"var.admin_password.key_vault_id": "kv-prod"},
			Vars:   map[string]string{"admin_password": `{name = "reports-admin-password", key_vault_id = "", version = 1}`},
		},
	}
	paths, err := filepath.Glob("../../examples/*/bindings.yaml")
	must(t, err)
	wantEqual(t, 8, len(paths))
	for _, path := range paths {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			options, ok := special[filepath.Base(dir)]
			if !ok {
				options.Vaults = map[string]string{"var.key_vault_id": "kv-prod"}
			}
			report := read(t, dir, options)
			wantEqual(t, []scan.Finding{}, report.Findings)
			drafted, err := report.YAML()
			must(t, err)
			written, err := os.ReadFile(path)
			must(t, err)
			// The code says nothing of a schedule.
			unscheduled := regexp.MustCompile(`renew:\n(      .*\n)+`).ReplaceAllString(string(written), "renew: {}\n")
			wantEqual(t, load(t, unscheduled), load(t, string(drafted)))
		})
	}
}

func TestWorkspace(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ backend, option, want string }{
		"cloud":           {block("cloud", `workspaces { name = "one" }`), "", "one"},
		"remote":          {block(`backend "remote"`, `workspaces { name = "one" }`), "", "one"},
		"the option":      {block("cloud", `workspaces { name = "one" }`), " acme/two ", "two"},
		"tags":            {block("cloud", `workspaces { tags = ["a"] }`), "", ""},
		"another one":     {`backend "azurerm" {}`, "", ""},
		"a number's name": {block("cloud", `workspaces { name = "007" }`), "", "007"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := folder(t, files{"common.tf": common, "override.tf": block("terraform", c.backend), "main.tf": role("r", secretA, "var.v")})
			report := read(t, dir, scan.Options{Workspace: c.option})
			want := []string{"a -> v role.r"}
			if c.want == "" {
				want = []string{"override.tf:2 unknown_workspace"}
			}
			wantEqual(t, want, summary(report))
			wantEqual(t, c.want, report.Workspace)
			wantEqual(t, c.want != "", report.Complete())
		})
	}
}

func TestOrganization(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ inCode, option, want, drafted string }{
		{"", "", "", "one"},
		{"other", "", "other", "other/one"},
		{"other", "two", "other", "other/two"},
		{"other", " acme / two", "acme", "acme/two"},
		{"", "https://app.terraform.io/app/other/workspaces/two/runs", "other", "other/two"},
		{"<ORG>", "", "<ORG>", "one"},
	} {
		cloud := block("terraform", block("cloud", `organization = "`+c.inCode+`"`, `workspaces { name = "one" }`))
		report, err := scan.Read(folder(t, files{"common.tf": common, "override.tf": cloud, "main.tf": role("r", secretA, "var.v")}), scan.Options{Workspace: c.option})
		must(t, err)
		wantEqual(t, []string{c.want, c.drafted}, []string{report.Organization, report.Bindings[0].Workspace})
	}
}

func TestPrecedenceOfValues(t *testing.T) {
	t.Parallel()
	dir := folder(t, files{"main.tf": `variable "n" { default = "default" }`})
	outside := folder(t, files{"a.tfvars": `n = "first file"`, "b.json": `{"n": "second file"}`})
	var options scan.Options
	expect := func(want string) {
		t.Helper()
		wantEqual(t, want, read(t, dir, options).Variables["n"].Value.AsString())
	}
	must(t, os.WriteFile(filepath.Join(dir, "prod.tfvars"), []byte(`n = "not automatic"`), 0o600))
	expect("default")
	for _, name := range []string{"terraform.tfvars", "terraform.tfvars.json", "a.auto.tfvars", "b.auto.tfvars.json", "c.auto.tfvars"} {
		text := `n = "` + name + `"`
		if strings.HasSuffix(name, ".json") {
			text = `{"n": "` + name + `"}`
		}
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		expect(name)
	}
	options.VarFiles = []string{filepath.Join(outside, "a.tfvars")}
	expect("first file")
	options.VarFiles = append(options.VarFiles, filepath.Join(outside, "b.json"))
	expect("second file")
	options.Vars = map[string]string{"n": "{as text}"}
	expect("{as text}")
}

func TestVariablesAndCounters(t *testing.T) {
	t.Parallel()
	dir := folder(t, files{"common.tf": common, "main.tf": block(`variable "o"`, `type = object({n = optional(number, 3)})`, "default = {}") +
		block(`variable "p"`, "sensitive = true", "ephemeral = true") +
		role("a", "var.p", "var.o.n") + role("b", secretA, "var.v") + role("c", secretB, "var.v") + role("d", secretB, "var.w + 1")})
	report := read(t, dir, scan.Options{})
	wantEqual(t, []ref.Counter{{Variable: "o", Key: []string{"n"}}, {Variable: "v"}}, report.Counters)
	if o := report.Variables["o"]; !o.Value.RawEquals(cty.ObjectVal(map[string]cty.Value{"n": cty.NumberIntVal(3)})) || o.Sensitive || o.Ephemeral {
		t.Errorf("var.o is %#v", o)
	}
	if p := report.Variables["p"]; p.Value != cty.NilVal || !p.Sensitive || !p.Ephemeral || p.Where != filepath.Join(dir, "main.tf:5") {
		t.Errorf("var.p is %#v", p)
	}
}

func TestItSaysWhichValuesItWentBy(t *testing.T) {
	t.Parallel()
	dir := folder(t, files{"common.tf": common, "main.tf": `variable "env" { default = "dev" }` + "\n" + `variable "other" { default = 1 }` + "\n" +
		reader(`name = "${var.env}-db"`, "key_vault_id = local.vault")})
	report := read(t, dir, scan.Options{})
	text, err := report.YAML()
	must(t, err)
	wantEqual(t, true, strings.HasPrefix(string(text), "# These bindings assume the code's values for var.env.\n"))

	report = read(t, dir, scan.Options{Vars: map[string]string{"env": "prod"}})
	wantEqual(t, []string{"prod-db -> v role.r"}, summary(report))
	wantEqual(t, []string{}, report.Assumed)
}

func TestWhatElseItGoesBy(t *testing.T) {
	t.Parallel()
	const variables = `
variable "env" { default = "dev" }
variable "m" { default = { dev = 1 } }
variable "n" { default = 2 }
variable "users" { default = ["a"] }
resource "user" "u" { for_each = toset(var.users) }`
	for main, want := range map[string]string{
		role("r", secretA, "var.m.dev"):                                      "",
		role("r", secretA, "each.value", "for_each = { a = var.n }"):         "",
		role("r", secretA, "var.m[var.env]"):                                 "env",
		role("r", secretA, `var.env == "prod" ? var.v : var.n`):              "env",
		role("r", secretA, "var.v", "count = var.n"):                         "n",
		role("r", secretA, "var.v", "for_each = toset(var.users)"):           "users",
		role("r", secretA, "var.v", "for_each = user.u"):                     "users",
		role("r", secretA, "each.value", "for_each = var.m"):                 "m",
		call("./m", "count = var.n", "password = "+secretA, "n = var.m.dev"): "n",
	} {
		report := read(t, folder(t, files{"common.tf": common, "main.tf": main + variables, "m/main.tf": roleModule}), scan.Options{})
		if got := strings.Join(report.Assumed, " "); got != want || len(report.Bindings) == 0 {
			t.Errorf("%s gives %q and goes by %q, want %q", main, summary(report), got, want)
		}
	}
}

func TestKeysSurviveYAML(t *testing.T) {
	t.Parallel()
	keys := `["true", "007", "1e3", "null", "~", "a: b", "a #b", "- a", "[a]", "{a", "it's", "say \"a\"", "back\\slash", "$${a}", "%%{a}", "é", "*", "a.b", "0x1f", "2026-01-01", "<<", "? a", "!a", "&a", "|", "@a", "a,b"]`
	report := read(t, folder(t, files{"common.tf": common, "main.tf": `variable "m" {}` + "\n" + role("r", secretA, "var.m[each.key]", "for_each = toset("+keys+")")}), scan.Options{})
	wantEqual(t, 27, len(report.Bindings))
}

func TestEveryReasonIsDocumented(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("finding.go")
	must(t, err)
	page, err := os.ReadFile("../../docs/reference/scan.md")
	must(t, err)
	var reasons, rows []string
	for _, match := range regexp.MustCompile(`Reason = "(\w+)"`).FindAllStringSubmatch(string(source), -1) {
		reasons = append(reasons, match[1])
	}
	for _, match := range regexp.MustCompile("(?m)^\\| `([a-z]+_[a-z_]+)` \\|").FindAllStringSubmatch(string(page), -1) {
		rows = append(rows, match[1])
	}
	wantEqual(t, reasons, rows)
}
