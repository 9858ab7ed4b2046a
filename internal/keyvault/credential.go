package keyvault

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/wobump/wobump/internal/smallfile"
)

// The variables that name a file.
const (
	assertionVariable   = "AZURE_FEDERATED_TOKEN_FILE"
	certificateVariable = "AZURE_CLIENT_CERTIFICATE_PATH"
)

// newCredential builds the one credential that was chosen. It never falls back to another, which
// could sign in as the host's identity by accident.
func newCredential(options Options, client azcore.ClientOptions) (azcore.TokenCredential, error) {
	switch options.Credential {
	case "azure-cli":
		return azidentity.NewAzureCLICredential(nil)
	case "managed-identity":
		managed := &azidentity.ManagedIdentityCredentialOptions{ClientOptions: client}
		if id := options.env("AZURE_CLIENT_ID"); id != "" {
			managed.ID = azidentity.ClientID(id)
		}
		return azidentity.NewManagedIdentityCredential(managed)
	}
	// The SDK compares the tenant, with case, to the one in a vault's challenge.
	tenant := strings.ToLower(options.env("AZURE_TENANT_ID"))
	credential, err := fromEnvironment(options, tenant, client)
	if strings.Contains(tenant, ".") {
		credential = domainTenantCredential{credential}
	}
	return credential, err
}

func (o Options) env(name string) string { return strings.TrimSpace(o.Getenv(name)) }

// domainTenantCredential is a credential whose tenant is named by a domain. A vault's challenge names the tenant
// by its id, which the SDK would refuse as another one.
type domainTenantCredential struct{ azcore.TokenCredential }

func (c domainTenantCredential) GetToken(ctx context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	options.TenantID = ""
	return c.TokenCredential.GetToken(ctx, options)
}

func fromEnvironment(options Options, tenant string, client azcore.ClientOptions) (azcore.TokenCredential, error) {
	env, id := options.env, options.env("AZURE_CLIENT_ID")
	switch {
	case env(assertionVariable) != "":
		// The SDK's workload identity would go on using what the file held ten minutes ago.
		assertion := func(context.Context) (string, error) {
			text, err := readFile(assertionVariable, env(assertionVariable))
			return string(text), err
		}
		if _, err := assertion(context.Background()); err != nil {
			return nil, err
		}
		return azidentity.NewClientAssertionCredential(tenant, id, assertion, &azidentity.ClientAssertionCredentialOptions{ClientOptions: client})
	case env("AZURE_CLIENT_SECRET") != "":
		return azidentity.NewClientSecretCredential(tenant, id, env("AZURE_CLIENT_SECRET"), &azidentity.ClientSecretCredentialOptions{ClientOptions: client})
	}
	file := &certificateFile{path: env(certificateVariable), parse: func(text []byte) (azcore.TokenCredential, error) {
		certificates, key, err := azidentity.ParseCertificates(text, []byte(options.Getenv("AZURE_CLIENT_CERTIFICATE_PASSWORD")))
		if err != nil {
			return nil, fmt.Errorf("reading %s, which must contain a certificate and its key as PEM or PKCS #12: %w", certificateVariable, err)
		}
		chain := env("AZURE_CLIENT_SEND_CERTIFICATE_CHAIN")
		return azidentity.NewClientCertificateCredential(tenant, id, certificates, key, &azidentity.ClientCertificateCredentialOptions{
			ClientOptions: client, SendCertificateChain: chain == "1" || strings.EqualFold(chain, "true"),
		})
	}}
	_, err := file.current()
	return file, err
}

// CredentialDigest changes whenever a file of the credential does. One that cannot be read counts as empty.
func (c *Client) CredentialDigest() []byte {
	digest := sha256.New()
	for _, path := range c.credentialFiles {
		text, _ := smallfile.Read(path, maxFileSize)
		digest.Write(text)
	}
	return digest.Sum(nil)
}

const maxFileSize = 1 << 20

// readFile names the variable and not the path, which may be the credential itself, misplaced.
func readFile(variable, path string) ([]byte, error) {
	text, err := smallfile.Read(path, maxFileSize)
	if err != nil {
		return nil, fmt.Errorf("reading the file that %s names: %w", variable, err)
	}
	return text, nil
}

// A certificateFile is a credential that follows its file, so that a renewal needs no restart.
type certificateFile struct {
	path  string
	parse func([]byte) (azcore.TokenCredential, error)

	mu sync.Mutex
	// credential was parsed from text. It is kept for the tokens that it caches.
	credential azcore.TokenCredential
	text       []byte
}

func (f *certificateFile) GetToken(ctx context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	credential, err := f.current()
	if err != nil {
		return azcore.AccessToken{}, err
	}
	return credential.GetToken(ctx, options)
}

func (f *certificateFile) current() (azcore.TokenCredential, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	text, err := readFile(certificateVariable, f.path)
	if err != nil {
		return nil, err
	}
	if f.credential == nil || !bytes.Equal(text, f.text) {
		credential, err := f.parse(text)
		if err != nil {
			return nil, err
		}
		f.credential, f.text = credential, text
	}
	return f.credential, nil
}
