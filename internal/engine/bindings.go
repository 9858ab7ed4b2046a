package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/declare"
	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
	"github.com/wobump/wobump/internal/status"
)

// Configure sets the bindings and defaults from the files. The leader stores them at once, and any other replica when it
// becomes the leader. adoptBefore is the time of --adopt-before, or zero.
func (e *Engine) Configure(ctx context.Context, c binding.Configuration, adoptBefore time.Time) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.configuration = c
	if !adoptBefore.IsZero() {
		e.adoption = &declare.Adoption{Before: adoptBefore, StartedAt: time.Now(), FromFiles: map[string]bool{}}
		for _, b := range c.Bindings {
			e.adoption.FromFiles[b.BindingID()] = true
		}
	}
	if e.term == nil {
		return nil
	}
	return e.term.storeBindings(ctx)
}

// storeBindings needs mu to be held.
func (t *Term) storeBindings(ctx context.Context) error {
	_, err := t.transact(ctx, t.store.UpdateAll, func(tx *rotation.Transaction) error {
		declare.Files(tx, t.configuration)
		if t.adoption != nil {
			declare.Adopt(tx, *t.adoption)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("storing the bindings: %w", err)
	}
	t.adoption = nil
	return nil
}

// RefuseConfig notes in the audit trail that a reload was refused, and why.
func (e *Engine) RefuseConfig(ctx context.Context, faults string) error {
	_, err := e.transact(ctx, e.store.Record, func(tx *rotation.Transaction) error {
		tx.Record(record.Entry{Actor: ref.ActorConfig, Action: record.ConfigRefused, Message: "wobump refused the new configuration, and keeps the last good bindings and tokens. Fix these faults: " + faults})
		return nil
	})
	if err != nil {
		return fmt.Errorf("recording the refusal: %w", err)
	}
	return nil
}

// Bind adds a binding from the API. The error may be a record.ScopeError or a record.StateError.
func (e *Engine) Bind(ctx context.Context, s binding.Settings, req manual.Request) (*status.View, error) {
	return e.editBinding(ctx, s, req, declare.Bind)
}

// Rebind replaces a binding's settings. The error may be record.ErrNotFound, a record.ScopeError or a record.StateError.
func (e *Engine) Rebind(ctx context.Context, s binding.Settings, req manual.Request) (*status.View, error) {
	return e.editBinding(ctx, s, req, declare.Rebind)
}

// Unbind removes a binding. The error may be record.ErrNotFound, a record.ScopeError or a record.StateError.
func (e *Engine) Unbind(ctx context.Context, s binding.Settings, req manual.Request) error {
	_, err := e.editBinding(ctx, s, req, declare.Unbind)
	return err
}

func (e *Engine) editBinding(ctx context.Context, s binding.Settings, req manual.Request, edit func(*rotation.Transaction, binding.Settings, string) error) (*status.View, error) {
	update := func(ctx context.Context, change Change) error { return e.store.UpdateBindings(ctx, s.Secret, change) }
	tx, err := e.transact(ctx, update, func(tx *rotation.Transaction) error {
		if err := manual.MayBind(&tx.Rows, s, req); err != nil {
			return err
		}
		return edit(tx, s, req.Actor)
	})
	if err != nil {
		return nil, fmt.Errorf("changing the bindings of %s: %w", s.Secret, err)
	}
	return status.ViewOf(&tx.Rows, tx.Bindings[s.BindingID()], e.limits.SweepInterval), nil
}
