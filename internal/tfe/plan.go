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
	if run.PlanID == "" {
		return plan.Source{Counts: run.Counts}, nil
	}
	var schemas planFile
	file, err := c.download(ctx, run.PlanID, "json-output-redacted")
	if err == nil && file.missing() && c.options.FullPlans {
		file, err = c.download(ctx, run.PlanID, "json-output")
		if err == nil && len(file.content) > 0 {
			schemas, err = c.download(ctx, run.PlanID, "json-schema")
		}
	}
	switch {
	case err != nil:
		return plan.Source{}, explain("reading the plan", err)
	case file.tooLarge || schemas.tooLarge:
		return plan.Source{TooLarge: true}, nil
	}
	return plan.Source{Counts: run.Counts, JSON: file.content, Schemas: schemas.content}, nil
}

// A planFile is one form of a plan. It has no content if it is not served, or is over plan.MaxSize.
type planFile struct {
	content  []byte
	tooLarge bool
}

func (f planFile) missing() bool { return len(f.content) == 0 && !f.tooLarge }

// download does not use go-tfe. The server redirects to a secret link, and go-tfe would quote that
// link in its errors, and might send the token to it.
func (c *Client) download(ctx context.Context, planID, form string) (planFile, error) {
	ctx, cancel := context.WithTimeout(ctx, planTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.address.JoinPath("api/v2/plans", planID, form).String(), nil)
	if err != nil {
		return planFile{}, err
	}
	res, err := c.transport.send(req)
	if isKind(err, remote.Forbidden, remote.Refused) {
		return planFile{}, nil
	}
	if err != nil {
		return planFile{}, err
	}
	defer res.Body.Close()
	if isRedirect(res) {
		return c.follow(ctx, req, res.Header.Get("Location"))
	}
	return readPlan(res)
}

// follow fetches a link that needs no token, and is itself a secret.
func (c *Client) follow(ctx context.Context, from *http.Request, location string) (planFile, error) {
	link, err := from.URL.Parse(location)
	if err != nil || location == "" || link.Scheme != "https" {
		return planFile{}, &remote.Failure{Cause: "its link is not an https URL"}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, link.String(), nil) //nolint:gosec // Only the server knows where its plans are stored.
	if err != nil {
		return planFile{}, err
	}
	store := &http.Client{Transport: c.options.Transport, CheckRedirect: keepLinkSecret}
	res, err := store.Do(req) //nolint:gosec // The server chooses the link, and the request carries no token.
	if err != nil {
		cause := "no answer from " + link.Hostname() + ", which stores it"
		// Only the errors of connecting are known not to quote the link.
		if unreached, ok := errors.AsType[*net.OpError](err); ok {
			cause += ": " + unreached.Error()
		} else if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			cause += ": " + untrusted.Error()
		}
		return planFile{}, &remote.Failure{Cause: cause}
	}
	defer res.Body.Close()
	switch res.StatusCode {
	case http.StatusOK:
		return readPlan(res)
	case http.StatusNoContent, http.StatusNotFound:
		return planFile{}, nil
	}
	return planFile{}, &remote.Failure{Cause: fmt.Sprintf("HTTP %d from %s, which stores it", res.StatusCode, link.Hostname())}
}

// keepLinkSecret lets a store redirect again, but only over TLS and without naming the last link.
func keepLinkSecret(next *http.Request, via []*http.Request) error {
	if next.URL.Scheme != "https" || len(via) >= maxRedirects {
		return http.ErrUseLastResponse
	}
	next.Header.Del("Referer")
	return nil
}

func readPlan(res *http.Response) (planFile, error) {
	switch {
	case res.ContentLength > plan.MaxSize:
		return planFile{tooLarge: true}, nil
	case res.ContentLength > 0:
		// ReadAll would allocate more than twice as much.
		body := make([]byte, res.ContentLength)
		_, err := io.ReadFull(res.Body, body)
		return planFile{content: body}, err
	}
	body, err := io.ReadAll(io.LimitReader(res.Body, plan.MaxSize+1))
	if len(body) > plan.MaxSize {
		return planFile{tooLarge: true}, nil
	}
	return planFile{content: body}, err
}
