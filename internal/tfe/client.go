// Package tfe talks to HCP Terraform or Terraform Enterprise through go-tfe.
//
// Every error is a *remote.Failure whose cause holds no token, value or link. No call is
// repeated here: whether that is safe is the engine's to say.
package tfe

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	gotfe "github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/remote"
)

const callTimeout = 30 * time.Second

// Options say which server to call, and how.
type Options struct {
	Address, Organization string
	Token                 auth.Credential
	// RateLimit is in requests a second.
	RateLimit float64
	// FullPlans allows the full plan to be read where no redacted one is served.
	FullPlans bool
	Transport http.RoundTripper
	UserAgent string
}

// A Client serves one organization.
type Client struct {
	options Options
	address *url.URL
	gate    *gate
	api     *gotfe.Client

	mu sync.Mutex
	// self is the user of the token selfOf.
	self, selfOf string
}

// New returns a client. It calls nothing, so the server starts during an outage.
func New(options Options) (*Client, error) {
	address, err := url.Parse(options.Address)
	if err != nil || address.Host == "" {
		// go-tfe would fall back to the public service.
		return nil, errors.New("the address of HCP Terraform has no host")
	}
	// go-tfe ignores a path, so the requests and links that are made without it must too.
	c := &Client{options: options, address: &url.URL{Scheme: address.Scheme, Host: address.Host}, gate: newGate(options)}
	c.api, err = gotfe.NewClient(&gotfe.Config{ //nolint:gosec // The token is a placeholder.
		Address:    c.address.String(),
		Token:      "set-by-the-gate", // go-tfe would keep the first token for ever.
		HTTPClient: &http.Client{Transport: c.gate},
	})
	if err != nil {
		return nil, fmt.Errorf("setting up go-tfe: %w", err)
	}
	return c, nil
}

// call gives a request its deadline, and its error the form that may be shown.
func call[T any](ctx context.Context, doing string, request func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	result, err := request(ctx)
	return result, explain(doing, err)
}

// do is call for a request without a result.
func do(ctx context.Context, doing string, request func(context.Context) error) error {
	_, err := call(ctx, doing, func(ctx context.Context) (struct{}, error) { return struct{}{}, request(ctx) })
	return err
}

// explain keeps only the text that the gate wrote: a decoder's error could quote the reply.
func explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	var f remote.Failure
	switch known, ok := errors.AsType[*remote.Failure](err); {
	case ok:
		f = *known
	case errors.Is(err, context.DeadlineExceeded):
		f.Cause = "no answer in time"
	case errors.Is(err, context.Canceled):
		f.Cause = "the call was canceled"
	default:
		f.Cause = "the reply could not be read"
	}
	f.Cause = doing + ": " + f.Cause
	return &f
}

// get decodes a reply into a type of our own, where go-tfe's cannot tell false from missing.
func get[T any](ctx context.Context, c *Client, doing, path string, query url.Values) (*T, error) {
	return call(ctx, doing, func(ctx context.Context) (*T, error) {
		req, err := c.api.NewRequestWithAdditionalQueryParams(http.MethodGet, path, nil, query)
		if err != nil {
			return nil, err
		}
		var reply T
		return &reply, req.DoJSON(ctx, &reply)
	})
}

func isKind(err error, kinds ...remote.FailureKind) bool {
	f, ok := errors.AsType[*remote.Failure](err)
	return ok && slices.Contains(kinds, f.Kind)
}

// Self implements engine.Terraform. It asks once for each token.
func (c *Client) Self(ctx context.Context) (string, error) {
	token, err := c.gate.token()
	if err != nil {
		return "", err
	}
	c.mu.Lock()
	self, known := c.self, c.selfOf == token
	c.mu.Unlock()
	if known {
		return self, nil
	}
	account, err := get[relation](ctx, c, "reading the token's account", "account/details", nil)
	switch {
	case isKind(err, remote.Forbidden, remote.Refused):
		account = &relation{}
	case err != nil:
		return "", err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.self, c.selfOf = account.id, token
	return c.self, nil
}
