package tfe

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/remote"
)

const planTimeout = 2 * time.Minute

// Plan implements engine.Terraform.
func (c *Client) Plan(ctx context.Context, run remote.Run) (plan.Source, error) {
	if run.PlanID == "" {
		return plan.Source{Counts: run.Counts}, nil
	}
	var schemas planFile
	file, err := c.planFile(ctx, run.PlanID, "json-output-redacted")
	askForFull := err == nil && file.missing() && c.options.FullPlans
	if askForFull {
		file, err = c.planFile(ctx, run.PlanID, "json-output")
		if err == nil && len(file.content) > 0 {
			schemas, err = c.planFile(ctx, run.PlanID, "json-schema")
		}
	}
	switch {
	case err != nil:
		return plan.Source{}, explain("reading the plan", err)
	case file.tooLarge || schemas.tooLarge:
		return plan.Source{TooLarge: true}, nil
	}
	return plan.Source{Counts: run.Counts, JSON: file.content, Schemas: schemas.content, AskedForFull: askForFull}, nil
}

// A planFile is one form of a plan. It has no content if it is not served, or is over plan.MaxSize.
type planFile struct {
	content  []byte
	tooLarge bool
}

func (f planFile) missing() bool { return len(f.content) == 0 && !f.tooLarge }

func (c *Client) planFile(ctx context.Context, planID, form string) (planFile, error) {
	ctx, cancel := context.WithTimeout(ctx, planTimeout)
	defer cancel()
	res, err := c.download(ctx, "api/v2/plans", planID, form)
	if isKind(err, remote.Forbidden, remote.Refused) {
		return planFile{}, nil
	}
	if err != nil {
		return planFile{}, err
	}
	defer res.Body.Close()
	return readPlan(res)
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
