package migrate

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/scan"
)

// Each row must change nothing, and give one reason. Every row starts with the data source "s" and the provider's source in main.tf.
func TestWhatIsLeft(t *testing.T) {
	t.Parallel()
	const (
		password  = "password = " + secret
		ephemeral = `ephemeral "azurerm_key_vault_secret" "e" {` + "\nname = \"e\"\nkey_vault_id = " + vaultID + "\n}\n"
		writeOnly = "password_wo = ephemeral.azurerm_key_vault_secret.e.value"
	)
	module := func(more string) string {
		return providers + "variable \"password\" {}\n" + role("password = var.password") + more
	}
	kubernetes := func(lines ...string) string { return hclBlock(`resource "kubernetes_secret_v1" "k"`, lines...) }
	requiring := func(line string) string { return hclBlock("terraform", line) }
	for name, c := range map[string]struct {
		main string
		more files
		want Reason
	}{
		"no twin":                       {main: hclBlock(`resource "azurerm_windows_virtual_machine" "r"`, "admin_password = "+secret), want: NoTwin},
		"another provider of that name": {main: hclBlock(`resource "mysql_user" "r"`, password), want: NoTwin},
		"helm":                          {main: hclBlock(`resource "helm_release" "r"`, "set_sensitive = [{ value = "+secret+" }]"), want: TwinUnsafe},
		"helm's old blocks":             {main: hclBlock(`resource "helm_release" "r"`, hclBlock("set_sensitive", "value = "+secret)), want: TwinUnsafe},
		"a switch that replaces":        {main: hclBlock(`resource "aws_secretsmanager_secret_version" "r"`, "secret_string = "+secret), want: TwinUnsafe},
		"Entra only": {
			main: hclBlock(`resource "azurerm_mssql_server" "r"`, "administrator_login_password = "+secret, hclBlock("azuread_administrator", "azuread_authentication_only = true")), want: TwinUnsafe,
		},
		"both maps of a secret": {main: kubernetes("data = { a = "+secret+" }", "binary_data = {}"), want: TwinUnsafe},
		"immutable":             {main: kubernetes("data = { a = "+secret+" }", "immutable = true"), want: Reason(scan.CannotRotate)},
		"perhaps immutable":     {main: "variable \"b\" {}\n" + kubernetes("data = { a = "+secret+" }", "immutable = var.b"), want: Reason(scan.MayNotRotate)},

		"ignored":           {main: role(password, hclBlock("lifecycle", "ignore_changes = [name, password]")), want: ArgumentIgnored},
		"ignored in quotes": {main: role(password, hclBlock("lifecycle", `ignore_changes = ["password"]`)), want: ArgumentIgnored},
		"all ignored":       {main: role(password, hclBlock("lifecycle", "ignore_changes = all")), want: ArgumentIgnored},
		"one key ignored":   {main: kubernetes("data = { a = "+secret+" }", hclBlock("lifecycle", `ignore_changes = [data["b"]]`)), want: ArgumentIgnored},

		"the argument is read":     {main: role(password) + `output "o" { value = postgresql_role.r.password }`, want: ArgumentRead},
		"the resource is read":     {main: role(password) + `output "o" { value = postgresql_role.r }`, want: ArgumentRead},
		"an instance is read":      {main: role(password, "count = 1") + `output "o" { value = postgresql_role.r[0] }`, want: ArgumentRead},
		"read through a splat":     {main: role(password, "count = 1") + `output "o" { value = postgresql_role.r.*.password }`, want: ArgumentRead},
		"read in a loop":           {main: role(password, "count = 1") + `output "o" { value = [for r in postgresql_role.r : r.password] }`, want: ArgumentRead},
		"read through each":        {main: role(password, `for_each = { a = 1 }`) + hclBlock(`module "m"`, "for_each = postgresql_role.r", "p = each.value.password"), want: ArgumentRead},
		"read by a provisioner":    {main: role(password, hclBlock(`provisioner "local-exec"`, "command = self.password")), want: ArgumentRead},
		"a change replaces others": {main: role(password) + hclBlock(`resource "t" "o"`, hclBlock("lifecycle", "replace_triggered_by = [postgresql_role.r]")), want: ArgumentRead},

		"a fallback":           {main: role("password = coalesce(" + secret + `, "x")`), want: NotAlwaysSecret},
		"a branch not taken":   {main: "variable \"b\" { default = true }\n" + role("password = var.b ? "+secret+" : null"), want: NotAlwaysSecret},
		"an entry not taken":   {main: "variable \"k\" { default = \"a\" }\nlocals { p = { a = " + secret + ", b = \"x\" } }\n" + role("password = local.p[var.k]"), want: NotAlwaysSecret},
		"a fallback in a list": {main: role(`password = element(concat([` + secret + `], ["x"]), 0)`), want: NotAlwaysSecret},
		"a fallback in a loop": {
			main: read("p", "for_each = { a = 1 }") + "locals { p = { for k, p in data.azurerm_key_vault_secret.p : k => try(p.value, \"x\") } }\n" + role("password = local.p.a"), want: NotAlwaysSecret,
		},
		"an entry looked up":   {main: "locals { p = { a = " + secret + ", b = \"x\" } }\n" + role(`password = lookup(local.p, "a")`), want: NotAlwaysSecret},
		"an entry overridden":  {main: "variable \"o\" { default = {} }\n" + role("password = merge({ p = "+secret+" }, var.o).p"), want: NotAlwaysSecret},
		"an entry of an input": {main: call("m", "./m", "p = { a = "+secret+`, b = "x" }`), more: files{"m/main.tf": providers + "variable \"p\" {}\nvariable \"k\" { default = \"a\" }\n" + role("password = var.p[var.k]")}, want: NotAlwaysSecret},
		"perhaps no secret":    {main: read("p", "count = 1") + role(`password = join("", data.azurerm_key_vault_secret.p[*].value)`), want: NotAlwaysSecret},
		"a choice in a loop": {
			main: "variable \"o\" { default = \"\" }\n" + hclBlock("locals", "m = { a = { own = var.o, vault = "+secret+" } }", "p = { for k, v in local.m : k => coalesce(v.own, v.vault) }") + role("password = local.p.a"),
			want: NotAlwaysSecret,
		},
		"a loop in a template":  {main: read("p", "count = 1") + role(`password = "%{for p in data.azurerm_key_vault_secret.p}${p.value}%{endfor}"`), want: NotAlwaysSecret},
		"only in the condition": {main: role("password = " + secret + ` == "" ? "x" : "y"`), want: NotAlwaysSecret},
		"another resource too":  {main: "resource \"t\" \"o\" {}\n" + kubernetes("data = { a = "+secret+", b = t.o.key }"), want: OtherSource},
		"a file too":            {main: kubernetes("data = { a = " + secret + `, b = file("f") }`), want: OtherSource},
		"a sensitive variable":  {main: "variable \"v\" { sensitive = true }\n" + kubernetes("data = { a = "+secret+", b = var.v }"), want: OtherSource},
		"each.value":            {main: role("for_each = { a = "+secret+" }", "password = each.value"), want: NotFollowed},
		"the twin is set too":   {main: role(password, "password_wo_version = null"), want: NotFollowed},

		"a local is read":           {main: "locals { p = " + secret + " }\n" + role("password = local.p") + `output "o" { value = local.p }`, want: ValueShared},
		"an object is read whole":   {main: "locals { o = { p = " + secret + " } }\n" + role("password = local.o.p") + `output "o" { value = local.o }`, want: ValueShared},
		"a variable is read":        {main: call("m", "./m", password), more: files{"m/main.tf": module(`output "o" { value = var.password }`)}, want: ValueShared},
		"a variable also has names": {main: call("m", "./m", "db = { name = 1, "+password+" }"), more: files{"m/main.tf": providers + "variable \"db\" {}\n" + role("password = var.db.password", "roles = var.db.name")}, want: ValueShared},
		"a variable's keys are read": {
			main: call("m", "./m", "p = { a = "+secret+" }"), more: files{"m/main.tf": providers + "variable \"p\" {}\n" + role("password = var.p.a", "roles = [for name, _ in var.p : name]")}, want: ValueShared,
		},
		"a local's keys are read": {main: "locals { o = { p = jsondecode(" + secret + ") } }\n" + role("password = local.o.p.a") + `output "o" { value = [for name, _ in local.o.p : name] }`, want: ValueShared},
		"an output that is a map": {
			main: call("m", "./m", password) + role("password = module.m.p.a"), more: files{"m/main.tf": "variable \"password\" {}\noutput \"p\" { value = { a = var.password } }"}, want: NotFollowed,
		},
		"an output that may be null": {
			main: call("m", "./m") + role("password_wo = module.m.p", "password_wo_version = var.n") + "variable \"n\" { default = 1 }",
			more: files{"m/main.tf": read("p", "count = 1") + `output "p" { value = try(data.azurerm_key_vault_secret.p[0].value, null) }`}, want: NotFollowed,
		},
		"an output is read": {
			main: call("m", "./m", password) + role("password = module.m.p") + `output "o" { value = module.m }`,
			more: files{"m/main.tf": "variable \"password\" {}\noutput \"p\" { value = var.password }"}, want: ValueShared,
		},
		"another caller of a template": {
			main: call("a", "./m", password) + call("b", "./m", `password = "x"`), more: files{"m/main.tf": providers + "variable \"password\" {}\n" + role(`password = "-${var.password}"`)}, want: OtherCaller,
		},
		"another root reads the output": {
			main: call("m", "./m", password) + role("password = module.m.p"),
			more: files{"m/main.tf": "variable \"password\" {}\noutput \"p\" { value = var.password }", "other/main.tf": call("m", "../m")}, want: ModuleShared,
		},
		"the root is another's module": {main: role(password), more: files{"example/main.tf.json": `{"module": {"m": {"source": "../"}}}`}, want: ModuleShared},

		"old Terraform":            {main: role(password) + requiring(`required_version = "~> 1.9.0"`), want: TooOld},
		"old azurerm in a module":  {main: role(password) + call("m", "./m"), more: files{"m/main.tf": requiring(hclBlock("required_providers", `azurerm = "~> 3.0"`))}, want: TooOld},
		"an old provider's block":  {main: role(password) + `provider "azurerm" { version = "=2.9.0" }`, want: TooOld},
		"an old lock file":         {main: role(password), more: files{lockFile: `provider "registry.terraform.io/cyrilgdn/postgresql" { version = "1.25.0" }`}, want: TooOld},
		"another root that is old": {main: call("m", "./m", password), more: files{"m/main.tf": module(""), "old/main.tf": call("m", "../m") + requiring(`required_version = "1.5.7"`)}, want: TooOld},

		"an override":           {main: role(password), more: files{"override.tf": role()}, want: FileNotEditable},
		"a reader in JSON":      {main: role(password), more: files{"o.tf.json": `{"output": {"o": {"value": "${` + secret + `}"}}}`}, want: FileNotEditable},
		"a link to the file":    {main: role(password), more: files{"other/main.tf": "->../main.tf"}, want: FileNotEditable},
		"a file that is a link": {more: files{"role.tf": "->other/role.tf", "other/role.tf": role(password)}, want: FileNotEditable},

		"a registry module":       {main: call("m", "acme/db/azurerm", password), want: ModuleNotLocal},
		"a download, by its path": {main: call("m", "./.terraform/modules/all/m", password), more: files{".terraform/modules/all/m/main.tf": module("")}, want: ModuleNotLocal},
		"only a login":            {main: hclBlock(`provider "postgresql"`, password), want: StaysInState},
		"only the id":             {main: `output "o" { value = data.azurerm_key_vault_secret.s.versionless_id }`, want: StaysInState},
		"only in a check":         {more: files{"main.tf": hclBlock(`check "c"`, read("s"), hclBlock("assert", "condition = "+secret+` != ""`))}, want: StaysInState},
		"only in a check in JSON": {more: files{"main.tf": "", "c.tf.json": `{"check": {"c": {"data": {"azurerm_key_vault_secret": {"s": {"name": "s"}}}, "assert": [{"condition": true}]}}}`}, want: ModuleNotLocal},
		"no use":                  {want: StaysInState},
		"no instance":             {main: "variable \"n\" { default = 0 }\n" + role(password, "count = var.n"), want: Reason(scan.NoInstances)},
		"unknown instances":       {main: "variable \"n\" {}\n" + role(password, "count = var.n"), want: Reason(scan.UnknownInstances)},

		"pinned":     {main: read("p", `version = "abc"`) + role("password = data.azurerm_key_vault_secret.p.value"), want: Reason(scan.SecretPinned)},
		"conditions": {main: read("p", hclBlock("lifecycle", hclBlock("postcondition", "condition = self.id != null"))) + role("password = data.azurerm_key_vault_secret.p.value"), want: SourceUnsuited},
		"read back": {
			main: "resource \"azurerm_key_vault_secret\" \"w\" {}\n" + read("p", "depends_on = [azurerm_key_vault_secret.w]") + role("password = data.azurerm_key_vault_secret.p.value"), want: SourceUnsuited,
		},
		"written by another module": {
			main: call("w", "./w") + role(password), want: SourceUnsuited,
			more: files{"w/main.tf": hclBlock(`resource "azurerm_key_vault_secret" "w"`, `name = "s"`, `value = "x"`, "key_vault_id = "+vaultID)},
		},
		"written to a vault that is not known": {
			main: "variable \"v\" {}\n" + hclBlock(`resource "azurerm_key_vault_secret" "w"`, `name = "S"`, `value = "x"`, "key_vault_id = var.v") + role(password), want: SourceUnsuited,
		},
		"an unknown vault": {
			main: "variable \"v\" {}\n" + strings.Replace(read("p"), vaultID, "var.v", 1) + role("password = data.azurerm_key_vault_secret.p.value"), want: Reason(scan.UnknownVault),
		},
		"generated": {main: "resource \"random_password\" \"p\" {}\n" + role("password = random_password.p.result"), want: GeneratedInState},

		"a placeholder":      {main: hclBlock(`resource "azurerm_key_vault_secret" "r"`, `value_wo = "x"`, "value_wo_version = 1"), want: Reason(scan.SecretPlaceholder)},
		"a variable's value": {main: "variable \"v\" {}\n" + role("password_wo = var.v", "password_wo_version = 1"), want: Reason(scan.ValueNotFromVault)},
		"stored nowhere":     {main: "ephemeral \"random_password\" \"p\" {}\n" + role("password_wo = ephemeral.random_password.p.result", "password_wo_version = 1"), want: Reason(scan.ValueNotStored)},
		"an ignored version": {main: ephemeral + role(writeOnly, "password_wo_version = 1", hclBlock("lifecycle", "ignore_changes = all")), want: Reason(scan.VersionIgnored)},
		"a number that restarts too": {
			main: ephemeral + "locals { n = 3 }\n" + role(writeOnly, "password_wo_version = local.n") + `resource "terraform_data" "t" { triggers_replace = local.n }`, want: ValueShared,
		},
		"an input that restarts too": {
			main: call("m", "./m", "n = 3"),
			more: files{"m/main.tf": ephemeral + "variable \"n\" {}\n" + role(writeOnly, "password_wo_version = var.n") + `resource "terraform_data" "t" { triggers_replace = var.n }`}, want: ValueShared,
		},
		"a trigger that is named as a version": {
			main: ephemeral + "locals { n = 3 }\n" + role(writeOnly, "password_wo_version = local.n") + call("m", "./m", "password_wo_version = local.n"),
			more: files{"m/main.tf": "variable \"password_wo_version\" {}\n" + `resource "terraform_data" "t" { triggers_replace = var.password_wo_version }`}, want: ValueShared,
		},
		"a computed version":   {main: ephemeral + role(writeOnly, "password_wo_version = 1 + 1"), want: NotFollowed},
		"a padded version":     {main: ephemeral + role(writeOnly, `password_wo_version = "01"`), want: NotFollowed},
		"a circle of locals":   {main: ephemeral + "locals {\na = local.b\nb = local.a\n}\n" + role(writeOnly, "password_wo_version = local.a", "password = local.a"), want: StaysInState},
		"a number an instance": {main: ephemeral + role("for_each = { a = 1, b = 2 }", writeOnly, "password_wo_version = each.value"), want: NotFollowed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			files{"main.tf": providers + read("s") + c.main}.writeTo(t, dir)
			c.more.writeTo(t, dir)
			m, err := Plan(scan.Folder(dir, scan.Options{}))
			must(t, err)
			if len(m.Files) > 0 {
				t.Fatalf("it is rewritten:\n%s", m.Files[0].After)
			}
			left := m.Findings.With(Left)
			if c.want != StaysInState {
				left = lists.Keep(left, func(f Finding) bool { return f.Reason != StaysInState })
			}
			if len(left) == 0 || !lists.All(left, func(f Finding) bool { return f.Reason == c.want && f.Line > 0 && f.Remedy != "" }) {
				t.Errorf("want only %s, with a line and a remedy, in %+v", c.want, m.Findings)
			}
		})
	}
}

func TestADataSourceWithoutAnInstanceIsNoted(t *testing.T) {
	t.Parallel()
	const value = "data.azurerm_key_vault_secret.s[0].value"
	for _, reader := range []string{
		hclBlock(`resource "azurerm_linux_virtual_machine" "vm"`, "count = var.n", "admin_password = "+value),
		hclBlock(`provider "postgresql"`, "password = "+value),
	} {
		m, err := Plan(files{"main.tf": providers + "variable \"n\" { default = 0 }\n" + read("s", "count = var.n") + reader}.root("."))
		must(t, err)
		wantEqual(t, reader, []string{"note no_instances data.azurerm_key_vault_secret.s"}, summary(m.Findings))
	}
}

func TestWhichConstraintsForbidARelease(t *testing.T) {
	t.Parallel()
	for constraint, forbids := range map[string]bool{
		"~> 4.18.0": true, "~> 3.0": true, "4.20.9": true, ">= 3, < 4.21": true,
		"~> 4.18": false, ">= 3.0": false, "4.21.0": false, "= 5.1.2": false, "> 4.30, < 4.31": false, "!= 4.21.0": false, "": false,
	} {
		got := provider{azurerm, "4.21.0"}.forbiddenBy([]requirement{{source: aws, constraint: "1.0.0"}, {source: azurerm, constraint: constraint}})
		wantEqual(t, constraint, forbids, got != nil)
	}
}

// Without a repository, only the folder that holds the root and its modules is searched.
func TestOtherCallersAreFoundUpToTheTopOfTheRepository(t *testing.T) {
	t.Parallel()
	for more, want := range map[string][]string{"README": nil, ".git/HEAD": {"elsewhere", "unfinished"}} {
		dir := t.TempDir()
		files{
			more: "", "infra/prod/main.tf": call("m", "../m"), "infra/m/main.tf": providers + read("s") + role("password = "+secret),
			"elsewhere/main.tf": call("m", "../infra/m"), ".terraform/main.tf": call("m", "../infra/m"),
			"commented/main.tf":  "# source = \"../infra/m\"\n// source = \"../infra/m\"\n/*\n" + call("m", "../infra/m") + "*/\n" + call("n", "./n", `/* source = "../infra/m" */`),
			"unfinished/main.tf": call("m", "../infra/m") + "locals {",
		}.writeTo(t, dir)
		m, err := Plan(scan.Folder(filepath.Join(dir, "infra/prod"), scan.Options{}))
		must(t, err)
		var got []string
		for _, other := range m.Findings[0].With {
			got = append(got, filepath.Base(other))
		}
		wantEqual(t, more, want, got)
	}
}

func TestCodeThatCannotBeMigratedAtAll(t *testing.T) {
	t.Parallel()
	asUTF16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(providers + read("s") + role("password = "+secret))
	must(t, err)
	for want, main := range map[string]string{
		"save it as UTF-8":  asUTF16,
		"calls itself":      call("m", "./", "count = 0"),
		"main.tf:1: Unclos": "locals {",
	} {
		if _, err := Plan(files{"main.tf": main}.root(".")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
