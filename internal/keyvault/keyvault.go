// Package keyvault lists the versions of Azure Key Vault secrets. It never asks for a value.
//
// Every error of a listing is a *remote.Failure whose cause holds no token.
package keyvault

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/security/keyvault/azsecrets"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

const (
	// apiVersion is pinned because the SDK would ask for the newest, which the government and China clouds get late.
	apiVersion  = "7.4"
	pageTimeout = 30 * time.Second
	// maxPages allows 100,000 versions, and stops a list that never ends.
	maxPages = 4000
)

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

// forget makes the next listing ask for a new challenge. The SDK would keep one for ever if no
// token can be had for it.
func (c *Client) forget(vault string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.vaults, vault)
}

// onlyHost refuses a request to any other host. The SDK would send the token wherever a nextLink points.
type onlyHost string

func (h onlyHost) Do(req *policy.Request) (*http.Response, error) {
	if !strings.EqualFold(req.Raw().URL.Hostname(), string(h)) {
		return nil, &remote.Failure{Cause: "the list continues on another host"}
	}
	return req.Next()
}

// Versions implements engine.Vault.
func (c *Client) Versions(ctx context.Context, id ref.Secret) ([]remote.Version, error) {
	vault, name := id.Split()
	client, err := c.vault(vault)
	if err != nil {
		return nil, explain(err)
	}
	versions, err := list(ctx, client, name)
	if err == nil {
		return versions, nil
	}
	f := explain(err)
	if !f.Temporary() {
		c.forget(vault)
	}
	return nil, f
}

func list(ctx context.Context, client *azsecrets.Client, name string) (versions []remote.Version, err error) {
	defer func() {
		// The SDK panics on a malformed challenge, such as a proxy's.
		if recover() != nil {
			versions, err = nil, errUnreadable
		}
	}()
	pager := client.NewListSecretPropertiesVersionsPager(name, nil)
	for pages := 0; pager.More(); pages++ {
		if pages == maxPages {
			return nil, &remote.Failure{Cause: "the list of versions does not end"}
		}
		pageCtx, cancel := context.WithTimeout(ctx, pageTimeout)
		page, err := pager.NextPage(pageCtx)
		cancel()
		if refusal, ok := errors.AsType[*azcore.ResponseError](err); ok && refusal.StatusCode == http.StatusNotFound && pages == 0 {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		if page.Value == nil && page.NextLink == nil {
			// Taken for an empty page, this would cut the list short or deny that the secret exists.
			return nil, errUnreadable
		}
		for _, item := range page.Value {
			if item == nil || item.ID == nil {
				return nil, errUnreadable
			}
			versions = append(versions, version(item))
		}
	}
	return versions, nil
}

func version(item *azsecrets.SecretProperties) remote.Version {
	v := remote.Version{ID: strings.ToLower(path.Base(string(*item.ID))), Enabled: true}
	if a := item.Attributes; a != nil {
		v.Created, v.NotBefore, v.Expires = timeOf(a.Created), timeOf(a.NotBefore), timeOf(a.Expires)
		v.Enabled = a.Enabled == nil || *a.Enabled
	}
	return v
}

// latestTime is the last time that can be stored. Key Vault takes later ones.
var latestTime = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)

func timeOf(t *time.Time) time.Time {
	switch {
	case t == nil || t.Unix() <= 0:
		return time.Time{}
	case t.After(latestTime):
		return latestTime
	}
	return t.UTC()
}
