package engine

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/rotation"
)

// RotateBehind opens a manual rotation of each of some bindings that is behind with no rotation. A repeated key
// returns the same rotations, and says so. The error may be ErrKeyReused.
func (e *Engine) RotateBehind(ctx context.Context, ids []string, key string, req manual.Request) (_ []*record.Rotation, repeated bool, _ error) {
	request := Idempotency{Actor: req.Actor, Key: key, Digest: fmt.Sprintf("behind %x %t", sha256.Sum256(fmt.Appendf(nil, "%q", ids)), req.Targeted)}
	var committed *rotation.Transaction
	rotations, err := e.store.UpdateSelected(ctx, Selector{}, request, func(tx *rotation.Transaction) ([]*record.Rotation, error) {
		committed = tx
		defer e.announce(tx)
		return tx.RotateBehind(ids, req), nil
	})
	if err != nil {
		return nil, false, fmt.Errorf("opening rotations: %w", err)
	}
	e.committed(committed)
	return rotations, committed == nil, nil
}
