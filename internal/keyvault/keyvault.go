// Package keyvault lists the secrets of an Azure Key Vault, and their versions. It never asks for a value.
//
// Every error of a listing is a *remote.Failure whose cause holds no token.
package keyvault

import (
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/security/keyvault/azsecrets"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// apiVersion is pinned because the SDK would ask for the newest, which the government and China clouds get late.
const apiVersion = "7.4"

var clouds = map[string]cloud.Configuration{"public": cloud.AzurePublic, "usgovernment": cloud.AzureGovernment, "china": cloud.AzureChina}

// Options say which cloud to call, and as whom.
type Options struct {
	Cloud, Credential string
	Getenv            func(string) string
	Transport         http.RoundTripper
}

// A Client lists secrets in any vault of one cloud.
type Client struct {
	domain     string
	options    azcore.ClientOptions
	credential azcore.TokenCredential
	// credentialFiles are the paths that the environment gives, which may be empty.
	credentialFiles []string

	mu sync.Mutex
	// vaults keeps each vault's client, which has been through its challenge and holds a token.
	vaults map[string]*azsecrets.Client
	// limits are kept apart from the vaults' clients, so that replacing a client does not reset them.
	limits limits
}

// New returns a client. It calls nothing, so the server starts during an outage.
func New(options Options) (*Client, error) {
	azure, ok := clouds[options.Cloud]
	if !ok {
		return nil, fmt.Errorf("unknown Azure cloud %q", options.Cloud)
	}
	c := &Client{
		domain: ref.VaultDomain(options.Cloud), vaults: map[string]*azsecrets.Client{}, limits: newLimits(),
		credentialFiles: []string{options.env(assertionVariable), options.env(certificateVariable)},
		options: azcore.ClientOptions{
			Cloud: azure,
			Transport: &http.Client{
				Transport: options.Transport,
				// A redirect would take the token, or a form with the client's secret, along with it.
				CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
			},
			// The engine schedules retries itself. The SDK would sleep between its own.
			Retry: policy.RetryOptions{MaxRetries: -1},
		},
	}
	credential, err := newCredential(options, c.options)
	if err != nil {
		return nil, fmt.Errorf("setting up the Azure credential %q: %w", options.Credential, err)
	}
	c.credential = credentialWithFailures{credential}
	return c, nil
}

func (c *Client) vault(name string) (*azsecrets.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.vaults[name] == nil {
		options, host := c.options, name+"."+c.domain
		options.APIVersion = apiVersion
		options.PerCallPolicies = []policy.Policy{onlyHost(host)}
		options.PerRetryPolicies = []policy.Policy{c.limits.of(name)}
		client, err := azsecrets.NewClient("https://"+host, c.credential, &azsecrets.ClientOptions{ClientOptions: options})
		if err != nil {
			return nil, err
		}
		c.vaults[name] = client
	}
	return c.vaults[name], nil
}

// failed explains an error. If no token was had or accepted, the next listing asks for a new challenge, since the SDK would
// keep a wrong one for ever. A 403 shows that the challenge was right.
func (c *Client) failed(vault string, err error) *remote.Failure {
	f := explain(err)
	if f.Kind == remote.Denied {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.vaults, vault)
	}
	return f
}

// onlyHost refuses a request to any other host. The SDK would send the token wherever a nextLink points.
type onlyHost string

func (h onlyHost) Do(req *policy.Request) (*http.Response, error) {
	if !strings.EqualFold(req.Raw().URL.Hostname(), string(h)) {
		return nil, &remote.Failure{Cause: "the list continues on another host"}
	}
	return req.Next()
}
