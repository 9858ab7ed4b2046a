package entra

import (
	"context"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
)

const (
	// fetchTimeout covers both calls, and leaves a request time for its own work.
	fetchTimeout = 5 * time.Second
	maxReplySize = 1 << 20
)

// A source is where a tenant publishes the keys for one version of token.
type source struct {
	client       *http.Client
	discoveryURL string
	tenant       string
}

type published struct {
	issuer string
	keys   map[string]*rsa.PublicKey // by id
}

type discovery struct {
	Issuer  string `json:"issuer"`
	KeysURL string `json:"jwks_uri"`
}

// keyList leaves the keys unread, so that one of a new kind does not spoil the others.
type keyList struct {
	Keys []json.RawMessage `json:"keys"`
}

func (s source) fetch(ctx context.Context) (published, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	d, err := get[discovery](ctx, s.client, s.discoveryURL)
	if err == nil && (d.Issuer == "" || !strings.HasPrefix(d.KeysURL, "https://")) {
		err = errors.New("it lacks an issuer or an https jwks_uri")
	}
	if err != nil {
		return published{}, fmt.Errorf("reading Entra's discovery document: %w; check entra.tenant_id, azure.cloud, and that the server can reach Entra", err)
	}
	list, err := get[keyList](ctx, s.client, d.KeysURL)
	keys := s.signingKeys(list)
	if err == nil && len(keys) == 0 {
		err = errors.New("there is no RSA signing key among them")
	}
	if err != nil {
		return published{}, fmt.Errorf("reading Entra's signing keys: %w; check that the server can reach Entra", err)
	}
	return published{d.Issuer, keys}, nil
}

func (s source) signingKeys(list keyList) map[string]*rsa.PublicKey {
	keys := map[string]*rsa.PublicKey{}
	for _, text := range list.Keys {
		var key jose.JSONWebKey
		var scope struct {
			Issuer string `json:"issuer"`
		}
		if json.Unmarshal(text, &key) != nil || json.Unmarshal(text, &scope) != nil {
			continue
		}
		// Entra may list a key that signs only for another tenant, such as that of personal accounts.
		forOurTenant := scope.Issuer == "" || strings.Contains(scope.Issuer, "{tenantid}") || strings.Contains(scope.Issuer, s.tenant)
		if public, isRSA := key.Key.(*rsa.PublicKey); isRSA && forOurTenant && key.Use != "enc" {
			keys[key.KeyID] = public
		}
	}
	return keys
}

func get[T any](ctx context.Context, client *http.Client, url string) (document T, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return document, err
	}
	res, err := client.Do(req)
	if err != nil {
		return document, err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return document, fmt.Errorf("%s answered %d", url, res.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(res.Body, maxReplySize+1))
	switch {
	case err != nil:
		return document, err
	case len(body) > maxReplySize:
		return document, fmt.Errorf("%s answered with more than %d MiB", url, maxReplySize>>20)
	}
	err = json.Unmarshal(body, &document)
	return document, err
}
