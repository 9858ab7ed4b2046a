package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/wobump/wobump/internal/rotation"
)

// UpdateSecret implements engine.LeaderStore.
func (l *Leader) UpdateSecret(ctx context.Context, id rotation.SecretID, fn func(*rotation.SecretUnit)) error {
	return l.write(ctx, func(t tx) error {
		u := &rotation.SecretUnit{ID: id}
		var versions string
		err := t.row(`SELECT versions FROM secrets WHERE secret = $1`, id).Scan(&versions)
		if errors.Is(err, sql.ErrNoRows) {
			return nil // It was pruned during the listing.
		}
		if err := errors.Join(err, decode(versions, &u.Versions), t.loadSecret(id, &u.SecretRecord)); err != nil {
			return err
		}
		loaded, err := t.load(&u.Ledger, everything.and("secret = ?", string(id)), false)
		if err != nil {
			return err
		}

		fn(u)

		if err := errors.Join(t.saveSecret(id, &u.SecretRecord), t.saveVersions(u, versions)); err != nil {
			return err
		}
		// An open rotation may have been waiting for the standing to change.
		waiting := map[string]bool{}
		for _, r := range u.Rotations {
			if r.State.Open() {
				waiting[r.Home.Key] = true
			}
		}
		if err := t.wakeWorkspaces(waiting); err != nil {
			return err
		}
		return t.save(&u.Ledger, loaded, "")
	})
}

// updateIfBound changes a secret's record alone.
func (t tx) updateIfBound(id rotation.SecretID, fn func(*rotation.SecretRecord)) error {
	bound, err := column[string](t, `SELECT id FROM bindings WHERE secret = $1 AND removed_at IS NULL LIMIT 1`, id)
	if err != nil || len(bound) == 0 {
		return err
	}
	var record rotation.SecretRecord
	if err := t.loadSecret(id, &record); err != nil {
		return err
	}
	fn(&record)
	return t.saveSecret(id, &record)
}

func (t tx) loadSecret(id rotation.SecretID, record *rotation.SecretRecord) error {
	var standing, hints string
	var nextAt sql.NullInt64
	err := t.row(`SELECT next_at, priority, standing, hints FROM secrets WHERE secret = $1`, id).Scan(&nextAt, &record.Priority, &standing, &hints)
	if err != nil {
		return err
	}
	record.NextAt = timeOf(nextAt)
	return errors.Join(decode(standing, &record.Standing), decode(hints, &record.Hints))
}

func (t tx) saveSecret(id rotation.SecretID, record *rotation.SecretRecord) error {
	standing, err := encode(record.Standing)
	if err != nil {
		return err
	}
	hints, err := encode(record.Hints)
	if err != nil {
		return err
	}
	return t.exec(`UPDATE secrets SET next_at = $2, priority = $3, standing = $4, hints = $5 WHERE secret = $1`,
		id, micros(record.NextAt), record.Priority, standing, hints)
}

func (t tx) saveVersions(u *rotation.SecretUnit, loaded string) error {
	versions, err := encode(u.Versions)
	if err != nil || versions == loaded {
		return err
	}
	return t.exec(`UPDATE secrets SET versions = $2 WHERE secret = $1`, u.ID, versions)
}
