package scan_test

import (
	"fmt"
	"testing"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

const (
	// unknown is a value that only a run knows.
	unknown    = "data.x.y.z"
	hasUnknown = "data \"x\" \"y\" {}\n"
	stateA     = "data.azurerm_key_vault_secret.a.value"
)

var inState = block(`data "azurerm_key_vault_secret" "a"`, `name = "a"`, "key_vault_id = local.vault")

func TestWhatACounterSends(t *testing.T) {
	none, other := []string{}, role("other", secretB, "var.v")
	judge(t, map[string]workspace{
		"the secret":                   {main: role("r", secretA, "var.v"), want: "matches", uses: []string{"a role.r bound"}},
		"inside a text":                {main: role("r", `base64encode("`+canary+`${`+secretA+`}")`, "var.v"), want: "matches"},
		"with another":                 {main: role("r", secretA, "var.v") + other, want: "matches", uses: []string{"a role.r bound", "b role.other unbound"}},
		"from a data source":           {main: inState + role("r", stateA, "var.v"), want: "matches", uses: []string{"a role.r bound"}},
		"another":                      {main: role("r", "base64encode("+secretB+")", "var.v") + role("s", secretA, "var.w"), want: "wrong_secret"},
		"a constant":                   {main: role("r", `"`+canary+`"`, "var.v"), want: "value_not_from_vault", uses: none},
		"a generated value":            {main: role("r", made, "var.v"), want: "value_not_from_vault", says: "ephemeral.random_password.made", uses: none},
		"a file's variable":            {main: role("r", "var.p", "var.v") + `variable "p" {}`, more: files{"a.auto.tfvars": `p = "` + canary + `"`}, want: "value_not_from_vault"},
		"a sensitive variable":         {main: role("r", "var.p", "var.v") + `variable "p" {}`, variables: remote.Variables{sensitive(plain("p", ""))}, want: "value_not_from_vault"},
		"a file":                       {main: role("r", `file("p")`, "var.v"), want: "unread", says: "the function file"},
		"another provider's":           {main: hasUnknown + role("r", unknown, "var.v"), want: "unread", says: unknown, uses: none},
		"either":                       {main: hasUnknown + role("r", unknown+" ? "+secretA+" : "+secretB, "var.v"), want: "unread", uses: []string{"role.r unread", "a role.r bound"}},
		"a value may be empty":         {main: hasUnknown + role("r", `data.x.y.value != "" ? `+secretB+" : "+secretA, "var.v"), want: "unread"},
		"one of a list":                {main: role("r", `compact(["x", `+secretA+`])[0]`, "var.v"), want: "unread"},
		"a part of the secret":         {main: role("r", "jsondecode("+secretA+").password", "var.v"), want: "matches"},
		"an error that may not be met": {main: hasUnknown + role("r", "try("+unknown+" ? {}.x : "+secretA+`, "")`, "var.v"), want: "unread"},
		"a reference for Azure":        {main: role("r", `{ p = "@Microsoft.KeyVault(VaultName=kv-prod;SecretName=a)" }`, "var.v"), want: "unread", says: "a Key Vault reference", uses: none},
		"the secret's URL":             {main: role("r", `"https://kv-prod.vault.azure.net/secrets/a"`, "var.v"), want: "unread"},
		"the secret's name":            {main: inState + role("r", "data.azurerm_key_vault_secret.a.name", "var.v"), want: "unread"},
		"in a loop that only a run knows": {
			main: hasUnknown + other + block(`resource "x" "r"`, "auth = [for x in "+unknown+" : { p_wo = "+secretA+", p_wo_version = var.v }]"), want: "unread",
		},
		"a managed secret's value": {
			main: block(`resource "azurerm_key_vault_secret" "a"`, `value = "`+canary+`"`) + role("r", "azurerm_key_vault_secret.a.value", "var.v"), want: "unread", says: "azurerm_key_vault_secret.a",
		},
		"nothing": {main: role("r", secretA, "var.w"), want: "unread", says: "does not seem to go directly into any *_wo_version", uses: []string{"a role.r unbound"}},

		"the name in an unknown vault":     {main: hasUnknown + reader(`name = "a"`, "key_vault_id = "+unknown), want: "unread", says: "vault's name", uses: []string{"role.r unread"}},
		"another name in an unknown vault": {main: hasUnknown + reader(`name = "b"`, "key_vault_id = "+unknown), want: "wrong_secret", says: "a secret named b"},
		"an unknown name in another vault": {
			main: hasUnknown + reader("name = "+unknown, `key_vault_id = "/providers/Microsoft.KeyVault/vaults/kv-dev"`), want: "wrong_secret", says: "a secret in kv-dev",
		},
		"an id whose start is unknown": {main: hasUnknown + reader(`name = "a"`, `key_vault_id = "${`+unknown+`}/providers/Microsoft.KeyVault/vaults/kv-${"prod"}"`), want: "matches"},
		"an id whose end is unknown":   {main: hasUnknown + reader(`name = "a"`, `key_vault_id = "/providers/Microsoft.KeyVault/vaults/kv${`+unknown+`}-prod"`), want: "unread"},
		"an id that is changed":        {main: hasUnknown + reader(`name = "a"`, `key_vault_id = replace("${`+unknown+`}/providers/Microsoft.KeyVault/vaults/kv-dev", "dev", "prod")`), want: "unread"},
		"a vault that keeps its old name": {
			main: block(`resource "azurerm_key_vault" "k"`, `name = "kv-new"`, "lifecycle { ignore_changes = [name] }") + reader(`name = "a"`, "key_vault_id = azurerm_key_vault.k.id"), want: "unread",
		},
		"a vault that is left alone": {
			main: block(`resource "azurerm_key_vault" "k"`, `name = "kv-prod"`, "lifecycle { ignore_changes = all }") + reader(`name = "a"`, "key_vault_id = azurerm_key_vault.k.id"), want: "matches",
		},
		"pinned":                    {main: reader(`name = "a"`, "key_vault_id = local.vault", `version = "`+canary+`"`), want: "secret_pinned", says: "main.tf:4"},
		"an unknown version":        {main: hasUnknown + reader(`name = "a"`, "key_vault_id = local.vault", "version = "+unknown), want: "unread"},
		"the newest version":        {main: inState + reader(`name = "a"`, "key_vault_id = local.vault", "version = data.azurerm_key_vault_secret.a.version"), want: "matches"},
		"the value is ignored":      {main: role("r", secretA, "var.v", "lifecycle { ignore_changes = [password_wo] }"), want: "unread"},
		"the counter chooses":       {main: role("r", "var.v % 2 == 0 ? "+secretA+" : "+secretB, "var.v"), want: "unread", says: "also decides"},
		"the counter names it":      {main: reader(`name = var.v == 3 ? "a" : "b"`, "key_vault_id = local.vault"), want: "unread", says: "also decides"},
		"the counter adds one":      {main: other + role("r", secretA, "var.v", "count = var.v == 4 ? 1 : 0"), want: "unread", says: "also decides"},
		"or a dynamic block":        {main: other + block(`resource "x" "r"`, block(`dynamic "d"`, "for_each = var.v == 4 ? [1] : []", "content {}")), want: "unread"},
		"it only ever rises":        {main: role("r", secretA, "var.v", "count = var.v > 0 ? 1 : 0"), want: "matches"},
		"no instance":               {main: role("r", secretA, "var.v", "count = 0"), want: "unread", uses: none},
		"none, and another":         {main: other + role("r", secretA, "var.v", "count = 0"), want: "wrong_secret"},
		"an unknown count":          {main: hasUnknown + other + role("r", secretA, "var.v", "count = "+unknown), want: "unread", says: "the count of role.r"},
		"a computed version":        {main: other + role("r", secretA, "var.v + 1"), want: "unread", uses: []string{"a role.r no_counter", "b role.other unbound"}},
		"an unknown counter":        {main: hasUnknown + other + role("r", secretA, "{ x = var.v }["+unknown+"]"), want: "unread", uses: []string{"role.r unread", "b role.other unbound"}},
		"a constant version":        {main: other + role("r", secretA, "1"), want: "wrong_secret", uses: []string{"a role.r no_counter", "b role.other unbound"}},
		"an ignored version":        {main: role("r", secretA, "var.v", "lifecycle { ignore_changes = all }"), want: "unread", uses: []string{"a role.r no_counter"}},
		"it may replace a user":     {main: other + role("r", secretA, "1", "lifecycle { replace_triggered_by = [role.other] }"), want: "unread"},
		"it goes into a user":       {main: other + role("r", secretA, "1", `name = "r${var.v}"`), want: "unread"},
		"it restarts a service":     {main: other + block(`resource "x" "r"`, "restart = var.v") + role("r", secretA, "var.w"), want: "wrong_secret"},
		"it runs a provisioner":     {main: other + block(`resource "terraform_data" "r"`, "triggers_replace = var.v", `provisioner "local-exec" {}`), want: "unread", uses: []string{"b role.other unbound"}},
		"a copy of the counter":     {main: other + block(`resource "terraform_data" "n"`, "input = var.v") + role("r", secretA, "terraform_data.n.output"), want: "unread"},
		"beside it with no version": {main: role("r", secretB, "var.v", "token_wo = "+secretA), want: "unread"},
		"beside it with another":    {main: role("r", secretB, "var.v", "token_wo = "+secretA, "token_wo_version = var.w"), want: "wrong_secret"},
		"it may rerun a provisioner": {
			main: other + block(`resource "terraform_data" "r"`, "lifecycle { replace_triggered_by = [role.other] }", `provisioner "local-exec" {}`), want: "unread",
		},
		"a certificate": {
			main: block(`ephemeral "azurerm_key_vault_certificate" "c"`, `name = "a"`, "key_vault_id = local.vault") +
				role("r", "{ c = ephemeral.azurerm_key_vault_certificate.c.pem, k = ephemeral.azurerm_key_vault_certificate.c.key }", "var.v"),
			want: "matches", uses: []string{"a role.r bound"},
		},
	})
}

func TestAnAttributeOfAnotherName(t *testing.T) {
	named := func(lines ...string) string { return block(`resource "x" "r"`, lines...) }
	judge(t, map[string]workspace{
		"named":            {main: named("secure = "+secretA, "n = var.v"), attribute: "n", want: "matches", uses: []string{"a x.r bound"}},
		"not named":        {main: named("secure = "+secretA, "n = var.v"), want: "unread", uses: []string{"a x.r no_counter"}},
		"in a block":       {main: named(block("auth", "key_wo = "+secretA, "n = var.v")), attribute: "auth[0].n", want: "matches"},
		"in an object":     {main: named("auth = { key = " + secretA + ", n = var.v }"), attribute: "n", want: "matches"},
		"ignored":          {main: named("secure = "+secretA, "n = var.v", "lifecycle { ignore_changes = [n] }"), attribute: "n", want: "unread"},
		"another secret":   {main: named("secure = "+secretB, "n = var.v"), attribute: "n", want: "wrong_secret"},
		"or a module's":    {main: call("a/b/c") + named("secure = "+secretB, "p = module.m.p", "n = var.v"), attribute: "n", want: "unread"},
		"beside no secret": {main: named("n = var.v") + role("r", secretB, "var.v"), attribute: "n", want: "unread", says: "Check the binding's attribute"},
		"one of two":       {main: named("p = "+secretA, "q = "+secretB, "n = var.v", "m = var.w"), attribute: "n", want: "unread", says: "which of"},
	})
}

func TestWhatAProducerSends(t *testing.T) {
	const written = "azurerm_key_vault_secret.a"
	writes := writer("a", made, "var.v")
	back := func(lines ...string) string { return writes + reader(append(lines, "key_vault_id = local.vault")...) }
	copied := block(`resource "terraform_data" "c"`, "input = "+written+".version")
	backFromState := func(name string) string {
		return writes + "locals { name = " + written + ".name }\n" + block(`data "azurerm_key_vault_secret" "a"`, "name = "+name, "key_vault_id = local.vault") + role("r", stateA, "var.v")
	}
	workspaces := map[string]workspace{
		"to both":                {main: writes + role("r", made, "var.v"), want: "matches", uses: []string{}},
		"a constant":             {main: writer("a", `"`+canary+`"`, "var.v"), want: "matches"},
		"another secret":         {main: writer("b", made, "var.v") + role("r", made, "var.v"), want: "wrong_secret", says: "kv-prod/b"},
		"a variable to both":     {main: writer("a", "var.p", "var.v") + role("r", "var.p", "var.v") + `variable "p" {}`, variables: remote.Variables{sensitive(plain("p", ""))}, want: "matches"},
		"no secret":              {main: role("r", made, "var.v"), want: "unread", says: "does not seem to write"},
		"through AzAPI":          {main: writer("b", made, "var.v") + block(`resource "azapi_resource" "s"`, `type = "Microsoft.KeyVault/vaults/secrets@1"`, "sensitive_body = { v = "+made+" }", "sensitive_body_version = { v = var.v }"), want: "unread"},
		"another password":       {main: writes + `ephemeral "random_password" "x" {}` + "\n" + role("r", "ephemeral.random_password.x.result", "var.v"), want: "unread", says: "no secret stores"},
		"a user that is left":    {main: writes + role("r", made, "1"), want: "matches", uses: []string{"a role.r no_counter"}},
		"a consumer beside it":   {main: writes + role("r", secretA, "var.w"), want: "matches", uses: []string{"a role.r unbound"}},
		"read early":             {main: back(`name = "a"`), want: "secret_read_early", says: "main.tf:7"},
		"read by its id":         {main: back("name = basename(" + written + ".versionless_id)"), want: "matches", uses: []string{"a role.r bound"}},
		"read by its version":    {main: back(`name = "a"`, "version = "+written+".version"), want: "matches"},
		"read with depends_on":   {main: back(`name = "a"`, "depends_on = ["+written+"]"), want: "matches"},
		"read after a pause":     {main: back(`name = "a"`, "depends_on = [time_sleep.p]") + block(`resource "time_sleep" "p"`, "depends_on = ["+written+"]"), want: "unread", says: "might not wait"},
		"after something else":   {main: back(`name = "a"`, "depends_on = [time_sleep.p]") + `resource "time_sleep" "p" {}`, want: "secret_read_early"},
		"a copy of the version":  {main: back(`name = "a"`, "version = terraform_data.c.output") + copied, want: "secret_read_early"},
		"the input of that copy": {main: back(`name = "a"`, "version = terraform_data.c.input") + copied, want: "secret_read_early"},
		"read pinned":            {main: back(`name = "a"`, `version = "1"`), want: "secret_pinned"},
		"a data source waits":    {main: backFromState(written + ".name"), want: "matches"},
		"not through a local":    {main: backFromState("local.name"), want: "unread"},
		"a module may wait": {
			main: writes + call("./m", "vault = local.vault", "n = var.v", "count = length([time_sleep.p])") + block(`resource "time_sleep" "p"`, "x = "+written+".id"),
			more: files{"m/main.tf": "variable \"vault\" {}\nvariable \"n\" {}\n" + block(`ephemeral "azurerm_key_vault_secret" "a"`, `name = "a"`, "key_vault_id = var.vault") + role("r", secretA, "var.n")},
			want: "unread",
		},
	}
	for name, w := range workspaces {
		w.produces = true
		workspaces[name] = w
	}
	workspaces["without renew"] = workspace{main: writes, want: "unread", says: "add renew to the binding"}
	workspaces["a consumer under its own counter"] = workspace{main: writer("a", made, "var.w") + role("r", secretA, "var.v"), want: "matches"}
	judge(t, workspaces)
}

func TestWhatIsAUse(t *testing.T) {
	app := func(settings string) string {
		return inState + hasUnknown + block(`resource "app" "r"`, "settings = "+settings)
	}
	workspaces := map[string]workspace{
		"in state":                   {main: app(stateA), uses: []string{"a app.r in_state"}},
		"beside an unknown entry":    {main: app("{ p = " + stateA + ", q = " + unknown + ` ? 1 : 2 }`), uses: []string{"a app.r in_state"}},
		"a reference":                {main: app(`"@Microsoft.KeyVault(SecretUri=${data.azurerm_key_vault_secret.a.versionless_id})${` + unknown + ` ? 1 : 2}"`), uses: []string{}},
		"another part of a template": {main: app(`yamldecode(templatefile("x", { p = ` + stateA + ` })).size`), uses: []string{"app.r unread"}},
		"a rendered text":            {main: app("data.cloudinit_config.c.rendered") + block(`data "cloudinit_config" "c"`, block("part", "content = "+stateA)), uses: []string{"a app.r in_state"}},
		"made null":                  {main: app("ephemeralasnull(" + secretA + ")"), uses: []string{"app.r unread"}},
		"in an unknown loop":         {main: app("[for x in " + unknown + " : " + stateA + "]"), uses: []string{"app.r unread"}},
		"behind an unknown filter":   {main: app("[for x in [" + stateA + "] : x if " + unknown + "]"), uses: []string{"app.r unread"}},
		"an output":                  {main: inState + block(`output "o"`, "value = "+stateA), uses: []string{}},
		"a provider's login":         {main: block(`provider "p"`, "password = "+secretA), uses: []string{}},
		"a copy":                     {main: writer("b", secretA, "var.w"), uses: []string{"a azurerm_key_vault_secret.b unbound"}},
		"each instance":              {main: role("r", secretA, "1", "count = 2"), uses: []string{"a role.r[0] no_counter", "a role.r[1] no_counter"}},
		"an unknown instance": {
			main: hasUnknown + block(`ephemeral "azurerm_key_vault_secret" "e"`, "for_each = "+unknown, "name = each.key") +
				role("r", `ephemeral.azurerm_key_vault_secret.e["x"].value`, "1"),
			uses: []string{"role.r unread"},
		},
	}
	for name, w := range workspaces {
		w.want = "unread"
		workspaces[name] = w
	}
	judge(t, workspaces)
}

func TestWhichCountersMayRiseWithoutANewReading(t *testing.T) {
	t.Parallel()
	reading, _ := workspace{
		main: `variable "m" {}` + "\n" + role("r", secretA, "each.value", "for_each = var.m") +
			role("s", secretA, "var.v", "count = var.v") + role("t", secretA, "var.w + 1"),
		variables: remote.Variables{inHCL("m", "{x = 1, y = 2}")},
	}.read(t)
	wantEqual(t, []ref.Counter{{Variable: "m", Key: []string{"x"}}, {Variable: "m", Key: []string{"y"}}}, reading.Counters)
	wantEqual(t, "[{v main.tf:7}]", fmt.Sprint(reading.Choices))
}
