package rotation

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A SecretID names a Key Vault secret as "vault/name", in lower case, since Azure ignores case.
type SecretID string

var (
	vaultName   = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{1,22}[a-z0-9]$`)
	secretName  = regexp.MustCompile(`^[a-z0-9-]{1,127}$`)
	secretPath  = regexp.MustCompile(`^/secrets/([^/]+)(?:/[^/]*)?/?$`)
	workspaceID = regexp.MustCompile(`^ws-[A-Za-z0-9]{16}$`)
	// workspaceName also keeps a name from adding anything to a URL's path.
	workspaceName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,90}$`)
)

// ParseSecret reads "vault/name", or a secret's URL with or without a version. Case and stray
// spaces do not matter. The error never quotes the text, which may be a misplaced credential.
func ParseSecret(text string) (SecretID, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if u, err := url.Parse(text); err == nil && u.Scheme == "https" {
		vault, domain, _ := strings.Cut(u.Hostname(), ".")
		path := secretPath.FindStringSubmatch(u.Path)
		if path == nil || !strings.HasPrefix(domain, "vault.") {
			return "", errors.New("the URL is not a secret's; it should look like https://VAULT.vault.azure.net/secrets/NAME")
		}
		return NewSecretID(vault, path[1])
	}
	vault, name, ok := strings.Cut(text, "/")
	if !ok {
		return "", errors.New("it names no vault; write vault/name, or the secret's URL")
	}
	return NewSecretID(vault, name)
}

// NewSecretID checks and joins the two parts of a secret's name.
func NewSecretID(vault, name string) (SecretID, error) {
	vault, name = strings.ToLower(strings.TrimSpace(vault)), strings.ToLower(strings.TrimSpace(name))
	if !vaultName.MatchString(vault) {
		return "", errors.New("the vault's name is not valid; use 3 to 24 letters, digits and hyphens")
	}
	if !secretName.MatchString(name) {
		return "", errors.New("the secret's name is not valid; use 1 to 127 letters, digits and hyphens")
	}
	return SecretID(vault + "/" + name), nil
}

// Split returns the vault's name and the secret's.
func (s SecretID) Split() (vault, name string) {
	vault, name, _ = strings.Cut(string(s), "/")
	return vault, name
}

// A WorkspaceRef is a workspace's name, without its organization, or its ws- id.
type WorkspaceRef string

// ParseWorkspace reads "name", "organization/name" or a ws- id. One server serves one
// organization, so any other is an error.
func ParseWorkspace(text, organization string) (WorkspaceRef, error) {
	if owner, name, ok := strings.Cut(text, "/"); ok {
		if !strings.EqualFold(strings.TrimSpace(owner), organization) {
			return "", errors.New("it is not in the organization " + strconv.Quote(organization) + ", the only one that this server serves")
		}
		text = name
	}
	text = strings.TrimSpace(text)
	if !workspaceName.MatchString(text) {
		return "", errors.New("it is not a workspace; write its name (up to 90 letters, digits, - and _), organization/name or its ws- id")
	}
	return WorkspaceRef(text), nil
}

// IsID reports whether the reference is a ws- id rather than a name.
func (w WorkspaceRef) IsID() bool { return workspaceID.MatchString(string(w)) }

// Key is the form in which references compare: names ignore case, and ids do not.
func (w WorkspaceRef) Key() string {
	if w.IsID() {
		return string(w)
	}
	return strings.ToLower(string(w))
}

// A Counter is the integer that feeds a version attribute: a workspace variable, or one key of a
// map or object variable.
type Counter struct {
	Variable string   `json:"variable"`
	Key      []string `json:"key,omitempty"`
}

// String spells the counter as Terraform would, such as versions["api"]. No two counters share
// a spelling.
func (c Counter) String() string {
	var text strings.Builder
	text.WriteString(c.Variable)
	for _, key := range c.Key {
		text.WriteString("[" + strconv.Quote(key) + "]")
	}
	return text.String()
}

func (c Counter) is(other Counter) bool {
	return c.Variable == other.Variable && slices.Equal(c.Key, other.Key)
}
