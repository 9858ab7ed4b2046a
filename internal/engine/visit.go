package engine

import (
	"context"
	"errors"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// A visit is one step on one workspace.
type visit struct {
	*Term
	key string
	// unit is the workspace as last committed. It is only read: changes go through commit.
	unit *rotation.WorkspaceUnit
}

// settle takes the decisions that are due, and calls nothing.
func (v *visit) settle(ctx context.Context) error {
	return v.commit(ctx, func(*rotation.WorkspaceUnit) {})
}

// step makes the calls that are due. A failure outside is stored with its backoff; only one of the
// store is returned.
func (v *visit) step(ctx context.Context) error {
	if err := v.settle(ctx); err != nil {
		return err
	}
	var err error
	step := v.unit.Next()
	switch step {
	case rotation.Rest:
		return nil
	case rotation.Look:
		err = v.look(ctx)
	case rotation.Find:
		err = v.find(ctx)
	case rotation.Poll:
		err = v.poll(ctx)
	}
	failure, failed := errors.AsType[*remote.Failure](err)
	switch {
	case ctx.Err() != nil:
		return nil //nolint:nilerr // Our own stop is no fault of HCP Terraform's.
	case failed:
		v.log.Warn("a call to HCP Terraform failed", append(workspaceFields(v.unit.Home()), zap.Error(failure))...)
		return v.commit(ctx, func(u *rotation.WorkspaceUnit) { u.StepFailed(step, failure) })
	case err == nil && v.unit.Troubled(step):
		return v.commit(ctx, func(u *rotation.WorkspaceUnit) { u.StepRecovered(step) })
	}
	return err
}

// commit changes the workspace as it is stored now.
func (v *visit) commit(ctx context.Context, change func(*rotation.WorkspaceUnit)) error {
	var unit *rotation.WorkspaceUnit
	err := v.store.UpdateWorkspace(ctx, v.key, func(u *rotation.WorkspaceUnit) {
		u.Limits = v.limits
		change(u)
		u.Settle()
		unit = u
	})
	if err != nil {
		return err
	}
	v.unit = unit
	v.committed(&unit.Ledger)
	return nil
}

// definite sorts an error: a failure that trying again will not mend, or else one to pass on.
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
