package engine

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/rotation"
)

// listSecret is the one step of a secret. It serves all of its hints, and is its sweep.
func (e *Engine) listSecret(ctx context.Context, id rotation.SecretID) error {
	began := time.Now()
	versions, err := e.vault.Versions(ctx, id)
	if ctx.Err() != nil {
		return nil //nolint:nilerr // Our own stop is no fault of the vault's.
	}
	failure, failed := errors.AsType[*rotation.Failure](err)
	if failed {
		e.log.Warn("listing versions failed", zap.String("secret", string(id)), zap.Error(failure))
	} else if err != nil {
		return err
	}
	var audit []rotation.Entry
	err = e.store.UpdateSecret(ctx, id, func(u *rotation.SecretUnit) {
		if failed {
			u.ListingFailed(failure, began, e.limits)
		} else {
			u.Notice(versions, began, e.limits)
		}
		audit = u.Audit
	})
	if err == nil {
		e.committed(audit)
	}
	return err
}
