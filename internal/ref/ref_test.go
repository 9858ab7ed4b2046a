package ref

import (
	"strings"
	"testing"
)

func TestParseSecret(t *testing.T) {
	for text, want := range map[string]Secret{
		"kv-prod/db-password":                                                 "kv-prod/db-password",
		"KV-Prod / DB-Password":                                               "kv-prod/db-password",
		"https://kv-prod.vault.azure.net/secrets/db":                          "kv-prod/db",
		"https://KV-prod.vault.azure.cn:443/secrets/DB/":                      "kv-prod/db",
		"https://kv-prod.vault.usgovcloudapi.net/secrets/db/0123456789abcdef": "kv-prod/db",

		"db-password":               "",
		"kv/db":                     "",
		"kv-prod/db/extra":          "",
		"kv-prod/db_password":       "",
		"kv-prod.elsewhere.test/db": "",
		"https://kv-prod.vault.azure.net/keys/db": "",
		"https://portal.azure.com/secrets/db":     "",
	} {
		got, err := ParseSecret(text, "")
		if got != want || (err == nil) != (want != "") {
			t.Errorf("ParseSecret(%q) = %q, %v; want %q", text, got, err, want)
		}
		if err != nil && strings.Contains(err.Error(), text) {
			t.Errorf("the error quotes %q", text)
		}
	}
}

func TestParseSecretSaysWhatIsWrong(t *testing.T) {
	const remedy = "; write vault/name, or the secret's URL"
	for text, want := range map[string]string{
		"/subscriptions/1/resourceGroups/g/providers/Microsoft.KeyVault/vaults/kv-prod/secrets/db": "it is an Azure resource id" + remedy,

		"kv-prod.vault.azure.net/secrets/db":              "it is an address that does not start with https://" + remedy,
		"http://kv-prod.vault.azure.net/secrets/db":       "it is an address that does not start with https://" + remedy,
		"kv-prod/secrets/db":                              "it has more parts than a vault and a name" + remedy,
		"kv-prod/db/0123456789abcdef":                     "it has more parts than a vault and a name" + remedy,
		"https://kv-prod.vault.azure.cn/secrets/db":       "the URL is of the china cloud, but azure.cloud is public;",
		"https://kv-prod.vault.elsewhere.test/secrets/db": "the URL is not a secret's;",
	} {
		if _, err := ParseSecret(text, "public"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("ParseSecret(%q) fails with %v; want %s", text, err, want)
		}
	}
}

func TestParseWorkspace(t *testing.T) {
	for text, wantKey := range map[string]string{
		"DB-prod":             "db-prod",
		" ACME / db_prod ":    "db_prod",
		"ws-AbCdEfGh12345678": "ws-AbCdEfGh12345678",
		"ws-Prod":             "ws-prod",

		"https://app.terraform.io/app/acme/workspaces/DB-prod":      "db-prod",
		"https://tfe.example/app/Acme/workspaces/db/runs/run-1?a=b": "db",
		"https://app.terraform.io/app/other/workspaces/db":          "",
		"https://app.terraform.io/app/acme/workspaces":              "",

		"":              "",
		"other/db-prod": "",
		"acme/../runs":  "",
		"db prod":       "",
	} {
		got, err := ParseWorkspace(text, "acme")
		if got.Key() != wantKey || (err == nil) != (wantKey != "") {
			t.Errorf("ParseWorkspace(%q) = %q, %v; want the key %q", text, got, err, wantKey)
		}
	}
}
