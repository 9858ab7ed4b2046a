package keyvault

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/wobump/wobump/internal/rotation"
)

// newCredential builds the one credential that was chosen. There is no chain to fall back along,
// which could end at the node's identity.
func newCredential(options Options, client azcore.ClientOptions) (azcore.TokenCredential, error) {
	env := func(name string) string { return strings.TrimSpace(options.Getenv(name)) }
	tenant, id := env("AZURE_TENANT_ID"), env("AZURE_CLIENT_ID")
	switch {
	case options.Credential == "azure-cli":
		return azidentity.NewAzureCLICredential(nil)
	case options.Credential == "managed-identity":
		managed := &azidentity.ManagedIdentityCredentialOptions{ClientOptions: client}
		if id != "" {
			managed.ID = azidentity.ClientID(id)
		}
		return azidentity.NewManagedIdentityCredential(managed)
	case env("AZURE_FEDERATED_TOKEN_FILE") != "":
		return azidentity.NewWorkloadIdentityCredential(&azidentity.WorkloadIdentityCredentialOptions{
			ClientOptions: client, TenantID: tenant, ClientID: id, TokenFilePath: env("AZURE_FEDERATED_TOKEN_FILE"),
		})
	case env("AZURE_CLIENT_SECRET") != "":
		return azidentity.NewClientSecretCredential(tenant, id, env("AZURE_CLIENT_SECRET"), &azidentity.ClientSecretCredentialOptions{ClientOptions: client})
	}
	text, err := os.ReadFile(env("AZURE_CLIENT_CERTIFICATE_PATH"))
	if err != nil {
		return nil, fmt.Errorf("reading AZURE_CLIENT_CERTIFICATE_PATH: %w", err)
	}
	certificates, key, err := azidentity.ParseCertificates(text, []byte(options.Getenv("AZURE_CLIENT_CERTIFICATE_PASSWORD")))
	if err != nil {
		return nil, fmt.Errorf("reading AZURE_CLIENT_CERTIFICATE_PATH, which must hold a certificate and its key as PEM or PKCS #12: %w", err)
	}
	return azidentity.NewClientCertificateCredential(tenant, id, certificates, key, &azidentity.ClientCertificateCredentialOptions{ClientOptions: client})
}

// explained turns a credential's errors into failures, while they can still be told from the vault's.
type explained struct{ azcore.TokenCredential }

var entraCode = regexp.MustCompile(`AADSTS\d+`)

func (c explained) GetToken(ctx context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	token, err := c.TokenCredential.GetToken(ctx, options)
	if err == nil {
		return token, nil
	}
	if failed, ok := errors.AsType[*azidentity.AuthenticationFailedError](err); ok && failed.RawResponse != nil {
		status := failed.RawResponse.StatusCode
		f := &rotation.Failure{Cause: strings.TrimSpace(fmt.Sprintf("Entra answered HTTP %d %s", status, entraCode.FindString(err.Error())))}
		if status == http.StatusBadRequest || status == http.StatusUnauthorized || status == http.StatusForbidden {
			f.Kind = rotation.Denied
		}
		return token, f
	}
	// The first line says what is wrong, such as "Please run 'az login'". Replies follow it.
	first, _, _ := strings.Cut(err.Error(), "\n")
	return token, &rotation.Failure{Cause: fmt.Sprintf("getting a token: %.300s", first)}
}
