package migrate

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/scan"
)

var update = flag.Bool("update", false, "write the .want files of testdata")

// An example is a file of testdata. Each line of its comment that starts with "roots:" is one run of migrate.
type example struct {
	name  string
	files files
	runs  [][]string
}

func examples(t *testing.T) (all []example) {
	t.Helper()
	names, err := filepath.Glob("testdata/*.txtar")
	must(t, err)
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		must(t, err)
		e := example{name: strings.TrimSuffix(filepath.Base(name), ".txtar"), files: files{}}
		for _, f := range archive.Files {
			e.files[f.Name] = string(f.Data)
		}
		if e.name == "copy" {
			e.files["main.tf"] = strings.TrimSuffix(e.files["main.tf"], "\n") // An archive cannot hold that.
		}
		for line := range strings.Lines(string(archive.Comment)) {
			if roots, ok := strings.CutPrefix(line, "roots:"); ok {
				e.runs = append(e.runs, strings.Fields(roots))
			}
		}
		all = append(all, e)
	}
	return all
}

func TestExamples(t *testing.T) {
	t.Parallel()
	for _, e := range examples(t) {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			var got strings.Builder
			for _, roots := range e.runs {
				var m *Migration
				e.files, m = e.files.migrated(t, roots...)
				fmt.Fprintf(&got, "== migrate %s: rotate %v, still in state %v\n", strings.Join(roots, " "), m.Secrets, m.StillInState)
				for _, f := range m.Findings {
					fmt.Fprintf(&got, "%s: %s: %s in %s: %s\n", f.Where(), f.Outcome, f.Reason, f.Address, strings.TrimSuffix(f.Message+"; "+f.Remedy, "; "))
				}
				for _, f := range m.Files {
					fmt.Fprintf(&got, "-- %s --\n%s", f.Name, f.After)
				}
				_, again := e.files.migrated(t, roots...)
				wantEqual(t, "the files of a second run", 0, len(again.Files))
			}
			name := "testdata/" + e.name + ".want"
			if *update {
				must(t, os.WriteFile(name, []byte(got.String()), 0o600))
			}
			want, err := os.ReadFile(name)
			must(t, err)
			wantEqual(t, name, string(want), got.String())
		})
	}
}

func TestFilesKeepTheirLineEndsAndTheirByteOrderMark(t *testing.T) {
	t.Parallel()
	asOnWindows := func(all files) files {
		saved := files{}
		for name, text := range all {
			saved[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		}
		return saved
	}
	for _, e := range examples(t) {
		want, _ := e.files.migrated(t, e.runs[0]...)
		got, _ := asOnWindows(e.files).migrated(t, e.runs[0]...)
		wantEqual(t, e.name, asOnWindows(want), got)
	}
}

func TestVersionsInsideArguments(t *testing.T) {
	t.Parallel()
	const value = "ephemeral.azurerm_key_vault_secret.s.value"
	for before, want := range map[string]string{
		hclBlock(`resource "other" "r"`, hclBlock("login", "token_wo = "+value, "token_wo_version = 3")):                            "token_wo_version = var.r_secret_version",
		hclBlock(`resource "other" "r"`, "login = { token_wo = "+value+", token_wo_version = 3 }"):                                  "token_wo_version = var.r_secret_version }",
		hclBlock(`resource "azapi_resource" "r"`, "sensitive_body = { key = "+value+" }", `sensitive_body_version = { key = "3" }`): "{ key = var.r_secret_version }",
	} {
		after, _ := files{"main.tf": strings.Replace(read("s"), "data", "ephemeral", 1) + before}.migrated(t, ".")
		if !strings.Contains(after["main.tf"], want) || !strings.Contains(after["main.tf"], "default     = 3") {
			t.Errorf("want %q and a counter that starts at 3 in:\n%s", want, after["main.tf"])
		}
	}
}

func TestALiteralThatIsGivenToAnInstalledModule(t *testing.T) {
	t.Parallel()
	const module = ".terraform/modules/db/main.tf"
	before := files{
		"main.tf": strings.Replace(read("s"), "data", "ephemeral", 1) + call("db", "acme/db/postgresql", "size = 3", "n = 3", "password = ephemeral.azurerm_key_vault_secret.s.value"),
		module:    "variable \"size\" {}\nvariable \"n\" {}\nvariable \"password\" { ephemeral = true }\n" + role("password_wo = var.password", "password_wo_version = var.n"),

		".terraform/modules/modules.json": `{"Modules": [{"Key": "db", "Source": "acme/db/postgresql", "Dir": ".terraform/modules/db"}]}`,
	}
	after, m := before.migrated(t, ".")
	wantEqual(t, "findings", []string{"moved counter module.db.postgresql_role.r"}, summary(m.Findings))
	wantEqual(t, "the module", before[module], after[module])
	if !strings.Contains(after["main.tf"], "size = 3\nn = var.db_n\n") {
		t.Errorf("only n should have become a counter:\n%s", after["main.tf"])
	}
}

// alwaysSecret are values that give a secret whatever the variables are, each with whether it holds more than that.
var alwaysSecret = map[string]bool{
	"trimspace(" + secret + ")":                              false,
	"jsondecode(" + secret + ").password":                    false,
	`var.k == "a" ? ` + secret + " : local.all.a":            false,
	"local.all[var.k]":                                       false,
	"lookup(local.all, var.k)":                               false,
	"local.mixed.secret":                                     false,
	"element(data.azurerm_key_vault_secret.one[*].value, 0)": false,
	`"${var.k}:${` + secret + `}"`:                           true,
	`join(":", [var.k, ` + secret + "])":                     true,
	"jsonencode(local.mixed)":                                true,
}

func passing(value string) files {
	return files{"main.tf": providers + read("s") + read("one", "count = 1") + strings.Replace(read("all", `for_each = toset(["a"])`), `= "all"`, "= each.key", 1) + `variable "k" { default = "a" }` + "\n" +
		hclBlock("locals", "all = { for k, s in data.azurerm_key_vault_secret.all : k => s.value }", "mixed = { plain = 1, secret = "+secret+" }") + role("password = "+value)}
}

func TestValuesThatAlwaysGiveASecret(t *testing.T) {
	t.Parallel()
	for value, holdsMore := range alwaysSecret {
		_, m := passing(value).migrated(t, ".")
		wantEqual(t, value, []string{"moved write_only postgresql_role.r"}, summary(m.Findings.With(Moved)))
		wantEqual(t, "whether it warns that more moves in "+value, holdsMore, len(m.Findings.With(Note)) > 0)
	}
}

func TestCommentsInADataSourceStay(t *testing.T) {
	t.Parallel()
	source := strings.Replace(read("s", "# 2", "", "timeouts { # 3", `read = "5m" /* 4 */`, "} // 5"), `"s" {`, `/* 1 */ "s" {`, 1)
	after, _ := files{"main.tf": providers + source + role("password = "+secret)}.migrated(t, ".")
	if want := strings.Replace(read("s", "# 2", "# 3", "/* 4 */", "// 5"), `data "azurerm_key_vault_secret"`, `ephemeral "azurerm_key_vault_secret" /* 1 */`, 1); !strings.Contains(after["main.tf"], want) {
		t.Errorf("want:\n%s\nin:\n%s", want, after["main.tf"])
	}
}

func TestWhatAPersonIsTold(t *testing.T) {
	t.Parallel()
	const password = "password = " + secret
	for want, all := range map[string]files{
		"do not exist yet": {
			"main.tf": call("m", "./m", "depends_on = [terraform_data.access]") + `resource "terraform_data" "access" {}`, "m/main.tf": providers + read("s") + role(password),
		},
		"even if only its id or its name is used": {"main.tf": providers + read("s") + role(password, "roles = [data.azurerm_key_vault_secret.s.name]")},
		"migrate does not edit tests":             {"main.tf": providers + read("s") + role(password), "tests/a.tftest.hcl": ""},
		"the counter starts at 0":                 {"main.tf": providers + read("s") + role("password_wo = "+secret, "password_wo_version = 0")},
		"needs the data source by its address":    {"main.tf": providers + read("s") + role(password) + hclBlock("moved", "from = data.azurerm_key_vault_secret.old", "to = data.azurerm_key_vault_secret.s")},
		"wiki has no write-only form that migrate knows, and may get a secret": {
			"main.tf": read("s") + "variable \"b\" {}\n" + hclBlock(`resource "t" "r"`, "for_each = { for k, v in { a = { key = "+secret+", wiki = true } } : k => v if var.b }", "wiki = each.value.wiki"),
		},
	} {
		if _, m := all.migrated(t, "."); !slices.ContainsFunc(m.Findings, func(f Finding) bool { return strings.Contains(f.Message, want) }) {
			t.Errorf("want %q in %+v", want, m.Findings)
		}
	}
}

func TestASecretThatAnotherDataSourceReadsIsNotToBeRotatedYet(t *testing.T) {
	t.Parallel()
	again := strings.Replace(read("s"), `"s" {`, `"again" {`, 1) + hclBlock(`resource "azurerm_linux_virtual_machine" "r"`, "admin_password = data.azurerm_key_vault_secret.again.value")
	_, m := files{"main.tf": providers + read("s") + role("password = "+secret) + again}.migrated(t, ".")
	wantEqual(t, "how many leave, and how many stay", []int{0, 1}, []int{len(m.Secrets), len(m.StillInState)})
}

func TestTheFindingOfAUse(t *testing.T) {
	t.Parallel()
	findings := Findings{
		{File: "a.tf", Line: 1, Address: "t.r", Outcome: Note},
		{File: "a.tf", Line: 1, Address: "t.r", Outcome: Left, Reason: NoTwin},
		{File: "a.tf", Line: 3, Address: "t.r", Outcome: Moved, Reason: Counter},
	}
	for _, c := range []struct {
		use  code.Use
		want Reason
	}{
		{code.Use{File: "a.tf", Line: 1, Address: `t.r["x"]`, Status: code.UseInState}, NoTwin},
		{code.Use{File: "a.tf", Line: 2, Address: "t.r", Status: code.UseNoCounter}, Counter},
		{code.Use{File: "a.tf", Line: 2, Address: "t.r", Status: code.UseInState}, ""},
		{code.Use{File: "a.tf", Line: 1, Address: "t.other", Status: code.UseInState}, ""},
	} {
		got, found := findings.Of(c.use)
		if got.Reason != c.want || found != (c.want != "") {
			t.Errorf("%+v has %q, want %q", c.use, got.Reason, c.want)
		}
	}
}

func TestThePageHasEveryReasonAndNoOther(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("finding.go")
	must(t, err)
	page, err := os.ReadFile("../../docs/reference/migrating.md")
	must(t, err)
	// migrate gives one of scan's reasons by itself.
	reasons := append(captures(`Reason = "(\w+)"`, string(source)), string(scan.SecretPinned))
	var documented []string
	for _, table := range captures("(?m)^\\| Reason \\|.*\n((?:\\|.*\n)+)", string(page)) {
		for _, firstCell := range captures(`(?m)^\|([^|]+)`, table) {
			documented = append(documented, captures("`(\\w+)`", firstCell)...)
		}
	}
	slices.Sort(reasons)
	slices.Sort(documented)
	wantEqual(t, "the reasons in docs/reference/migrating.md", reasons, documented)
}

// captures returns the first group of each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}
