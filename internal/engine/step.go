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
	// rows hold the workspace as last committed. They must not be changed except through commit.
	rows *record.WorkspaceRows
}

// decide commits the decisions that need no outside call.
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
		return nil //nolint:nilerr // The term has ended, which must not be stored as a failure of HCP Terraform.
	case failed:
		step.log.Warn("a call to HCP Terraform failed", append(workspaceFields(step.rows.Resolved()), zap.Error(failure))...)
		return step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.StepFailed(due, failure) })
	case err == nil && agenda.Failing(step.rows, due):
		return step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.StepRecovered(due) })
	}
	return err
}

// commit loads the workspace afresh before changing it, because a request may have changed it since the last commit.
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

// splitRefusal separates a permanent failure, which the rules decide on, from any other error, which ends the step.
func splitRefusal(err error) (*remote.Failure, error) {
	if f, ok := errors.AsType[*remote.Failure](err); ok && !f.Temporary() {
		return f, nil
	}
	return nil, err
}

// unlessConflict ignores a failed action on a run whose state has changed, because the next poll reads the new state.
func unlessConflict(err error) error {
	if f, ok := errors.AsType[*remote.Failure](err); ok && f.Kind == remote.Conflict {
		return nil
	}
	return err
}
