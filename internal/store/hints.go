package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/wobump/wobump/internal/rotation"
)

// AddHints implements engine.Store.
func (s *Store) AddHints(ctx context.Context, hints []rotation.Hint) error {
	return s.hints.add(ctx, hints)
}

// commitHints leaves out those of unbound secrets.
func (s *Store) commitHints(ctx context.Context, hints []rotation.Hint) error {
	bySecret := map[rotation.SecretID][]rotation.Hint{}
	for _, h := range hints {
		bySecret[h.Secret] = append(bySecret[h.Secret], h)
	}
	return s.write(ctx, func(t tx) error {
		for id, hints := range bySecret {
			bound, err := column[string](ctx, t, `SELECT id FROM bindings WHERE secret = $1 AND removed_at IS NULL LIMIT 1`, id)
			if err == nil && len(bound) > 0 {
				err = t.insertHints(ctx, id, hints)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// insertHints keeps one row for all copies of an event, with the latest of their times.
func (t tx) insertHints(ctx context.Context, id rotation.SecretID, hints []rotation.Hint) error {
	for _, h := range hints {
		err := t.exec(ctx, `
			INSERT INTO hints (secret, version, event_time, received_at) VALUES ($1, $2, $3, $4)
			ON CONFLICT (secret, version) DO UPDATE SET
				event_time = CASE WHEN hints.event_time > $3 THEN hints.event_time ELSE $3 END, received_at = $4`,
			id, h.Version, h.EventTime.UnixMicro(), h.ReceivedAt.UnixMicro())
		if err != nil {
			return err
		}
	}
	return t.wakeSecret(ctx, id)
}

func (t tx) hints(ctx context.Context, id rotation.SecretID) (hints []rotation.Hint, err error) {
	err = t.each(ctx, func(rows *sql.Rows) error {
		var version string
		var eventTime, receivedAt int64
		err := rows.Scan(&version, &eventTime, &receivedAt)
		hints = append(hints, rotation.Hint{Secret: id, Version: version, EventTime: time.UnixMicro(eventTime), ReceivedAt: time.UnixMicro(receivedAt)})
		return err
	}, `SELECT version, event_time, received_at FROM hints WHERE secret = $1 ORDER BY version`, id)
	return hints, err
}

// deleteHints deletes the loaded hints that are not among the kept.
func (t tx) deleteHints(ctx context.Context, loaded, kept []rotation.Hint) error {
	keep := make(map[string]bool, len(kept))
	for _, h := range kept {
		keep[h.Version] = true
	}
	for _, h := range loaded {
		if keep[h.Version] {
			continue
		}
		if err := t.exec(ctx, `DELETE FROM hints WHERE secret = $1 AND version = $2`, h.Secret, h.Version); err != nil {
			return err
		}
	}
	return nil
}
