package scan_test

import (
	"testing"

	"github.com/wobump/wobump/internal/scan"
)

const groupID = "/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/"

func vaults(pairs ...string) scan.Options {
	o := scan.Options{Vaults: map[string]string{}}
	for i := 0; i < len(pairs); i += 2 {
		o.Vaults[pairs[i]] = pairs[i+1]
	}
	return o
}

func TestVaults(t *testing.T) {
	in := func(vault string) string {
		return reader(`name = "DB"`, "key_vault_id = "+vault) + `variable "id" {}
resource "random_id" "suffix" {}
resource "azurerm_key_vault" "named" { name = "KV-Two" }
resource "azurerm_key_vault" "random" { name = "kv-${random_id.suffix.hex}" }
data "terraform_remote_state" "core" {}
` + block(`resource "azapi_resource" "kv"`, `name = "kv-two"`, `type = "Microsoft.KeyVault/vaults@2023-07-01"`)
	}
	bound, open := []string{"kv-two/db -> v role.r"}, []string{"main.tf:3 unknown_vault"}
	run(t, map[string]scenario{
		"a resource":             {main: in("azurerm_key_vault.named.id"), want: bound},
		"AzAPI's":                {main: in("azapi_resource.kv.id"), want: bound},
		"an id":                  {main: in(`"` + groupID + `kv-two"`), want: bound},
		"an input":               {main: in("var.id"), want: open, says: "add --vault var.id=NAME"},
		"an input with --var":    {main: in("var.id"), options: scan.Options{Vars: map[string]string{"id": groupID + "kv-two"}}, want: bound},
		"an input that is no id": {main: in("var.id"), options: scan.Options{Vars: map[string]string{"id": canary}}, want: open},
		"an input with --vault":  {main: in("var.id"), options: vaults("var.id", "kv-two"), want: bound},
		"a random name":          {main: in("azurerm_key_vault.random.id"), want: open, says: "add --vault azurerm_key_vault.random=NAME"},
		"a random name, given":   {main: in("azurerm_key_vault.random.id"), options: vaults("azurerm_key_vault.*", "kv-two"), want: bound},
		"another state": {
			main: in("data.terraform_remote_state.core.outputs.kv"), want: bound,
			options: vaults("data.terraform_remote_state.core.outputs.kv", "kv-two"),
		},
		"a computed id":           {main: in(`"${var.id}/x"`), want: open, says: "add --vault ephemeral.azurerm_key_vault_secret.r=NAME"},
		"a computed id, given":    {main: in(`"${var.id}/x"`), options: vaults("ephemeral.azurerm_key_vault_secret.r", "kv-two"), want: bound},
		"the end of an id":        {main: in(`"${var.id}` + groupID + `kv-two"`), want: bound},
		"the end of an id, given": {main: in(`"${var.id}` + groupID + `kv-two"`), options: vaults("ephemeral.*", "kv-two"), want: bound},
		"two names":               {main: in("var.id"), options: vaults("var.id", "kv-two", "*", "kv-three"), want: open, says: "kv-three and kv-two"},
		"the code knows better": {
			main: in("azurerm_key_vault.named.id"), options: vaults("azurerm_key_vault.named", "kv-three"),
			want: []string{"kv-two/db -> v role.r", "--vault azurerm_key_vault.named:0 vault_unused"},
		},
	})
}

func TestSecrets(t *testing.T) {
	const vault = "key_vault_id = local.vault"
	data := block(`data "azurerm_key_vault_secret" "d"`, `name = "d"`, vault)
	notFromVault := func(value, says string) scenario {
		return scenario{
			main: role("r", value, "var.v") + `variable "p" { default = "` + canary + `" }
variable "e" { ephemeral = true }
resource "random_password" "kept" {}
ephemeral "vault_kv_secret_v2" "other" {}`,
			want: []string{"main.tf:2 value_not_from_vault"}, says: says,
		}
	}
	run(t, map[string]scenario{
		"inside a text":             {main: role("r", `"user=x;password=${trimspace(`+secretA+`)}"`, "var.v"), want: []string{"a -> v role.r"}},
		"a part of it":              {main: role("r", `jsondecode(`+secretA+`)["password"]`, "var.v"), want: []string{"a -> v role.r"}},
		"only the chosen one":       {main: role("r", `true ? `+secretB+` : `+secretA, "var.v"), want: []string{"b -> v role.r"}},
		"only the indexed one":      {main: role("r", `tomap({ a = `+secretA+`, b = `+secretB+` }).b`, "var.v"), want: []string{"b -> v role.r"}},
		"after a null override":     {main: role("r", `coalesce(var.p, `+secretB+`)`, "var.v") + block(`variable "p"`, "default = null", "ephemeral = true"), want: []string{"b -> v role.r"}},
		"after a test of both":      {main: role("r", `[`+secretA+`] != [] ? `+secretB+` : null`, "var.v"), want: []string{"b -> v role.r"}},
		"either":                    {main: role("r", `var.w == 1 ? `+secretB+` : `+secretA, "var.v"), want: []string{"main.tf:2 unknown_value"}},
		"either, through a list":    {main: role("r", `compact([`+secretA+`, `+secretB+`])[0]`, "var.v"), want: []string{"main.tf:2 unknown_value"}},
		"either, through a set":     {main: role("r", `[for s in toset([`+secretA+`, `+secretB+`]) : s][0]`, "var.v"), want: []string{"main.tf:2 unknown_value"}},
		"chosen by the counter":     {main: role("r", `var.v % 2 == 0 ? `+secretB+` : `+secretA, "var.v"), options: scan.Options{Vars: map[string]string{"v": "2"}}, want: []string{"main.tf:2 counter_unusable"}},
		"named after the counter":   {main: reader(`name = "db-${var.v}"`, vault), options: scan.Options{Vars: map[string]string{"v": "2"}}, want: []string{"main.tf:6 counter_unusable"}},
		"named after the workspace": {main: reader(`name = "db-${terraform.workspace}"`, vault), want: []string{"db-prod -> v role.r"}},
		"an unknown name":           {main: reader(`name = "db-${var.w}"`, vault), want: []string{"main.tf:2 unknown_secret"}, says: "--var w=VALUE"},
		"an impossible name":        {main: reader(`name = "`+canary+`!"`, vault), want: []string{"main.tf:1 unknown_secret"}},
		"pinned":                    {main: reader(`name = "d"`, vault, `version = "`+canary+`"`), want: []string{"main.tf:4 secret_pinned"}, says: "hard-coded version"},
		"pinned by an input":        {main: reader(`name = "d"`, vault, `version = var.w`), want: []string{"main.tf:4 secret_pinned"}},
		"not pinned":                {main: reader(`name = "d"`, vault, `version = null`), want: []string{"d -> v role.r"}},
		"pinned to the newest":      {main: data + reader(`name = "d"`, vault, "version = data.azurerm_key_vault_secret.d.version"), want: []string{"d -> v role.r", "main.tf:1 secret_in_state"}},
		"a data source":             {main: data + role("r", "data.azurerm_key_vault_secret.d.value", "var.v"), want: []string{"d -> v role.r", "main.tf:1 secret_in_state"}},
		"a literal":                 notFromVault(`"`+canary+`"`, "old value again"),
		"a variable":                notFromVault("var.p", "from var.p"),
		"an ephemeral variable":     notFromVault("var.e", "from var.e"),
		"a password in state":       notFromVault("random_password.kept.result", "from random_password.kept.result"),
		"another store":             notFromVault("ephemeral.vault_kv_secret_v2.other.data.x", "from ephemeral.vault_kv_secret_v2.other.data.x"),
		"the secret's name":         notFromVault("ephemeral.azurerm_key_vault_secret.a.name", "old value again"),
	})
}

func TestCertificates(t *testing.T) {
	certificate := func(header string) string { return block(header, `name = "site"`, "key_vault_id = local.vault") }
	run(t, map[string]scenario{
		"ephemeral": {
			main: certificate(`ephemeral "azurerm_key_vault_certificate" "c"`) +
				role("r", `{ "tls.crt" = ephemeral.azurerm_key_vault_certificate.c.pem, "tls.key" = ephemeral.azurerm_key_vault_certificate.c.key }`, "var.v"),
			want: []string{"site -> v role.r"},
		},
		"a data source": {
			main: certificate(`data "azurerm_key_vault_certificate_data" "c"`) + role("r", "data.azurerm_key_vault_certificate_data.c.key", "var.v"),
			want: []string{"site -> v role.r", "main.tf:1 secret_in_state"}, says: `ephemeral "azurerm_key_vault_certificate"`,
		},
		"its expiry is no secret": {
			main: certificate(`ephemeral "azurerm_key_vault_certificate" "c"`) + role("r", "ephemeral.azurerm_key_vault_certificate.c.expiration_date", "var.v"),
			want: []string{"main.tf:6 value_not_from_vault"},
		},
	})
}

func TestAValueThatIsGeneratedInState(t *testing.T) {
	stored := func(name, value string) string {
		return block(`resource "azurerm_key_vault_secret" "s"`, "value = "+value, `name = "`+name+`"`) + `resource "random_password" "p" {}`
	}
	run(t, map[string]scenario{
		"a password":    {main: stored("db", "random_password.p.result"), want: []string{"main.tf:2 secret_in_state"}, says: "producer"},
		"inside a text": {main: stored("db", `"Password=${random_password.p.result}"`), want: []string{"main.tf:2 secret_in_state"}},
		"a key":         {main: stored("signing-key", "random_password.p.result")},
		"a constant":    {main: stored("db", `"`+canary+`"`)},
	})
}

func TestAWriteOnlyArgumentThatHoldsAnID(t *testing.T) {
	holding := func(name, value, version string) string {
		return block(`resource "x" "r"`, name+"_wo = "+value, name+"_wo_version = "+version) + `resource "azurerm_route_table" "t" {}` + "\n" + `variable "id" {}` + "\n"
	}
	run(t, map[string]scenario{
		"by its name":   {main: holding("route_table_id", "var.id", "1")},
		"by its value":  {main: holding("table", "azurerm_route_table.t.id", "1")},
		"a secret's id": {main: holding("secret_id", "var.id", "var.v"), want: []string{"main.tf:2 value_not_from_vault"}},
		"from a secret": {main: holding("client_id", secretA, "var.v"), want: []string{"a -> v x.r"}},
		"under a secret's counter": {
			main: holding("route_table_id", "var.id", "var.v") + role("r", secretA, "var.v"), want: []string{"a -> v role.r", "main.tf:3 counter_side_effect"},
		},
	})
}
