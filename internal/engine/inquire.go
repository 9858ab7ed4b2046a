package engine

import (
	"context"

	"github.com/wobump/wobump/internal/evidence"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// inquire reads the workspace's past runs, for the bindings that have a question about them.
func (step *workspaceStep) inquire(ctx context.Context) error {
	calls := remote.WithLowPriority(ctx)
	variables, err := step.terraform.Variables(calls, step.key)
	if err != nil {
		return err
	}
	inquiry := evidence.Ask(step.rows, variables)
	runs, cut, err := step.listRuns(calls, inquiry.Reaches)
	if err != nil {
		return err
	}
	attributes := inquiry.Attributes()
	for _, listed := range inquiry.Listed(runs, cut) {
		if !inquiry.Wants(listed) {
			continue
		}
		// The run is read again, because a list leaves out the counts that its plan is checked against.
		run, err := step.terraform.Run(calls, listed.ID)
		if err != nil {
			return err
		}
		// Any error in reading it means only that the plan is unreadable.
		var p *plan.Plan
		if err := step.terraform.Plan(calls, run, func(source plan.Source) { p, _ = plan.Read(source, attributes) }); err != nil {
			return err
		}
		inquiry.Take(run, p)
	}
	return step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Inquired(inquiry) })
}
