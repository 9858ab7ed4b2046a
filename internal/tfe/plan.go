package tfe

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/rotation"
)

const planTimeout = 2 * time.Minute

// Plan implements engine.Terraform.
func (c *Client) Plan(ctx context.Context, run rotation.RunStatus) (plan.Source, error) {
	src := plan.Source{Counts: run.Counts}
	if run.PlanID == "" {
		return src, nil
	}
	var err error
	if src.JSON, err = c.download(ctx, run.PlanID, "json-output-redacted"); err != nil || len(src.JSON) > 0 || !c.options.FullPlans {
		return src, err
	}
	if src.JSON, err = c.download(ctx, run.PlanID, "json-output"); err != nil || len(src.JSON) == 0 {
		return src, err
	}
	src.Schemas, err = c.download(ctx, run.PlanID, "json-schema")
	return src, err
}

// download returns one form of a plan, or nothing if that is not served. It does without go-tfe,
// which would put the link that it is sent to into its errors, and might send the token there.
func (c *Client) download(ctx context.Context, planID, form string) ([]byte, error) {
	const doing = "reading the plan"
	ctx, cancel := context.WithTimeout(ctx, planTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.address.JoinPath("api/v2/plans", planID, form).String(), nil)
	if err != nil {
		return nil, explain(doing, err)
	}
	res, err := c.gate.RoundTrip(req)
	if isKind(err, rotation.NotFound, rotation.Refused) {
		return nil, nil
	}
	if err != nil {
		return nil, explain(doing, err)
	}
	defer res.Body.Close()
	var text []byte
	if res.StatusCode < http.StatusMultipleChoices {
		text, err = io.ReadAll(io.LimitReader(res.Body, plan.MaxSize+1))
	} else {
		text, err = c.follow(ctx, req, res.Header.Get("Location"))
	}
	return text, explain(doing, err)
}

// follow fetches a link that needs no token, and is itself a secret.
func (c *Client) follow(ctx context.Context, from *http.Request, location string) ([]byte, error) {
	link, err := from.URL.Parse(location)
	if err != nil || link.Scheme != "https" {
		return nil, &rotation.Failure{Cause: "its link is not an https URL"}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, link.String(), nil)
	if err != nil {
		return nil, err
	}
	res, err := (&http.Client{Transport: c.options.Transport}).Do(req)
	if err != nil {
		return nil, &rotation.Failure{Cause: "no answer from " + link.Hostname() + ", which stores it"}
	}
	defer res.Body.Close()
	switch res.StatusCode {
	case http.StatusOK:
		return io.ReadAll(io.LimitReader(res.Body, plan.MaxSize+1))
	case http.StatusNoContent, http.StatusNotFound:
		return nil, nil
	}
	return nil, &rotation.Failure{Cause: fmt.Sprintf("HTTP %d from %s, which stores it", res.StatusCode, link.Hostname())}
}
