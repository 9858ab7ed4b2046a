package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/rotation"
)

// Due implements engine.Store.
func (s *Store) Due(ctx context.Context, now time.Time, limit, maxRuns int) (due engine.Due, err error) {
	err = s.read(ctx, func(t tx) error {
		at := now.UnixMicro()
		if due.Secrets, err = column[rotation.SecretID](ctx, t, `SELECT secret FROM secrets WHERE next_at <= $1 ORDER BY next_at LIMIT $2`, at, limit); err != nil {
			return err
		}
		var taken int
		var next sql.NullInt64
		err = t.QueryRowContext(ctx, `
			SELECT (SELECT COUNT(*) FROM workspaces WHERE slot = 'taken'), MIN(next_at) FROM (
				SELECT MIN(next_at) AS next_at FROM secrets WHERE next_at > $1
				UNION ALL SELECT MIN(next_at) FROM workspaces WHERE next_at > $1) AS later`, at).Scan(&taken, &next)
		if err != nil {
			return err
		}
		if next.Valid {
			due.Next = time.UnixMicro(next.Int64)
		}
		admitted, err := column[string](ctx, t, `SELECT workspace_key FROM workspaces WHERE slot = 'wanted' ORDER BY slot_since, workspace_key LIMIT $1`,
			min(limit, max(0, maxRuns-taken)))
		if err != nil {
			return err
		}
		timed, err := column[string](ctx, t, `SELECT workspace_key FROM workspaces WHERE next_at <= $1 ORDER BY next_at LIMIT $2`, at, limit)
		due.Workspaces = slices.Concat(admitted, timed)
		return err
	})
	return due, err
}

// WakeAll implements engine.Store.
func (s *Store) WakeAll(ctx context.Context) error {
	return s.write(ctx, func(t tx) error {
		if err := t.exec(ctx, `UPDATE secrets SET next_at = $1 WHERE next_at > $1`, t.now.UnixMicro()); err != nil {
			return err
		}
		return t.exec(ctx, `UPDATE workspaces SET next_at = $1 WHERE next_at > $1`, t.now.UnixMicro())
	})
}

// wakeSecret also creates the row of a secret that is newly bound.
func (t tx) wakeSecret(ctx context.Context, id rotation.SecretID) error {
	return t.exec(ctx, `
		INSERT INTO secrets (secret, next_at) VALUES ($1, $2)
		ON CONFLICT (secret) DO UPDATE SET next_at = $2 WHERE secrets.next_at IS NULL OR secrets.next_at > $2`,
		id, t.now.UnixMicro())
}

// wakeWorkspaces also creates the rows of those that are new.
func (t tx) wakeWorkspaces(ctx context.Context, keys []string) error {
	for _, key := range keys {
		err := t.exec(ctx, `
			INSERT INTO workspaces (workspace_key, next_at) VALUES ($1, $2)
			ON CONFLICT (workspace_key) DO UPDATE SET next_at = $2 WHERE workspaces.next_at IS NULL OR workspaces.next_at > $2`,
			key, t.now.UnixMicro())
		if err != nil {
			return err
		}
	}
	return nil
}
