package scan_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/scan"
)

type files map[string]string

// canary stands wherever a value must not be printed.
const canary = "hunter2"

// common is in the root module of every test.
const common = `
terraform {
  cloud {
    workspaces { name = "prod" }
  }
}
variable "v" { type = number }
variable "w" { type = number }
data "azurerm_key_vault" "main" { name = "kv-prod" }
locals { vault = data.azurerm_key_vault.main.id }
ephemeral "azurerm_key_vault_secret" "a" {
  name         = "a"
  key_vault_id = local.vault
}
ephemeral "azurerm_key_vault_secret" "b" {
  name         = "b"
  key_vault_id = local.vault
}
ephemeral "random_password" "made" {}
`

const (
	secretA = "ephemeral.azurerm_key_vault_secret.a.value"
	secretB = "ephemeral.azurerm_key_vault_secret.b.value"
	made    = "ephemeral.random_password.made.result"
)

// block has its header on one line, and each of the others on a line of its own.
func block(header string, lines ...string) string {
	return header + " {\n" + strings.Join(lines, "\n") + "\n}\n"
}

func role(name, value, version string, more ...string) string {
	return block(`resource "role" "`+name+`"`, append([]string{"password_wo = " + value, "password_wo_version = " + version}, more...)...)
}

func writer(name, value, version string) string {
	return block(`resource "azurerm_key_vault_secret" "`+name+`"`, "value_wo = "+value, "value_wo_version = "+version, `name = "`+name+`"`, "key_vault_id = local.vault")
}

// reader reads a secret for role.r, under var.v.
func reader(lines ...string) string {
	return block(`ephemeral "azurerm_key_vault_secret" "r"`, lines...) + role("r", "ephemeral.azurerm_key_vault_secret.r.value", "var.v")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantEqual[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func folder(t testing.TB, sets ...files) string {
	t.Helper()
	dir := t.TempDir()
	for _, set := range sets {
		for name, text := range set {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
			must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
	}
	return dir
}

// A scenario is code, and what scan makes of it.
type scenario struct {
	main    string
	more    files
	options scan.Options
	// want has a line for each binding, and then "file:line reason" for each finding.
	want []string
	// says must be in a finding's message or remedy.
	says string
}

func run(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	t.Parallel()
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			report := read(t, folder(t, files{"common.tf": common, "main.tf": s.main}, s.more), s.options)
			got, words := summary(report), fmt.Sprint(report.Findings)
			if !slices.Equal(s.want, got) || !strings.Contains(words, s.says) {
				t.Errorf("got  %q\nwant %q, saying %q\n%s", got, s.want, s.says, words)
			}
		})
	}
}

// read also checks what holds for every report: the server takes its YAML, and it gives no value away.
func read(t testing.TB, dir string, o scan.Options) *scan.Report {
	t.Helper()
	report, err := scan.Read(dir, o)
	must(t, err)
	text, err := report.YAML()
	must(t, err)
	loaded := load(t, string(text))
	wantEqual(t, len(report.Bindings), len(loaded))
	for i, b := range report.Bindings {
		wantEqual(t, fmt.Sprint(b.Secret, strings.TrimPrefix(b.Workspace, "acme/"), b.Variable, []string(b.Key), b.Resources, b.Renew != nil),
			fmt.Sprint(loaded[i].Secret, string(loaded[i].Workspace), loaded[i].Counter.Variable, loaded[i].Counter.Key, loaded[i].Resources, loaded[i].Produces()))
	}
	if shown := strings.ReplaceAll(fmt.Sprint(string(text), report.Findings), dir, ""); strings.Contains(shown, canary) {
		t.Errorf("a value is printed: %s", shown)
	}
	for _, f := range report.Findings {
		if f.Message == "" || f.Remedy == "" || f.File == "" {
			t.Errorf("a finding is incomplete: %+v", f)
		}
	}
	return report
}

// load reads bindings as the server does.
func load(t testing.TB, bindings string) []binding.Settings {
	t.Helper()
	dir := folder(t, files{"wobump.yaml": "include: [bindings.yaml]\n", "bindings.yaml": bindings})
	env := map[string]string{"TFE_ORGANIZATION": "acme", "TFE_TOKEN": "t", "AZURE_TENANT_ID": "acme.example", "AZURE_CLIENT_ID": "00000000-0000-0000-0000-000000000001", "AZURE_CLIENT_SECRET": "s"}
	cfg, err := config.Load(filepath.Join(dir, "wobump.yaml"), config.Flags{}, func(name string) (string, bool) { return env[name], env[name] != "" })
	must(t, err)
	return cfg.Bindings
}

func summary(report *scan.Report) (lines []string) {
	for _, b := range report.Bindings {
		verb := "->"
		if b.Renew != nil {
			verb = "<-"
		}
		counter := ref.Counter{Variable: b.Variable, Key: b.Key}
		lines = append(lines, fmt.Sprint(strings.TrimPrefix(string(b.Secret), "kv-prod/"), " ", verb, " ", counter, " ", strings.Join(b.Resources, " ")))
	}
	for _, f := range report.Findings {
		lines = append(lines, fmt.Sprintf("%s:%d %s", filepath.Base(f.File), f.Line, f.Reason))
	}
	return lines
}
