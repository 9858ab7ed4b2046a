package keyvault

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/security/keyvault/azsecrets"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

const (
	pageTimeout = 30 * time.Second
	// maxPages allows 100,000 versions, and stops a list that never ends.
	maxPages = 4000
)

// Versions implements engine.Vault.
func (c *Client) Versions(ctx context.Context, id ref.Secret) (versions []remote.Version, err error) {
	vault, name := id.Split()
	client, err := c.vault(vault)
	if err != nil {
		return nil, explain(err)
	}
	pager := client.NewListSecretPropertiesVersionsPager(name, nil)
	for pages := 0; pager.More(); pages++ {
		if pages == maxPages {
			return nil, &remote.Failure{Cause: "the list of versions does not end"}
		}
		items, err := nextPage(ctx, pager, func(page azsecrets.ListSecretPropertiesVersionsResponse) azsecrets.SecretPropertiesListResult {
			return page.SecretPropertiesListResult
		})
		if refusal, ok := errors.AsType[*azcore.ResponseError](err); ok && refusal.StatusCode == http.StatusNotFound && pages == 0 {
			return nil, nil
		}
		if err != nil {
			return nil, c.failed(vault, err)
		}
		for _, item := range items {
			v := attributes(item)
			v.ID = endOfID(item)
			versions = append(versions, v)
		}
	}
	return versions, nil
}

// Secrets implements engine.Vault.
func (c *Client) Secrets(ctx context.Context, vault string) iter.Seq2[remote.VaultPage, error] {
	return func(yield func(remote.VaultPage, error) bool) {
		client, err := c.vault(vault)
		if err != nil {
			yield(nil, explain(err))
			return
		}
		for pager := client.NewListSecretPropertiesPager(nil); pager.More(); {
			items, err := nextPage(ctx, pager, func(page azsecrets.ListSecretPropertiesResponse) azsecrets.SecretPropertiesListResult {
				return page.SecretPropertiesListResult
			})
			if err != nil {
				yield(nil, c.failed(vault, err))
				return
			}
			page := remote.VaultPage{}
			for _, item := range items {
				page[ref.Secret(vault+"/"+endOfID(item))] = attributes(item)
			}
			if !yield(page, nil) {
				return
			}
		}
	}
}

// nextPage returns the items of a page of either list. Each has an id.
func nextPage[T any](ctx context.Context, pager *runtime.Pager[T], listOf func(T) azsecrets.SecretPropertiesListResult) (items []*azsecrets.SecretProperties, err error) {
	defer func() {
		// The SDK panics on a malformed challenge, such as a proxy's.
		if recover() != nil {
			items, err = nil, errUnreadable
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	page, err := pager.NextPage(ctx)
	if err != nil {
		return nil, err
	}
	list := listOf(page)
	// Taken for an empty page, a reply without a list would cut the list short or deny that the secret exists.
	if list.Value == nil && list.NextLink == nil || slices.ContainsFunc(list.Value, lacksID) {
		return nil, errUnreadable
	}
	return list.Value, nil
}

func lacksID(item *azsecrets.SecretProperties) bool { return item == nil || item.ID == nil }

// endOfID returns the id of a version, or in a vault's list the name of a secret.
func endOfID(item *azsecrets.SecretProperties) string {
	return strings.ToLower(path.Base(string(*item.ID)))
}

func attributes(item *azsecrets.SecretProperties) remote.Version {
	a := item.Attributes
	if a == nil {
		return remote.Version{Enabled: true}
	}
	return remote.Version{
		Created: timeOf(a.Created), Updated: timeOf(a.Updated), NotBefore: timeOf(a.NotBefore), Expires: timeOf(a.Expires),
		Enabled: a.Enabled == nil || *a.Enabled,
	}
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
