package tfe

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/remote"
)

const (
	planTimeout  = 2 * time.Minute
	maxRedirects = 5
)

// Plan implements engine.Terraform.
func (c *Client) Plan(ctx context.Context, run remote.Run) (plan.Source, error) {
	src := plan.Source{Counts: run.Counts}
	if run.PlanID == "" {
		return src, nil
	}
	var err error
	src.JSON, err = c.download(ctx, run.PlanID, "json-output-redacted")
	if err == nil && len(src.JSON) == 0 && c.options.FullPlans {
		src.JSON, err = c.download(ctx, run.PlanID, "json-output")
		if err == nil && len(src.JSON) > 0 {
			src.Schemas, err = c.download(ctx, run.PlanID, "json-schema")
		}
	}
	if errors.Is(err, plan.ErrTooLarge) {
		return plan.Source{TooLarge: true}, nil
	}
	if err != nil {
		return plan.Source{}, explain("reading the plan", err)
	}
	return src, nil
}

// download returns one form of a plan, or nothing if that is not served. It does without go-tfe,
// which would put the link that it is sent to into its errors, and might send the token there.
func (c *Client) download(ctx context.Context, planID, form string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, planTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.address.JoinPath("api/v2/plans", planID, form).String(), nil)
	if err != nil {
		return nil, err
	}
	res, err := c.gate.send(req)
	if isKind(err, remote.Forbidden, remote.Refused) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	if isRedirect(res) {
		return c.follow(ctx, req, res.Header.Get("Location"))
	}
	return readPlan(res)
}

// follow fetches a link that needs no token, and is itself a secret.
func (c *Client) follow(ctx context.Context, from *http.Request, location string) ([]byte, error) {
	link, err := from.URL.Parse(location)
	if err != nil || location == "" || link.Scheme != "https" {
		return nil, &remote.Failure{Cause: "its link is not an https URL"}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, link.String(), nil) //nolint:gosec // Only the server knows where its plans are stored.
	if err != nil {
		return nil, err
	}
	store := &http.Client{Transport: c.options.Transport, CheckRedirect: keepLinkSecret}
	res, err := store.Do(req) //nolint:gosec // As above; and the request carries no token.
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
	defer res.Body.Close()
	switch res.StatusCode {
	case http.StatusOK:
		return readPlan(res)
	case http.StatusNoContent, http.StatusNotFound:
		return nil, nil
	}
	return nil, &remote.Failure{Cause: fmt.Sprintf("HTTP %d from %s, which stores it", res.StatusCode, link.Hostname())}
}

// keepLinkSecret lets a store redirect again, but only over TLS and without naming the last link.
func keepLinkSecret(next *http.Request, via []*http.Request) error {
	if next.URL.Scheme != "https" || len(via) >= maxRedirects {
		return http.ErrUseLastResponse
	}
	next.Header.Del("Referer")
	return nil
}

func readPlan(res *http.Response) ([]byte, error) {
	switch {
	case res.ContentLength > plan.MaxSize:
		return nil, plan.ErrTooLarge
	case res.ContentLength > 0:
		// ReadAll would allocate more than twice as much.
		body := make([]byte, res.ContentLength)
		_, err := io.ReadFull(res.Body, body)
		return body, err
	}
	body, err := io.ReadAll(io.LimitReader(res.Body, plan.MaxSize+1))
	if len(body) > plan.MaxSize {
		return nil, plan.ErrTooLarge
	}
	return body, err
}
