package tfe

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/remote"
)

const planTimeout = 2 * time.Minute

// Plan implements engine.Terraform.
//
// A large plan that finds no turn free is left unread, and asked for again once it has one. So neither a link, a
// connection nor a deadline runs out while it waits.
func (c *Client) Plan(ctx context.Context, run remote.Run, read func(plan.Source)) error {
	turn := c.newPlanTurn(ctx)
	defer turn.end()
	err := c.readPlan(ctx, run, turn, read)
	if errors.Is(err, errNoTurn) {
		if err = turn.await(ctx); err == nil {
			err = c.readPlan(ctx, run, turn, read)
		}
	}
	return explain("reading the plan", err)
}

func (c *Client) readPlan(ctx context.Context, run remote.Run, turn *planTurn, read func(plan.Source)) error {
	if run.PlanID == "" {
		read(plan.Source{Counts: run.Counts})
		return nil
	}
	var schemas planFile
	file, err := c.planFile(ctx, run.PlanID, "json-output-redacted", turn)
	askForFull := err == nil && file.missing() && c.options.FullPlans
	if askForFull {
		file, err = c.planFile(ctx, run.PlanID, "json-output", turn)
		if err == nil && len(file.content) > 0 {
			schemas, err = c.planFile(ctx, run.PlanID, "json-schema", turn)
		}
	}
	switch {
	case err != nil:
		return err
	case file.tooLarge || schemas.tooLarge:
		read(plan.Source{TooLarge: true})
	default:
		read(plan.Source{Counts: run.Counts, JSON: file.content, Schemas: schemas.content, AskedForFull: askForFull})
	}
	return nil
}

// A planFile is one form of a plan. It has no content if it is not served, or is over plan.MaxSize.
type planFile struct {
	content  []byte
	tooLarge bool
}

func (f planFile) missing() bool { return len(f.content) == 0 && !f.tooLarge }

func (c *Client) planFile(ctx context.Context, planID, form string, turn *planTurn) (planFile, error) {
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
	return readPlanFile(res, turn)
}

// readPlanFile tries a few sizes of buffer if the length is not announced. One that doubled as it filled would take
// more than twice the plan's size.
func readPlanFile(res *http.Response, turn *planTurn) (planFile, error) {
	sizes := []int64{smallPlan / 64, smallPlan / 8, smallPlan, plan.MaxSize}
	switch {
	case res.ContentLength > plan.MaxSize:
		return planFile{tooLarge: true}, nil
	case res.ContentLength > 0:
		sizes = []int64{res.ContentLength}
	}
	var content []byte
	for _, size := range sizes {
		if size > smallPlan && !turn.try() {
			return planFile{}, errNoTurn
		}
		buffer := bytes.NewBuffer(append(make([]byte, 0, size+1+bytes.MinRead), content...))
		if _, err := buffer.ReadFrom(io.LimitReader(res.Body, size+1-int64(len(content)))); err != nil {
			return planFile{}, err
		}
		content = buffer.Bytes()
		switch length := int64(len(content)); {
		case length < res.ContentLength:
			return planFile{}, io.ErrUnexpectedEOF
		case length <= size:
			return planFile{content: content}, nil
		}
	}
	return planFile{tooLarge: true}, nil
}
