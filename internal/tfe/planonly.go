package tfe

import (
	"context"

	gotfe "github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/remote"
)

// CreatePlanOnlyRun creates a plan-only run, in which some variables have values of their own. The reply
// says whether the server took it for one.
func (c *Client) CreatePlanOnlyRun(ctx context.Context, workspaceID, message string, values []remote.RunValue) (remote.PlanOnlyRun, error) {
	options := gotfe.RunCreateOptions{
		Workspace: &gotfe.Workspace{ID: bare(workspaceID)}, Message: &message, PlanOnly: new(true),
		AutoApply: new(false), // In case the server knows no plan-only runs.
	}
	for _, v := range values {
		options.Variables = append(options.Variables, &gotfe.RunVariable{Key: v.Name, Value: v.Literal})
	}
	return call(ctx, "creating the run", func(ctx context.Context) (remote.PlanOnlyRun, error) {
		run, err := c.api.Runs.Create(ctx, options)
		switch {
		case isKind(err, remote.Refused):
			// The server's text could repeat one of the values.
			return remote.PlanOnlyRun{}, &remote.Failure{Kind: remote.Refused, Cause: "the request was rejected"}
		case err != nil:
			return remote.PlanOnlyRun{}, err
		case run.ID == "":
			return remote.PlanOnlyRun{}, &remote.Failure{Cause: "the reply contains no run"}
		}
		return remote.PlanOnlyRun{Run: remote.Run{ID: run.ID, Phase: remote.PhaseWaiting}, PlanOnly: run.PlanOnly}, nil
	})
}

// Cancel interrupts a run that is planning.
func (c *Client) Cancel(ctx context.Context, runID, comment string) error {
	return do(ctx, "canceling the run", func(ctx context.Context) error {
		return c.api.Runs.Cancel(ctx, runID, gotfe.RunCancelOptions{Comment: &comment})
	})
}
