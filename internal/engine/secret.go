package engine

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// listSecret is a secret's only kind of step, because one listing serves both its hints and its sweep.
func (t *Term) listSecret(ctx context.Context, id ref.Secret) error {
	began := time.Now()
	versions, err := t.vault.Versions(ctx, id)
	if ctx.Err() != nil {
		return nil //nolint:nilerr // The term has ended, which must not be stored as a failure of the vault.
	}
	failure, failed := errors.AsType[*remote.Failure](err)
	if failed && t.credentialsChangedAfter(began) {
		return nil // The secret is still due, so it is listed with the new credential.
	}
	if failed {
		t.log.Warn("listing versions failed", zap.String("secret", string(id)), zap.Error(failure))
	} else if err != nil {
		return err
	}
	var committed *rotation.Transaction
	err = t.store.UpdateSecret(ctx, id, func(u *rotation.SecretUnit) {
		if failed {
			u.ListingFailed(failure, began, t.limits)
		} else {
			u.Listed(versions, began, t.limits)
		}
		t.announce(u.Tx)
		committed = u.Tx
	})
	if err == nil {
		t.committed(committed)
	}
	return err
}
