package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
)

// Configure sets what the files say. A leader stores that now, and any other replica when it comes to
// lead. adoptBefore is an earlier moment of adoption, or zero; it holds until it has been stored.
func (e *Engine) Configure(ctx context.Context, c rotation.Configuration, adoptBefore time.Time) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.configuration = c
	if !adoptBefore.IsZero() {
		e.adoption = &rotation.Adoption{Before: adoptBefore, StartedAt: time.Now(), FromFiles: map[string]bool{}}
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
	var ledger *rotation.Ledger
	err := t.store.UpdateAll(ctx, func(l *rotation.Ledger) {
		ledger = l
		l.Configure(t.configuration)
		if t.adoption != nil {
			l.Adopt(*t.adoption)
		}
	})
	if err != nil {
		return fmt.Errorf("storing the bindings: %w", err)
	}
	t.adoption = nil
	t.committed(ledger)
	return nil
}

// RefuseConfig notes in the audit trail that a reload was refused, and why.
func (e *Engine) RefuseConfig(ctx context.Context, faults string) error {
	var ledger *rotation.Ledger
	if err := e.store.Record(ctx, func(l *rotation.Ledger) { l.RefuseConfig(faults); ledger = l }); err != nil {
		return fmt.Errorf("recording the refusal: %w", err)
	}
	e.committed(ledger)
	return nil
}

// Bind adds a binding from the API. The error may be a rotation.StateError.
func (e *Engine) Bind(ctx context.Context, s binding.Settings, actor string) (*rotation.View, error) {
	return e.updateBinding(ctx, s, func(l *rotation.Ledger) error { return l.Bind(s, actor) })
}

// Rebind replaces a binding's settings. The error may be rotation.ErrNotFound or a rotation.StateError.
func (e *Engine) Rebind(ctx context.Context, s binding.Settings, actor string) (*rotation.View, error) {
	return e.updateBinding(ctx, s, func(l *rotation.Ledger) error { return l.Rebind(s, actor) })
}

// Unbind removes a binding. The error may be rotation.ErrNotFound or a rotation.StateError.
func (e *Engine) Unbind(ctx context.Context, s binding.Settings, actor string) error {
	_, err := e.updateBindings(ctx, s.Secret, func(l *rotation.Ledger) error { return l.Unbind(s.BindingID(), actor) })
	return err
}

func (e *Engine) updateBinding(ctx context.Context, s binding.Settings, fn func(*rotation.Ledger) error) (*rotation.View, error) {
	l, err := e.updateBindings(ctx, s.Secret, fn)
	if err != nil {
		return nil, err
	}
	return l.View(l.Bindings[s.BindingID()], e.limits.SweepInterval), nil
}

func (e *Engine) updateBindings(ctx context.Context, secret ref.Secret, fn func(*rotation.Ledger) error) (*rotation.Ledger, error) {
	var ledger *rotation.Ledger
	if err := e.store.UpdateBindings(ctx, secret, func(l *rotation.Ledger) error { ledger = l; return fn(l) }); err != nil {
		return nil, fmt.Errorf("changing the bindings of %s: %w", secret, err)
	}
	e.committed(ledger)
	return ledger, nil
}
