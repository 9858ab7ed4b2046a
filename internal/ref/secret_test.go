package ref_test

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/ref"
)

func TestParseSecret(t *testing.T) {
	for text, want := range map[string]ref.Secret{
		"kv-prod/db-password":                                                 "kv-prod/db-password",
		"KV-Prod / DB-Password":                                               "kv-prod/db-password",
		"https://kv-prod.vault.azure.net/secrets/db":                          "kv-prod/db",
		"https://KV-prod.vault.azure.cn:443/secrets/DB/":                      "kv-prod/db",
		"https://kv-prod.vault.usgovcloudapi.net/secrets/db/0123456789abcdef": "kv-prod/db",

		"db-password":               "",
		"kv/db":                     "",
		"kv-prod/db/extra":          "",
		"kv-prod/db_password":       "",
		"kv-prod/%zz":               "",
		"kv-prod.elsewhere.test/db": "",
		"https://kv-prod.vault.azure.net/keys/db": "",
		"https://portal.azure.com/secrets/db":     "",
	} {
		got, err := ref.ParseSecret(text, "")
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

		"kv-prod.vault.azure.net/secrets/db":        "it is an address that does not start with https://" + remedy,
		"http://kv-prod.vault.azure.net/secrets/db": "it is an address that does not start with https://" + remedy,
		"db-password":                                     "it names no vault" + remedy,
		"localhost:8443/db":                               "it is an address that does not start with https://" + remedy,
		"kv-prod/secrets/db":                              "it has more parts than a vault and a name" + remedy,
		"kv-prod/db/0123456789abcdef":                     "it has more parts than a vault and a name" + remedy,
		"https://kv-prod.vault.azure.cn/secrets/db":       "the URL is of the china cloud, but azure.cloud is public;",
		"https://kv-prod.vault.elsewhere.test/secrets/db": "the URL is not a secret's;",
	} {
		if _, err := ref.ParseSecret(text, "public"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("ParseSecret(%q) fails with %v; want %s", text, err, want)
		}
	}
}

func TestParseSecretInEachCloud(t *testing.T) {
	for cloud, domain := range map[string]string{"public": "vault.azure.net", "usgovernment": "vault.usgovcloudapi.net", "china": "vault.azure.cn"} {
		if got := ref.VaultDomain(cloud); got != domain {
			t.Errorf("VaultDomain(%q) = %q, want %q", cloud, got, domain)
		}
		if got, err := ref.ParseSecret(" https://kv-prod."+domain+"/secrets/db ", cloud); got != "kv-prod/db" {
			t.Errorf("in the %s cloud, its own URL gives %q, %v", cloud, got, err)
		}
	}
}

func TestNewSecret(t *testing.T) {
	long := func(n int) string { return strings.Repeat("a", n) }
	for _, tt := range []struct {
		name, vault, secret string
		want                ref.Secret
	}{
		{"case and spaces do not matter", " KV-1 ", " DB ", "kv-1/db"},
		{"the shortest names", "kv1", "d", "kv1/d"},
		{"the longest names", long(24), long(127), ref.Secret(long(24) + "/" + long(127))},
		{"the vault's name is too long", long(25), "db", ""},
		{"the vault's name starts with a hyphen", "-kv", "db", ""},
		{"the vault's name ends with a hyphen", "kv-", "db", ""},
		{"the secret's name is too long", "kv1", long(128), ""},
		{"the secret's name is empty", "kv1", "", ""},
	} {
		if got, err := ref.NewSecret(tt.vault, tt.secret); got != tt.want || (err == nil) != (tt.want != "") {
			t.Errorf("%s: got %q, %v; want %q", tt.name, got, err, tt.want)
		}
	}
}

func TestSplitAndVault(t *testing.T) {
	const s = ref.Secret("kv-prod/db")
	if vault, name := s.Split(); vault != "kv-prod" || name != "db" || s.Vault() != "kv-prod" {
		t.Errorf("Split = %q, %q, and Vault = %q", vault, name, s.Vault())
	}
}
