package engine

import (
	"context"
	"errors"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/agenda"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// A workspaceStep is one step on one workspace: a series of calls, each followed by a commit.
type workspaceStep struct {
	*Term
	key string
	// rows are the workspace as last committed. They are only read: changes go through commit.
	rows *record.WorkspaceRows
}

// decide takes the decisions that are due, and calls nothing.
func (step *workspaceStep) decide(ctx context.Context) error {
	return step.commit(ctx, func(*rotation.WorkspaceUnit) {})
}

// run makes the calls that are due. A failed call is stored with its backoff, so only the store's own
// errors are returned.
func (step *workspaceStep) run(ctx context.Context) error {
	if err := step.decide(ctx); err != nil {
		return err
	}
	var err error
	due := agenda.Now(step.rows)
	switch due {
	case agenda.Rest:
		return nil
	case agenda.Look:
		err = step.look(ctx)
	case agenda.Find:
		err = step.find(ctx)
	case agenda.Poll:
		err = step.poll(ctx)
	}
	failure, failed := errors.AsType[*remote.Failure](err)
	switch {
	case ctx.Err() != nil:
		return nil //nolint:nilerr // Our own stop is no fault of HCP Terraform's.
	case failed:
		step.log.Warn("a call to HCP Terraform failed", append(workspaceFields(step.rows.Resolved()), zap.Error(failure))...)
		return step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.StepFailed(due, failure) })
	case err == nil && agenda.Failing(step.rows, due):
		return step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.StepRecovered(due) })
	}
	return err
}

// commit changes the workspace as it is stored now.
func (step *workspaceStep) commit(ctx context.Context, change func(*rotation.WorkspaceUnit)) error {
	var unit *rotation.WorkspaceUnit
	err := step.store.UpdateWorkspace(ctx, step.key, func(u *rotation.WorkspaceUnit) {
		u.Limits = step.limits
		change(u)
		step.settle(u)
		unit = u
	})
	if err != nil {
		return err
	}
	step.rows = &unit.WorkspaceRows
	step.committed(unit.Tx)
	return nil
}

// definite splits an error in two. A refusal that trying again will not mend is an answer for the rules
// to decide on. Any other error ends the step.
func definite(err error) (*remote.Failure, error) {
	if f, ok := errors.AsType[*remote.Failure](err); ok && !f.Temporary() {
		return f, nil
	}
	return nil, err
}

// unlessConflict drops the failure of an action on a run that has moved on. The next read shows where to.
func unlessConflict(err error) error {
	if f, ok := errors.AsType[*remote.Failure](err); ok && f.Kind == remote.Conflict {
		return nil
	}
	return err
}
