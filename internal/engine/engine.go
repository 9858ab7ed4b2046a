package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/rotation"
)

// ErrKeyReused means that an idempotency key came again with another request.
var ErrKeyReused = errors.New("the key was used for another request")

// An Engine rotates secrets. Its methods take requests and may be called at any time; the work
// is done by [Engine.Run].
type Engine struct {
	store     Store
	vault     Vault
	terraform Terraform
	limits    rotation.Limits
	log       *zap.Logger
	wake      chan struct{}
}

// New returns an engine that has not started.
func New(store Store, vault Vault, terraform Terraform, limits rotation.Limits, log *zap.Logger) *Engine {
	return &Engine{store: store, vault: vault, terraform: terraform, limits: limits, log: log, wake: make(chan struct{}, 1)}
}

// Hint stores the hints of one delivery, and returns once they are on disk.
func (e *Engine) Hint(ctx context.Context, hints []rotation.Hint) error {
	now := time.Now()
	for i := range hints {
		hints[i].ReceivedAt = now
	}
	if err := e.store.AddHints(ctx, hints); err != nil {
		return fmt.Errorf("storing events: %w", err)
	}
	e.nudge()
	return nil
}

// Configure stores the configured bindings. adoptBefore is an earlier moment of adoption, or zero.
func (e *Engine) Configure(ctx context.Context, bindings []rotation.Settings, adoptBefore time.Time) error {
	return e.updateAll(ctx, func(l *rotation.Ledger) { l.Configure(bindings, adoptBefore) })
}

// RefuseConfig notes in the audit trail that a reload was refused, and why.
func (e *Engine) RefuseConfig(ctx context.Context, faults string) error {
	return e.updateAll(ctx, func(l *rotation.Ledger) { l.RefuseConfig(faults) })
}

func (e *Engine) updateAll(ctx context.Context, fn func(*rotation.Ledger)) error {
	var audit []rotation.Entry
	if err := e.store.UpdateAll(ctx, func(l *rotation.Ledger) { fn(l); audit = l.Audit }); err != nil {
		return fmt.Errorf("storing the bindings: %w", err)
	}
	e.committed(audit)
	return nil
}

// Rotate opens a manual rotation of each binding that matches. A repeated key returns the same
// rotations. The error may be rotation.ErrNotFound or ErrKeyReused.
func (e *Engine) Rotate(ctx context.Context, sel Selector, key string, req rotation.Request) ([]*rotation.Rotation, error) {
	once := Once{Actor: req.Actor, Key: key, Digest: fmt.Sprintf("%s %s %t", sel.Secret, sel.Workspace.Key(), req.Targeted)}
	var audit []rotation.Entry
	rotations, err := e.store.UpdateSelected(ctx, sel, once, func(l *rotation.Ledger) ([]*rotation.Rotation, error) {
		rotations, err := l.Rotate(req)
		audit = l.Audit
		return rotations, err
	})
	if err != nil {
		return nil, fmt.Errorf("opening rotations: %w", err)
	}
	e.committed(audit)
	return rotations, nil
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
	var audit []rotation.Entry
	err := e.store.UpdateRotation(ctx, id, func(u *rotation.WorkspaceUnit, r *rotation.Rotation) error {
		u.Limits = e.limits
		if err := fn(u, r); err != nil {
			return err
		}
		u.Settle()
		changed, audit = r, u.Audit
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("changing a rotation: %w", err)
	}
	e.committed(audit)
	return changed, nil
}

// committed logs a transaction's audit entries, and has the loop look for what it made due.
func (e *Engine) committed(audit []rotation.Entry) {
	for _, entry := range audit {
		e.logEntry(entry)
	}
	e.nudge()
}

func (e *Engine) nudge() {
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

func (e *Engine) logEntry(entry rotation.Entry) {
	level := zap.InfoLevel
	if entry.State == rotation.Blocked || entry.State == rotation.Held || entry.State == rotation.Failed || entry.Action.IsFault() {
		level = zap.WarnLevel
	}
	var fields []zap.Field
	for _, f := range [][2]string{
		{"rotation_id", entry.RotationID},
		{"binding_id", entry.BindingID},
		{"secret", string(entry.Secret)},
		{"workspace", string(entry.Workspace)},
		{"state", string(entry.State)},
		{"reason", string(entry.Reason)},
		{"run_id", entry.RunID},
		{"actor", entry.Actor},
		{"detail", entry.Message},
	} {
		if f[1] != "" {
			fields = append(fields, zap.String(f[0], f[1]))
		}
	}
	e.log.Log(level, string(entry.Action), fields...)
}
