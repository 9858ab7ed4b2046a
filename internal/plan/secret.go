package plan

import (
	"cmp"
	"regexp"
	"strings"
)

// Changing this attribute of this resource type always writes a new version of the secret.
const (
	keyVaultSecretType      = "azurerm_key_vault_secret" //nolint:gosec // A type's name, not a credential.
	keyVaultSecretAttribute = "value_wo_version"
)

// isSecretDate reports whether a path in that resource type is the start or the end of the secret's validity.
func (p path) isSecretDate() bool {
	return len(p) == 1 && (p.leaf() == "expiration_date" || p.leaf() == "not_before_date")
}

// maxAzureID is far longer than any id or name that Azure allows.
const maxAzureID = 2048

var (
	secretURL = regexp.MustCompile(`(?i)^https://([^./]+)\.[^/]+/secrets/([^/]+)`)
	vaultID   = regexp.MustCompile(`(?i)/vaults/([^/]+)/?$`)
)

// secretWritten names the secret that an azurerm_key_vault_secret writes, as "vault/name" in
// lower case. A part that the plan does not show is left empty.
func secretWritten(after value) string {
	shown := func(name string) string {
		if text := after.member(name); len(text) <= maxAzureID {
			return text.text()
		}
		return ""
	}
	if found := secretURL.FindStringSubmatch(cmp.Or(shown("versionless_id"), shown("id"))); found != nil {
		return strings.ToLower(found[1] + "/" + found[2])
	}
	var vault string
	if found := vaultID.FindStringSubmatch(shown("key_vault_id")); found != nil {
		vault = found[1]
	}
	return strings.ToLower(vault + "/" + shown("name"))
}
