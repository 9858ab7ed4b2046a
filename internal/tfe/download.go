package tfe

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"github.com/wobump/wobump/internal/remote"
)

const maxRedirects = 5

// download returns a file that the server sends itself, or redirects to. It does not use go-tfe, which would quote the
// secret link in its errors, and might send the token to it.
func (c *Client) download(ctx context.Context, path ...string) (*http.Response, error) {
	res, err := c.ask(ctx, path...)
	if err != nil || !isRedirect(res) {
		return res, err
	}
	defer res.Body.Close()
	link, ok := c.link(res.Header.Get("Location"), path...)
	if !ok {
		return nil, &remote.Failure{Cause: "its link is not an https URL"}
	}
	return c.follow(ctx, link)
}

// ask sends a GET with the token, and follows no redirect.
func (c *Client) ask(ctx context.Context, path ...string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.address.JoinPath(path...).String(), nil)
	if err != nil {
		return nil, err
	}
	return c.transport.send(req)
}

// link resolves a location that the server gave at a path, and reports whether it may be followed.
func (c *Client) link(location string, path ...string) (*url.URL, bool) {
	link, err := c.address.JoinPath(path...).Parse(location)
	return link, err == nil && location != "" && link.Scheme == "https"
}

// follow fetches a link that needs no token, and is itself a secret.
func (c *Client) follow(ctx context.Context, link *url.URL) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, link.String(), nil)
	if err != nil {
		return nil, err
	}
	store := &http.Client{Transport: c.options.Transport, CheckRedirect: keepLinkSecret}
	res, err := store.Do(req)
	if err != nil {
		cause := "no answer from " + link.Hostname() + ", which stores it"
		// Only the errors of connecting are known not to quote the link.
		if unreached, ok := errors.AsType[*net.OpError](err); ok {
			cause += ": " + unreached.Error()
		} else if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			cause += ": " + untrusted.Error()
		}
		return nil, &remote.Failure{Cause: cause}
	}
	if res.StatusCode == http.StatusOK {
		return res, nil
	}
	defer res.Body.Close()
	f := &remote.Failure{Cause: fmt.Sprintf("HTTP %d from %s, which stores it", res.StatusCode, link.Hostname())}
	if res.StatusCode == http.StatusNoContent || res.StatusCode == http.StatusNotFound {
		f.Kind = remote.Forbidden
	}
	return nil, f
}

// keepLinkSecret lets a store redirect again, but only over TLS and without naming the last link.
func keepLinkSecret(next *http.Request, via []*http.Request) error {
	if next.URL.Scheme != "https" || len(via) >= maxRedirects {
		return http.ErrUseLastResponse
	}
	next.Header.Del("Referer")
	return nil
}
