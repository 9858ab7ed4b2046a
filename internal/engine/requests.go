package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
)

// ErrKeyReused means that an idempotency key came again with another request.
var ErrKeyReused = errors.New("the key was used for another request")

// Rotate opens a manual rotation of each binding that matches. A repeated key returns the same
// rotations, and says so. The error may be rotation.ErrNotFound or ErrKeyReused.
func (e *Engine) Rotate(ctx context.Context, sel Selector, key string, req rotation.Request) (_ []*rotation.Rotation, repeated bool, _ error) {
	once := Once{Actor: req.Actor, Key: key, Digest: fmt.Sprintf("%s %s %t %t", sel.Secret, sel.Workspace.Key(), req.Targeted, req.OverrideFreeze)}
	req.WholeSecret = sel.Workspace == ""
	var ledger *rotation.Ledger
	rotations, err := e.store.UpdateSelected(ctx, sel, once, func(l *rotation.Ledger) ([]*rotation.Rotation, error) {
		ledger = l
		return l.Rotate(req)
	})
	if err != nil {
		return nil, false, fmt.Errorf("opening rotations: %w", err)
	}
	// A repeated request changes nothing.
	e.committed(cmp.Or(ledger, &rotation.Ledger{}))
	return rotations, ledger == nil, nil
}

// Retry tries a rotation again. The error may be rotation.ErrNotFound or a rotation.StateError.
func (e *Engine) Retry(ctx context.Context, id string, req rotation.Request) (*rotation.Rotation, error) {
	return e.updateRotation(ctx, id, func(u *rotation.WorkspaceUnit, r *rotation.Rotation) error { return u.Retry(r, req) })
}

// Cancel stops a rotation. The error may be rotation.ErrNotFound or a rotation.StateError.
func (e *Engine) Cancel(ctx context.Context, id string, req rotation.Request) (*rotation.Rotation, error) {
	return e.updateRotation(ctx, id, func(u *rotation.WorkspaceUnit, r *rotation.Rotation) error { return u.Cancel(r, req) })
}

func (e *Engine) updateRotation(ctx context.Context, id string, fn func(*rotation.WorkspaceUnit, *rotation.Rotation) error) (*rotation.Rotation, error) {
	var changed *rotation.Rotation
	var ledger *rotation.Ledger
	err := e.store.UpdateRotation(ctx, id, func(u *rotation.WorkspaceUnit, r *rotation.Rotation) error {
		u.Limits = e.limits
		if err := fn(u, r); err != nil {
			return err
		}
		u.Settle()
		changed, ledger = r, &u.Ledger
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("changing a rotation: %w", err)
	}
	e.committed(ledger)
	return changed, nil
}

// Freeze starts a freeze. A zero until is no end. The error may be a rotation.StateError.
func (e *Engine) Freeze(ctx context.Context, workspace ref.Workspace, until time.Time, req rotation.Request) (f *rotation.Freeze, err error) {
	err = e.updateFreezes(ctx, func(l *rotation.Ledger) error {
		f, err = l.Freeze(workspace, until, req)
		return err
	})
	return f, err
}

// Unfreeze ends a freeze. The error may be rotation.ErrNotFound.
func (e *Engine) Unfreeze(ctx context.Context, id string, req rotation.Request) error {
	return e.updateFreezes(ctx, func(l *rotation.Ledger) error { return l.Unfreeze(id, req) })
}

func (e *Engine) updateFreezes(ctx context.Context, fn func(*rotation.Ledger) error) error {
	var ledger *rotation.Ledger
	if err := e.store.UpdateFreezes(ctx, func(l *rotation.Ledger) error { ledger = l; return fn(l) }); err != nil {
		return fmt.Errorf("changing the freezes: %w", err)
	}
	e.committed(ledger)
	return nil
}
