package scan_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
	"github.com/wobump/wobump/internal/schedule"
	"github.com/wobump/wobump/internal/verify"
)

func archive(sets ...files) fs.FS {
	all := fstest.MapFS{}
	for _, set := range sets {
		for name, text := range set {
			all[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return all
}

func plain(name, value string) remote.Variable { return remote.Variable{Name: name, Value: value} }

func inHCL(name, value string) remote.Variable {
	return remote.Variable{Name: name, Value: value, HCL: true}
}

func env(name, value string) remote.Variable {
	return remote.Variable{Name: name, Value: value, Env: true}
}

func sensitive(v remote.Variable) remote.Variable { v.Sensitive = true; return v }

// A workspace is code beside [common] with its variables, and what that means for a binding of kv-prod/a to var.v.
type workspace struct {
	main      string
	more      files
	variables remote.Variables
	in        code.Inputs
	modules   map[code.ModuleCall]scan.Installed
	produces  bool
	attribute string
	// want is the verdict's reason, or else its result. says must be in its message.
	want, says string
	// uses has "secret address status" for each use, unless it is nil.
	uses []string
}

func (w workspace) read(t testing.TB) (*code.Reading, []code.ModuleCall) {
	t.Helper()
	w.in.Workspace, w.in.Variables = "prod", append(remote.Variables{plain("v", "3"), plain("w", "5")}, w.variables...)
	reading, wanted := scan.Workspace(archive(files{"common.tf": common, "main.tf": w.main}, w.more), w.in, w.modules)
	// The server works from the stored form.
	text, err := json.Marshal(reading)
	must(t, err)
	var stored code.Reading
	must(t, json.Unmarshal(text, &stored))
	return &stored, wanted
}

func judge(t *testing.T, workspaces map[string]workspace) {
	t.Helper()
	t.Parallel()
	for name, w := range workspaces {
		t.Run(name, func(t *testing.T) {
			bindings := []binding.Settings{{Secret: "kv-prod/a", Counter: ref.Counter{Variable: "v"}, Attribute: w.attribute}}
			if w.produces {
				bindings[0].Renew = &schedule.Schedule{}
			}
			reading, _ := w.read(t)
			verdict, uses := verify.Bindings(reading, bindings)[0], verify.Uses(reading, ref.ResolvedWorkspace{}, bindings, nil)
			if outcome(verdict) != w.want || !strings.Contains(verdict.Message, w.says) {
				t.Errorf("got %+v\nwant %s, saying %q", verdict, w.want, w.says)
			}
			got := []string{}
			for _, use := range uses {
				got = append(got, strings.TrimSpace(fmt.Sprint(strings.TrimPrefix(string(use.Secret), "kv-prod/"), " ", use.Address, " ", use.Status)))
			}
			if w.uses != nil && !slices.Equal(w.uses, got) {
				t.Errorf("the uses are %+v\nwant %q", uses, w.uses)
			}
			if kept, _ := json.Marshal([]any{reading, verdict, uses}); strings.Contains(string(kept), canary) {
				t.Errorf("a value is kept: %s", kept)
			}
		})
	}
}

func outcome(v code.Verdict) string {
	if v.Result == code.Differs {
		return string(v.Reason)
	}
	return string(v.Result)
}

func TestARunsVariables(t *testing.T) {
	named := reader("name = var.name", "key_vault_id = local.vault")
	required, toB := named+`variable "name" {}`, named+`variable "name" { default = "b" }`
	standard, automatic := files{"terraform.tfvars": `name = "a"`}, files{"x.auto.tfvars": `name = "b"`}
	inMap := reader("name = var.m.name", "key_vault_id = local.vault") + `variable "m" { type = map(string) }`
	secretive, planted := `variable "name" { sensitive = true }`, files{"x.auto.tfvars": `name = "` + canary + `"`}
	supplied := block(`variable "TFC_RUN_ID"`) + block(`variable "ATLAS_WORKSPACE_SLUG"`) + block(`variable "tfc_azure_dynamic_credentials"`)
	type variables = remote.Variables
	judge(t, map[string]workspace{
		"the default":                          {main: toB, want: "wrong_secret", says: "sends kv-prod/b, and not kv-prod/a: see password_wo of role.r (main.tf:6)"},
		"TF_VAR_ beats it":                     {main: toB, variables: variables{env("TF_VAR_name", "a")}, want: "matches"},
		"another environment variable":         {main: toB, variables: variables{env("name", "a")}, want: "wrong_secret"},
		"a file beats TF_VAR_":                 {main: toB, more: automatic, variables: variables{sensitive(env("TF_VAR_name", ""))}, want: "wrong_secret"},
		"the last file wins":                   {main: toB, more: files{"a.auto.tfvars": `name = "b"`, "b.auto.tfvars.json": `{"name": "a"}`}, want: "matches"},
		"another file is not read":             {main: toB, more: files{"prod.tfvars": `name = "a"`, "sub/a.auto.tfvars": "{"}, want: "wrong_secret"},
		"the workspace beats a file":           {main: toB, more: automatic, variables: variables{plain("name", "a")}, want: "matches"},
		"in HCL":                               {main: toB, variables: variables{inHCL("name", `"a"`)}, want: "matches"},
		"a heredoc":                            {main: toB, variables: variables{inHCL("name", "<<E\na\nE")}, want: "matches"},
		"a map":                                {main: inMap, variables: variables{inHCL("m", `{name = "a", other = "`+canary+`"}`)}, want: "matches"},
		"a map in TF_VAR_":                     {main: inMap, variables: variables{env("TF_VAR_m", `{name = "a"}`)}, want: "matches"},
		"a map without the flag":               {main: inMap, variables: variables{plain("m", `{name = "`+canary+`"}`)}, want: "unread", says: "the workspace's variable m: the value does not fit"},
		"bad HCL":                              {main: toB, variables: variables{inHCL("name", canary)}, want: "unread", says: "variable name is not valid HCL"},
		"a block in a file":                    {main: toB, more: files{"a.auto.tfvars": canary + " {}"}, want: "unread", says: "a.auto.tfvars:1"},
		"no valid name":                        {main: toB, variables: variables{plain("name", canary+"!")}, want: "unread", says: "not valid"},
		"sensitive":                            {main: required, variables: variables{sensitive(plain("name", canary))}, want: "unread", says: "var.name is sensitive", uses: []string{"role.r unread"}},
		"terraform.tfvars alone":               {main: required, more: standard, want: "matches"},
		"terraform.tfvars agrees":              {main: toB, more: standard, variables: variables{env("TF_VAR_name", "a")}, want: "matches"},
		"terraform.tfvars disagrees":           {main: toB, more: standard, want: "unread", says: "Terraform Enterprise may ignore"},
		"terraform.tfvars is beaten":           {main: toB, more: files{"terraform.tfvars": `name = "c"`, "a.auto.tfvars": `name = "a"`}, want: "matches"},
		"TF_CLI_ARGS without variables":        {main: toB, variables: variables{env("TF_CLI_ARGS", "-parallelism=2")}, want: "wrong_secret"},
		"TF_CLI_ARGS with another":             {main: toB, variables: variables{env("TF_CLI_ARGS", `-var 'x=`+canary+`'`)}, want: "wrong_secret"},
		"TF_CLI_ARGS with this one":            {main: toB, more: automatic, variables: variables{env("TF_CLI_ARGS_plan", `-var="name=a"`)}, want: "unread", says: "TF_CLI_ARGS"},
		"TF_CLI_ARGS with a file":              {main: required, variables: variables{env("TF_CLI_ARGS", "-var-file=x")}, want: "unread"},
		"a sensitive TF_CLI_ARGS":              {main: toB, variables: variables{sensitive(env("TF_CLI_ARGS", ""))}, want: "unread"},
		"the workspace beats it":               {main: toB, variables: variables{env("TF_CLI_ARGS", "-var-file=x"), plain("name", "a")}, want: "matches"},
		"a hidden set may override":            {main: toB, variables: variables{plain("name", "b")}, in: code.Inputs{HiddenSets: true}, want: "unread", says: "variable set"},
		"a hidden set may supply":              {main: role("r", secretA, "var.v") + `variable "x" {}`, in: code.Inputs{HiddenSets: true}, want: "matches"},
		"missing":                              {main: required, want: "input_missing", says: "name (main.tf:9)"},
		"missing, and passed":                  {main: required, in: code.Inputs{PassedToRuns: []string{"name"}}, want: "input_missing", says: "People pass name"},
		"a null default":                       {main: role("r", secretA, "var.v") + `variable "x" { default = null }`, want: "matches"},
		"HCP Terraform reads terraform.tfvars": {main: toB, more: standard, in: code.Inputs{Hosted: true}, want: "matches"},
		"and it is beaten there too":           {main: toB, more: files{"terraform.tfvars": `name = "c"`, "a.auto.tfvars": `name = "a"`}, in: code.Inputs{Hosted: true}, want: "matches"},
		"an agent may supply":                  {main: required, in: code.Inputs{OnAgent: true}, want: "unread", says: "agent's environment"},
		"an agent keeps a default":             {main: toB, in: code.Inputs{OnAgent: true}, want: "wrong_secret"},
		"the service supplies":                 {main: role("r", secretA, "var.v") + supplied, want: "matches"},
		"a name like the service's":            {main: role("r", secretA, "var.v") + `variable "tfc_organization" {}`, want: "input_missing"},
		"the service beats a default":          {main: reader("name = var.TFC_PROJECT_NAME", "key_vault_id = local.vault") + `variable "TFC_PROJECT_NAME" { default = "b" }`, want: "unread", says: "for each run"},
		"TFC_WORKSPACE_NAME": {
			main: reader(`name = var.TFC_WORKSPACE_NAME == "prod" ? "a" : "b"`, "key_vault_id = local.vault") + `variable "TFC_WORKSPACE_NAME" { default = "" }`, want: "matches",
		},
		"a name that the code calls sensitive": {main: named + secretive, more: planted, want: "unread", says: "var.name is sensitive"},
		"such an instance's key":               {main: role("r", secretA, "var.v", "for_each = toset([nonsensitive(var.name)])") + secretive, more: planted, want: "unread"},
		"such an index":                        {main: hasUnknown + role("r", unknown+"[var.name]", "var.v") + secretive, more: planted, want: "unread"},
		"a sensitive null":                     {main: role("r", "coalesce(var.name, "+secretA+")", "var.v") + block(`variable "name"`, "sensitive = true", "default = null"), want: "matches"},
		"a sensitive one is missing":           {main: named + secretive, want: "input_missing"},
		"a hidden value may be null": {
			main:      role("r", "var.x != null ? var.x : "+secretA, "var.v") + `variable "x" { default = null }`,
			variables: variables{env("TF_CLI_ARGS", "-var-file=x")}, want: "unread",
		},
		"terraform.workspace": {main: reader(`name = terraform.workspace == "prod" ? "a" : "b"`, "key_vault_id = local.vault"), want: "matches"},
	})
}

func TestARunsModules(t *testing.T) {
	const source = "app.terraform.io/acme/db/azurerm"
	calling := func(source string, more ...string) string {
		return call(source, append(more, "password = "+secretA, "n = var.v")...)
	}
	fetched := func(m scan.Installed) map[code.ModuleCall]scan.Installed {
		return map[code.ModuleCall]scan.Installed{{Source: source}: m}
	}
	installed := files{
		".terraform/modules/modules.json": `{"Modules": [{"Key": "m", "Source": "` + source + `", "Version": "1.4.0", "Dir": ".terraform/modules/m"}]}`,
		".terraform/modules/m/main.tf":    roleModule,
	}
	judge(t, map[string]workspace{
		"local": {main: calling("./m"), more: files{"m/main.tf": roleModule}, want: "matches", says: "m/main.tf:8", uses: []string{"a module.m.role.r bound"}},
		"from a working directory": {
			in: code.Inputs{Directory: "envs/prod/"}, want: "matches", more: files{"envs/prod/common.tf": common, "envs/prod/main.tf": calling("../../m"), "m/main.tf": roleModule},
		},
		"no such directory":       {in: code.Inputs{Directory: "envs"}, want: "unread", says: "working directory", uses: []string{"unread"}},
		"a directory outside":     {in: code.Inputs{Directory: "../x"}, want: "unread", says: "working directory"},
		"outside the archive":     {main: calling("../m"), more: files{"../m/main.tf": roleModule}, want: "unread", says: "folder is not in the uploaded code", uses: []string{"module.m unread"}},
		"a source with a login":   {main: calling("git::https://u:" + canary + "@example.com/m"), want: "unread", says: "not in the uploaded code or in"},
		"an unknown source":       {main: calling("${var.s}/m") + `variable "s" {}`, in: code.Inputs{HiddenSets: true}, want: "unread", says: "source or version"},
		"installed":               {main: calling(source, `version = "~> 1.2"`), more: installed, want: "matches"},
		"installed, but outdated": {main: calling(source, `version = "~> 2.0"`), more: installed, want: "unread"},
		"installed, but another":  {main: calling(source + "2"), more: installed, want: "unread"},
		"installed, but inside a fetched one": {
			main: calling(source), want: "unread", says: "module.m.module.m",
			more:    files{".terraform/modules/modules.json": `{"Modules": [{"Key": "m.m", "Source": "x/y/z", "Dir": "old"}]}`, "old/main.tf": roleModule},
			modules: fetched(scan.Installed{Files: archive(files{"main.tf": block(`variable "n"`) + call("x/y/z", `password = "old"`, "n = var.n")})}),
		},
		"fetched": {
			main: calling(source), want: "matches", says: "(db 1.0/inner/main.tf:8)",
			modules: fetched(scan.Installed{Name: "db 1.0", Dir: "sub", Files: archive(files{
				"sub/main.tf": "variable \"password\" {}\nvariable \"n\" {}\n" + call("../inner", "password = var.password", "n = var.n"), "inner/main.tf": roleModule,
			})}),
		},
		"a fetched one stays in its archive": {
			main: calling(source), more: files{"m/main.tf": roleModule}, want: "unread",
			modules: fetched(scan.Installed{Files: archive(files{"main.tf": "variable \"n\" {}\n" + call("../m", "n = var.n")})}),
		},
		"refused":                    {main: calling(source), modules: fetched(scan.Installed{Unread: "The registry refused it."}), want: "unread", says: "The registry refused it."},
		"an unread one may send it":  {main: call(source, "n = { x = var.v }") + role("r", secretB, "var.v"), want: "unread"},
		"one without the counter":    {main: call(source, "n = var.w") + role("r", secretB, "var.v"), want: "wrong_secret"},
		"one with unknown inputs":    {main: call(source, "n = { x = var.v }[data.x.y.z]") + `data "x" "y" {}` + "\n" + role("r", secretB, "var.v"), want: "unread"},
		"an unread one's output":     {main: call(source) + role("r", "module.m.password", "var.v"), want: "unread", says: "module.m.password"},
		"its output beside a secret": {main: call(source) + role("r", `"${module.m.host};${`+secretA+`}"`, "var.v"), want: "matches"},
		"code that cannot be parsed": {main: "\nx = \"" + canary, want: "unread", says: "main.tf:2"},
		"a module that calls itself": {main: call("./m"), more: files{"m/main.tf": call("./")}, want: "unread", says: "m/main.tf:1"},
	})
}

func TestItAsksForEachMissingModuleOnce(t *testing.T) {
	t.Parallel()
	a, b := code.ModuleCall{Source: "acme/a/x", Constraint: "~> 1.0"}, code.ModuleCall{Source: "acme/b/x"}
	w := workspace{main: call(a.Source, `version = "~> 1.0"`, "count = 2") + block(`module "local"`, `source = "./gone"`)}
	_, wanted := w.read(t)
	wantEqual(t, []code.ModuleCall{a}, wanted)

	w.modules = map[code.ModuleCall]scan.Installed{a: {Files: archive(files{"main.tf": call(b.Source)})}}
	_, wanted = w.read(t)
	wantEqual(t, []code.ModuleCall{b}, wanted)

	w.modules[b] = scan.Installed{Unread: "it is public"}
	_, wanted = w.read(t)
	wantEqual(t, 0, len(wanted))
}

func TestWhichFilesItNeeds(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{
		"main.tf": true, "a/b.tf.json": true, "terraform.tfvars": true, "a/terraform.tfvars.json": true, "x.auto.tfvars": true,
		".terraform/modules/modules.json": true, "a/.terraform/modules/modules.json": true, ".terraform/modules/m/main.tf": true,
		"prod.tfvars": false, "terraform.tfstate": false, ".env": false, "modules.json": false, "main.tofu": false, ".#main.tf": false,
	} {
		if got := scan.Needs(name); got != want {
			t.Errorf("Needs(%q) is %t", name, got)
		}
	}
}

func TestEachExampleMatches(t *testing.T) {
	t.Parallel()
	const vaults = "/subscriptions/0/resourceGroups/rg/providers/Microsoft.KeyVault/vaults/"
	paths, err := filepath.Glob("../../examples/*/bindings.yaml")
	must(t, err)
	wantEqual(t, 8, len(paths))
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			text, err := os.ReadFile(path)
			must(t, err)
			bindings := load(t, string(text))
			reading, _ := scan.Workspace(os.DirFS("../../examples"), code.Inputs{Directory: filepath.Base(filepath.Dir(path)), Variables: remote.Variables{
				plain("key_vault_id", vaults+bindings[0].Secret.Vault()), plain("resource_group_id", "rg"), sensitive(plain("api_key", "")),
				plain("admin_password_version", "1"), plain("db_password_version", "1"), plain("api_key_version", "1"),
				inHCL("password_versions", "{billing = 1, orders = 1, search = 1}"),
				inHCL("admin_password", `{name = "reports-admin-password", key_vault_id = "`+vaults+`kv-prod", version = 1}`),
			}}, nil)
			for i, verdict := range verify.Bindings(reading, bindings) {
				if verdict.Result != code.Matches || fmt.Sprint(verdict.Resources) != fmt.Sprint(bindings[i].Resources) {
					t.Errorf("%s: %+v", bindings[i].Secret, verdict)
				}
			}
			for _, use := range verify.Uses(reading, ref.ResolvedWorkspace{}, bindings, nil) {
				wantEqual(t, code.UseBound, use.Status)
			}
		})
	}
}

func BenchmarkAWorkspaceWithTwoThousandSecrets(b *testing.B) {
	var entries []string
	var bindings []binding.Settings
	for i := range 2000 {
		name := fmt.Sprint("s", i)
		entries = append(entries, name+" = 1")
		bindings = append(bindings, binding.Settings{Secret: ref.Secret("kv-prod/" + name), Counter: ref.Counter{Variable: "m", Key: []string{name}}})
	}
	w := workspace{
		main: `variable "m" { type = map(number) }` + "\n" + block(`ephemeral "azurerm_key_vault_secret" "e"`, "for_each = var.m", "name = each.key", "key_vault_id = local.vault") +
			role("r", "ephemeral.azurerm_key_vault_secret.e[each.key].value", "each.value", "for_each = var.m"),
		variables: remote.Variables{inHCL("m", block("", entries...))},
	}
	for b.Loop() {
		reading, _ := w.read(b)
		wantEqual(b, code.Matches, verify.Bindings(reading, bindings)[1999].Result)
		stored, err := json.Marshal(reading)
		must(b, err)
		b.ReportMetric(float64(len(stored)), "stored-bytes")
	}
}
