package plan

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
)

// Changing this attribute of this resource type always writes a new version of the secret.
const (
	keyVaultSecretType      = "azurerm_key_vault_secret" //nolint:gosec // A type's name, not a credential.
	keyVaultSecretAttribute = "value_wo_version"
)

var (
	secretURL = regexp.MustCompile(`(?i)^https://([^./]+)\.[^/]+/secrets/([^/]+)`)
	vaultID   = regexp.MustCompile(`(?i)/vaults/([^/]+)/?$`)
)

// secretWritten names the secret that an azurerm_key_vault_secret writes, as "vault/name" in
// lower case. A part that the plan does not show is left empty.
func secretWritten(s sides) string {
	var after struct {
		ID            string `json:"id"`
		VersionlessID string `json:"versionless_id"`
		KeyVaultID    string `json:"key_vault_id"`
		Name          string `json:"name"`
	}
	_ = json.Unmarshal(s.After, &after) // A field of another type stays empty.
	if found := secretURL.FindStringSubmatch(cmp.Or(after.VersionlessID, after.ID)); found != nil {
		return strings.ToLower(found[1] + "/" + found[2])
	}
	var vault string
	if found := vaultID.FindStringSubmatch(after.KeyVaultID); found != nil {
		vault = found[1]
	}
	return strings.ToLower(vault + "/" + after.Name)
}
