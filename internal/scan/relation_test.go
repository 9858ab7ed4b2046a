package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/scan"
)

func TestProducers(t *testing.T) {
	const stored = "azurerm_key_vault_secret.s"
	producer := writer("s", made, "var.v") // on lines 1 to 6
	run(t, map[string]scenario{
		"generated": {main: producer + role("r", made, "var.v"), want: []string{"s <- v " + stored + " role.r"}},
		"by hand":   {main: writer("s", "var.e", "var.v") + `variable "e" { ephemeral = true }`, want: []string{"s <- v " + stored}},
		"by hand, with a default": {
			main: writer("s", `"x${var.e}"`, "var.v") + block(`variable "e"`, "ephemeral = true", `default = "`+canary+`"`),
			want: []string{"s <- v " + stored},
		},
		"a copy is a consumer": {main: writer("s", secretA, "var.v"), want: []string{"a -> v " + stored}},
		"with a connection string": {
			main: producer + writer("a-url", `"db://u:${`+made+`}@host"`, "var.v"),
			want: []string{"s <- v azurerm_key_vault_secret.a-url " + stored},
		},
		"never stored": {main: role("r", made, "var.v"), want: []string{"main.tf:2 value_not_stored"}},
		"the server has another counter": {
			main: producer + role("r", made, "var.w"),
			want: []string{"main.tf:3 binding_withheld", "main.tf:9 counter_split"}, says: "use var.v as the counter of both",
		},
		"the server's version is a constant": {main: producer + role("r", made, "1"), want: []string{"main.tf:3 binding_withheld", "main.tf:9 version_hard_coded"}},
		"the secret's version is a constant": {main: writer("s", made, "1") + role("r", made, "var.v"), want: []string{"main.tf:3 version_hard_coded", "main.tf:9 binding_withheld"}},
		"a server that may get it": {
			main: writer("s", "ephemeral.random_password.many[0].result", "var.v") + role("r", "ephemeral.random_password.many[var.i].result", "var.w") +
				`ephemeral "random_password" "many" { count = 2 }` + "\n" + `variable "i" {}`,
			want: []string{"main.tf:3 binding_withheld", "main.tf:8 unknown_value"},
		},
		"two on one counter": {
			main: producer + writer("t", "ephemeral.random_password.other.result", "var.v") + `ephemeral "random_password" "other" {}`,
			want: []string{"main.tf:3 binding_withheld", "main.tf:9 counter_shared"},
		},
		"a consumer on its counter": {main: producer + role("r", secretA, "var.v"), want: []string{"main.tf:3 binding_withheld", "main.tf:9 counter_shared"}},
		"written twice": {
			main: producer + strings.Replace(writer("s", "var.e", "var.w"), `" "s"`, `" "t"`, 1) + `variable "e" { ephemeral = true }`,
			want: []string{"main.tf:3 binding_withheld", "main.tf:7 secret_written_twice"},
		},
		"written from itself":     {main: writer("a", secretA, "var.v"), want: []string{"main.tf:2 writes_own_secret"}},
		"a placeholder":           {main: writer("a", `"`+canary+`"`, "1") + role("r", secretA, "var.v"), want: []string{"a -> v role.r", "main.tf:2 secret_placeholder"}},
		"a counter on a constant": {main: writer("s", `"`+canary+`"`, "var.v"), want: []string{"main.tf:2 value_not_from_vault"}},
		"given to an argument of another form": {
			main: producer + block(`resource "app" "a"`, "secure { password = "+made+" }", "secure_version = 1"),
			want: []string{"main.tf:3 binding_withheld", "main.tf:8 value_not_followed"}, says: "secure.0.password also gets the value of ephemeral.random_password.made",
		},
		"given to one beside a site": {
			main: producer + block(`resource "app" "a"`, "spec = { a_wo = "+secretA+", a_wo_version = var.w, token = "+made+" }"),
			want: []string{"a -> w app.a", "main.tf:3 binding_withheld", "main.tf:8 value_not_followed"}, says: "spec.token",
		},
		"read back into one": {
			main: writer("a", made, "var.v") + block(`resource "app" "a"`, "token = "+secretA),
			want: []string{"main.tf:3 binding_withheld", "main.tf:8 value_not_followed"}, says: "the secret kv-prod/a",
		},
		"by hand, and its whole variable goes to one": {
			main: writer("s", "var.e.password", "var.v") + block(`resource "app" "a"`, "login = var.e") + `variable "e" { ephemeral = true }`,
			want: []string{"main.tf:3 binding_withheld", "main.tf:8 value_not_followed"},
		},
		"by hand, and to AzAPI without a version": {
			main: writer("s", "var.e", "var.v") + block(`resource "azapi_resource" "a"`, "sensitive_body = { p = var.e }") + `variable "e" { ephemeral = true }`,
			want: []string{"main.tf:3 binding_withheld", "main.tf:8 value_not_followed"},
		},
		"other values go to one": {
			main: writer("s", "var.e.password", "var.v") + `variable "e" { ephemeral = true }` + "\n" +
				block(`resource "app" "a"`, "a = var.e.password2", "b = "+made, "c = "+secretB, "d = azurerm_key_vault_secret.s.id"),
			want: []string{"s <- v " + stored},
		},
		"given to a module that is missing": {
			main: producer + block(`module "db"`, `source = "acme/db/azurerm"`, "password = "+made),
			want: []string{"main.tf:3 binding_withheld", "main.tf:8 module_missing"},
		},
	})
}

func TestWhatTheWorkspaceMaySwitchOn(t *testing.T) {
	const on, stored = "count = var.on ? 1 : 0", "a <- v azurerm_key_vault_secret.a"
	producer := writer("a", made, "var.v") + `variable "on" { default = false }` + "\n" // on lines 1 to 7
	withheld := []string{"main.tf:3 binding_withheld", "main.tf:9 no_instances"}
	off := func(header string, lines ...string) string { return block(header, append([]string{on}, lines...)...) }
	server := off(`resource "role" "r"`, "password_wo = "+made, "password_wo_version = 1")
	run(t, map[string]scenario{
		"gets the generated value": {main: producer + server, want: withheld, says: "the value of ephemeral.random_password.made with role.r"},
		"is said to be off":        {main: producer + server, options: scan.Options{Vars: map[string]string{"on": "false"}}, want: []string{stored}},
		"reads the secret back":    {main: producer + off(`resource "app" "a"`, "login { token = "+secretA+" }"), want: withheld},
		"is a module": {
			main: producer + off(`module "m"`, `source = "acme/db/azurerm"`, "password = local.p[count.index]") + "locals { p = [" + made + "] }",
			want: withheld,
		},
		"is on the producer's counter": {
			main: producer + off(`resource "role" "r"`, "password_wo = "+made, "password_wo_version = var.v"),
			want: []string{stored, "main.tf:9 no_instances"},
		},
		"for each of a list": {
			main: producer + block(`resource "role" "r"`, "for_each = var.on ? { a = 1 } : {}", "password_wo = "+made, "password_wo_version = each.value"),
			want: withheld,
		},
		"gets another value": {
			main: producer + off(`resource "role" "r"`, "password_wo = "+secretB, "password_wo_version = var.w", "note = azurerm_key_vault_secret.a.id"),
			want: []string{stored, "main.tf:9 no_instances"},
		},
	})
}

// The rows are those of docs/reference/patterns.md.
func TestReadingBack(t *testing.T) {
	const vault, name = "key_vault_id = local.vault", `name = "s"`
	producer := writer("s", made, "var.v")
	safe := []string{"s <- v azurerm_key_vault_secret.s role.r"}
	run(t, map[string]scenario{
		"by its id":      {main: producer + reader(vault, "name = basename(azurerm_key_vault_secret.s.versionless_id)"), want: safe},
		"by its version": {main: producer + reader(vault, name, "version = azurerm_key_vault_secret.s.version"), want: safe},
		"by reference":   {main: producer + reader(vault, "name = azurerm_key_vault_secret.s.name"), want: safe},
		"by depends_on":  {main: producer + reader(vault, name, "depends_on = [azurerm_key_vault_secret.s]"), want: safe},
		"by AzAPI's function": {
			main: producer + reader(name, `key_vault_id = provider::azapi::parse_resource_id("t", azurerm_key_vault_secret.s.resource_versionless_id).parent_id`),
			want: safe,
		},
		"by name alone": {main: producer + reader(vault, name), want: []string{"main.tf:3 binding_withheld", "main.tf:7 secret_read_early"}},
		"by a copied version": {
			main: producer + reader(vault, "name = azurerm_key_vault_secret.s.name", "version = terraform_data.c.output") +
				`resource "terraform_data" "c" { input = azurerm_key_vault_secret.s.version }`,
			want: []string{"main.tf:3 binding_withheld", "main.tf:10 secret_pinned"},
		},
		"under another counter": {
			main: writer("a", made, "var.w") + role("r", secretA, "var.v"),
			want: []string{"a -> v role.r", "a <- w azurerm_key_vault_secret.a"},
		},
		"under a constant": {main: writer("a", made, "var.w") + role("r", secretA, "1"), want: []string{"main.tf:3 binding_withheld", "main.tf:9 version_hard_coded"}},
		"from a vault that is not known": {
			main: writer("s", made, "var.w") + reader("key_vault_id = var.id", name) + `variable "id" {}`,
			want: []string{"main.tf:3 binding_withheld", "main.tf:8 unknown_vault"},
		},
	})
}

func TestSharedCounters(t *testing.T) {
	run(t, map[string]scenario{
		"each binding lists all that a bump reaches": {
			main: role("r", secretA, "var.v") + role("s", secretB, "var.v"),
			want: []string{"a -> v role.r role.s", "b -> v role.r role.s"},
		},
		"a bump would make a password that nobody knows": {
			main: role("r", secretA, "var.v") + role("s", made, "var.v") + role("t", secretB, "var.w"),
			want: []string{"b -> w role.t", "main.tf:3 binding_withheld", "main.tf:6 value_not_stored"},
		},
		"another secret's version is computed from it": {
			main: role("r", secretA, "var.v") + writer("s", made, "var.v + 1"),
			want: []string{"main.tf:3 binding_withheld", "main.tf:7 version_computed"},
		},
		"a version is computed from its map": {
			main: role("r", secretA, "var.m.a") + role("s", made, "parseint(md5(jsonencode(var.m)), 16)") + `variable "m" {}`,
			want: []string{"main.tf:3 binding_withheld", "main.tf:6 value_not_stored", "main.tf:7 version_computed"},
		},
		"a version is computed from another key": {
			main: role("r", secretA, "var.m.a") + role("s", secretB, "var.m.ab + 1") + `variable "m" {}`,
			want: []string{`a -> m["a"] role.r`, "main.tf:7 version_computed"},
		},
		"what ignores it is not reached": {
			main: role("r", secretA, "var.v") + role("s", secretB, "var.v", "lifecycle { ignore_changes = all }"),
			want: []string{"a -> v role.r", "main.tf:8 version_ignored"},
		},
		"a module that is missing gets its map": {
			main: role("r", secretA, "var.m.a") + role("s", secretB, "var.w") + block(`module "db"`, `source = "acme/db/azurerm"`, "versions = var.m") + `variable "m" {}`,
			want: []string{"b -> w role.s", "main.tf:3 binding_withheld", "main.tf:10 module_missing"},
		},
		"it also goes elsewhere": {
			main: role("r", secretA, "var.v") + block(`resource "app" "a"`, `tags = { revision = "r${var.v}" }`) +
				block(`resource "terraform_data" "runs"`, "triggers_replace = var.v", `provisioner "local-exec" {}`),
			want: []string{"a -> v role.r", "main.tf:6 counter_side_effect", "main.tf:9 counter_side_effect"},
		},
	})
}

func TestReplacementsThatABumpTriggers(t *testing.T) {
	bumped := role("r", secretA, "var.v") + block(`resource "terraform_data" "d"`, "triggers_replace = [var.v]") // on lines 1 to 7
	vm := func(name, entries string, more ...string) string {
		return block(`resource "vm" "`+name+`"`, append([]string{"lifecycle { replace_triggered_by = [" + entries + "] }"}, more...)...)
	}
	warned := []string{"a -> v role.r", "main.tf:9 counter_side_effect"}
	run(t, map[string]scenario{
		"by what is allowed":       {main: bumped + vm("a", "terraform_data.d"), want: warned, says: "names terraform_data.d"},
		"by its id":                {main: bumped + vm("a", "terraform_data.d.id"), want: warned},
		"by the resource":          {main: bumped + vm("a", "role.r"), want: warned},
		"by the version attribute": {main: bumped + vm("a", "role.r.password_wo_version"), want: warned},
		"by what stays":            {main: bumped + vm("a", "role.r.id, vm.b") + vm("b", ""), want: warned[:1]},
		"in turn":                  {main: bumped + vm("a", "role.r") + vm("b", "vm.a.id"), want: []string{warned[0], warned[1], "main.tf:12 counter_side_effect"}},
		"by one instance": {
			main: role("r", secretA, "var.v") + block(`resource "terraform_data" "d"`, "count = 2", "triggers_replace = [0, var.v][count.index]") +
				vm("a", "terraform_data.d[count.index].id", "count = 2"),
			want: []string{"a -> v role.r", "main.tf:10 counter_side_effect"}, says: "[vm.a[1]]",
		},
		"in JSON": {
			main: bumped, more: files{"vm.tf.json": `{"resource": {"vm": {"a": {"lifecycle": {"replace_triggered_by": ["terraform_data.d"]}}}}}`},
			want: []string{"a -> v role.r", "vm.tf.json:1 counter_side_effect"},
		},
	})
}

func TestWhatIsTakenForAKey(t *testing.T) {
	const inModule = `variable "n" {}
ephemeral "random_password" "this" {}
` + `resource "azurerm_key_vault_secret" "s" {
  value_wo         = ephemeral.random_password.this.result
  value_wo_version = var.n
  name             = "s"
  key_vault_id     = "/providers/Microsoft.KeyVault/vaults/kv-prod"
}`
	module := func(name string, want string) scenario {
		return scenario{main: block(`module "`+name+`"`, `source = "./m"`, "n = var.v"), more: files{"m/m.tf": inModule}, want: []string{want}}
	}
	cluster := func(name, key string) string {
		return block(`resource "kubernetes_secret_v1" "s"`, "data_wo = { "+key+" = "+made+" }", "data_wo_revision = 1", `metadata { name = "`+name+`" }`)
	}
	app := func(value string) string {
		return block(`resource "app" "a"`, "encryption_key_wo = "+value, "encryption_key_wo_version = var.w")
	}
	key := []string{"main.tf:2 generated_key"}
	run(t, map[string]scenario{
		"camel case":            {main: writer("DataProtectionKey", made, "var.v"), want: key},
		"after capitals":        {main: writer("JWTKeyBlue", made, "var.v"), want: key},
		"a vault in camel case": {main: writer("KeyVaultAdmin", made, "var.v"), want: []string{"keyvaultadmin <- v azurerm_key_vault_secret.KeyVaultAdmin"}},
		"its module":            module("encryption_key", "m.tf:4 generated_key"),
		"a vault's module":      module("key_vault", "s <- v module.key_vault.azurerm_key_vault_secret.s"),
		"the same in one word":  module("keyvault", "s <- v module.keyvault.azurerm_key_vault_secret.s"),
		"its metadata":          {main: cluster("encryption-key", "value"), want: key},
		"its entry":             {main: cluster("app", "signingKey"), want: key},
		"an encoded entry":      {main: writer("s", "base64encode(jsonencode({ app = { encryption_key = "+made+" } }))", "var.v"), want: key},
		"another value's entry": {main: writer("s", `jsonencode({ key = "a", password = `+made+" })", "var.v"), want: []string{"s <- v azurerm_key_vault_secret.s"}},
		"where it is read back": {main: writer("a", made, "var.v") + app(secretA), want: []string{"a -> w app.a", key[0]}, says: "app.a takes in encryption_key_wo"},
		"read beside a key": {
			main: writer("a", made, "var.v") + block(`resource "app" "keys"`, "data_wo = { password = "+secretA+", api_key = "+secretB+" }", "data_wo_revision = var.w"),
			want: []string{"a <- v azurerm_key_vault_secret.a", "a -> w app.keys", "b -> w app.keys"},
		},
		"read from a copy": {
			main: writer("a", made, "var.v") + writer("b", secretA, "var.u") + app(secretB) + `variable "u" {}`,
			want: []string{"a -> u azurerm_key_vault_secret.b", "b -> w app.a", key[0]},
		},
		"another secret is":     {main: writer("a", made, "var.v") + app(secretB), want: []string{"a <- v azurerm_key_vault_secret.a", "b -> w app.a"}},
		"without a version":     {main: writer("a", made, "var.v") + block(`resource "app" "a"`, "encryption_key = "+made), want: key},
		"read back without one": {main: writer("a", made, "var.v") + block(`resource "app" "a"`, "config = { salt = "+secretA+" }"), want: key},
		"wherever else it goes": {main: writer("s", made, "1") + cluster("encryption-key", "value"), want: []string{key[0], "main.tf:8 generated_key"}},
	})
}

func TestAVersionThatMustStay(t *testing.T) {
	const shared, own = "locals { n = 1 }\n", "its own counter"
	run(t, map[string]scenario{
		"a key's constant": {
			main: shared + writer("signing-key", made, "local.n") + role("r", secretA, "local.n"),
			want: []string{"main.tf:3 generated_key", "main.tf:10 version_hard_coded"}, says: own,
		},
		"a key's attribute": {
			main: writer("signing-key", made, "1") + role("r", secretA, "azurerm_key_vault_secret.signing-key.value_wo_version"),
			want: []string{"main.tf:2 generated_key", "main.tf:9 version_hard_coded"}, says: own,
		},
		"a placeholder's constant": {
			main: shared + role("r", secretA, "local.n") + block(`resource "azurerm_key_vault_secret" "z"`, `value_wo = "x"`, "value_wo_version = local.n"),
			want: []string{"main.tf:4 version_hard_coded", "main.tf:7 secret_placeholder"}, says: own,
		},
		"a key's own line": {
			main: block(`resource "role" "r"`, "for_each = { signing_key = "+made+", login = "+secretA+" }", "password_wo = each.value", "password_wo_version = 1"),
			want: []string{"main.tf:3 generated_key", "main.tf:4 version_hard_coded"}, says: "its own resource block",
		},
		"another constant": {
			main: shared + writer("signing-key", made, "1") + role("r", secretA, "local.n"),
			want: []string{"main.tf:1 version_hard_coded", "main.tf:3 generated_key"},
		},
		"computed from a counter": {
			main: writer("signing-key", made, "var.v + 1") + role("r", secretA, "var.v"),
			want: []string{"main.tf:2 generated_key", "main.tf:9 binding_withheld"},
		},
	})
}

func TestItNeverAdvisesRaisingAGeneratedKey(t *testing.T) {
	t.Parallel()
	const makers = `
ephemeral "tls_private_key" "k" {}
resource "tls_private_key" "k" {}
ephemeral "random_bytes" "k" {}
ephemeral "random_password" "signing_key" {}
variable "any" {}`
	for _, c := range []struct{ secret, value string }{
		{"s", "ephemeral.tls_private_key.k.private_key_pem"},
		{"s", "base64encode(tls_private_key.k.private_key_pem)"},
		{"s", "ephemeral.random_bytes.k.base64"},
		{"s", "ephemeral.random_password.signing_key.result"},
		{"s", "var.any ? ephemeral.random_bytes.k.hex : " + made},
		{"data-encryption-key", made},
	} {
		for _, version := range []string{"1", "var.v", "var.v + 1"} {
			report := read(t, folder(t, files{"common.tf": common, "main.tf": writer(c.secret, c.value, version) + makers}), scan.Options{})
			if got := fmt.Sprint(summary(report)); got != "[main.tf:2 generated_key]" || !report.Complete() {
				t.Errorf("%v at version %s gives %s", c, version, got)
			}
		}
	}

	report := read(t, folder(t, files{"common.tf": common, "main.tf": writer("s", "ephemeral.random_bytes.k.hex", "var.v") + role("r", secretA, "var.v") + makers}), scan.Options{})
	wantEqual(t, []string{"main.tf:2 generated_key", "main.tf:9 binding_withheld"}, summary(report))

	report = read(t, folder(t, files{"common.tf": common, "main.tf": writer("key-vault-monkey", made, "var.v")}), scan.Options{})
	wantEqual(t, []string{"key-vault-monkey <- v azurerm_key_vault_secret.key-vault-monkey"}, summary(report))
}
