package engine

import (
	"context"
	"fmt"
	"time"
)

// CredentialsChanged has whatever has failed so far tried again at once, since a new credential may mend it.
func (e *Engine) CredentialsChanged(ctx context.Context) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.credentialsSince.Store(new(time.Now()))
	if e.term == nil {
		return nil
	}
	if err := e.term.store.WakeTroubled(ctx); err != nil {
		return fmt.Errorf("scheduling another try of failed calls: %w", err)
	}
	e.term.LookForWork()
	for _, o := range e.term.inOrganizations {
		o.tokenDue.send()
		o.sweepDue.send()
	}
	return nil
}

// credentialsChangedAfter reports whether a call that began at a time may have been made with a credential that has been replaced.
func (e *Engine) credentialsChangedAfter(began time.Time) bool {
	return e.credentialsSince.Load().After(began)
}
