// Package ref names secrets, workspaces, counters and actors, and reads those names as people write them.
package ref

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// A Secret names a Key Vault secret as "vault/name", in lower case, since Azure ignores case.
type Secret string

var (
	vaultName  = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{1,22}[a-z0-9]$`)
	secretName = regexp.MustCompile(`^[a-z0-9-]{1,127}$`)
	secretPath = regexp.MustCompile(`^/secrets/([^/]+)(?:/[^/]*)?/?$`)
)

// vaultDomains are keyed by the value of azure.cloud.
var vaultDomains = map[string]string{"public": "vault.azure.net", "usgovernment": "vault.usgovcloudapi.net", "china": "vault.azure.cn"}

// VaultDomain returns the domain of a cloud's vaults.
func VaultDomain(cloud string) string { return vaultDomains[cloud] }

// cloudOf returns "" for a domain that is no cloud's.
func cloudOf(domain string) string {
	for cloud, known := range vaultDomains {
		if known == domain {
			return cloud
		}
	}
	return ""
}

// ParseSecret reads "vault/name", or a secret's URL with or without a version. The URL must be of
// the given cloud, unless that is empty. Case and stray spaces do not matter. The error never
// quotes the text, which may be a misplaced credential.
func ParseSecret(text, cloud string) (Secret, error) {
	const remedy = "; write vault/name, or the secret's URL"
	text = strings.ToLower(strings.TrimSpace(text))
	if u, err := url.Parse(text); err == nil && u.Scheme == "https" {
		return secretAt(u, cloud)
	}
	switch vault, name, ok := strings.Cut(text, "/"); {
	case !ok:
		return "", errors.New("it names no vault" + remedy)
	case strings.HasPrefix(text, "/subscriptions/"):
		return "", errors.New("it is an Azure resource id" + remedy)
	case strings.ContainsAny(vault, ".:"):
		return "", errors.New("it is an address that does not start with https://" + remedy)
	case strings.Contains(name, "/"):
		return "", errors.New("it has more parts than a vault and a name" + remedy)
	default:
		return NewSecret(vault, name)
	}
}

func secretAt(u *url.URL, cloud string) (Secret, error) {
	vault, domain, _ := strings.Cut(u.Hostname(), ".")
	switch match, found := secretPath.FindStringSubmatch(u.Path), cloudOf(domain); {
	case match == nil || found == "":
		return "", errors.New("the URL is not a secret's; it should look like https://VAULT.vault.azure.net/secrets/NAME")
	case cloud != "" && found != cloud:
		return "", errors.New("the URL is of the " + found + " cloud, but azure.cloud is " + cloud + "; one server serves one cloud, so correct whichever is wrong")
	default:
		return NewSecret(vault, match[1])
	}
}

// NewSecret checks and joins the two parts of a secret's name.
func NewSecret(vault, name string) (Secret, error) {
	vault, name = strings.ToLower(strings.TrimSpace(vault)), strings.ToLower(strings.TrimSpace(name))
	if !vaultName.MatchString(vault) {
		return "", errors.New("the vault's name is not valid; use 3 to 24 letters, digits and hyphens")
	}
	if !secretName.MatchString(name) {
		return "", errors.New("the secret's name is not valid; use 1 to 127 letters, digits and hyphens")
	}
	return Secret(vault + "/" + name), nil
}

// Split returns the vault's name and the secret's.
func (s Secret) Split() (vault, name string) {
	vault, name, _ = strings.Cut(string(s), "/")
	return vault, name
}

// Vault returns the vault's name.
func (s Secret) Vault() string {
	vault, _ := s.Split()
	return vault
}
