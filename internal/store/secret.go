package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
)

// UpdateSecret implements engine.LeaderStore.
func (l *Leader) UpdateSecret(ctx context.Context, id ref.Secret, fn func(*rotation.SecretUnit)) error {
	return l.write(ctx, func(t tx) error {
		u := &rotation.SecretUnit{ID: id}
		var versions string
		err := t.row(`SELECT versions FROM secrets WHERE secret = $1`, id).Scan(&versions)
		if errors.Is(err, sql.ErrNoRows) {
			return nil // It was pruned during the listing.
		}
		if err != nil {
			return err
		}
		records, err := t.loadSecrets("TRUE", id)
		if err := errors.Join(err, decode(versions, &u.Versions)); err != nil {
			return err
		}
		u.SecretRecord = *records[id]
		loaded, err := t.load(&u.Ledger, everything.and("secret = ?", string(id)), false)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(u.Rotations, func(r *rotation.Rotation) bool { return r.Override != rotation.Override{} }) {
			if u.Freezes, err = t.freezes(); err != nil {
				return err
			}
		}

		fn(u)

		records[id] = &u.SecretRecord
		if err := errors.Join(t.saveSecrets(records), t.saveVersions(u, versions)); err != nil {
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

// isBound is a condition on a row of secrets.
const isBound = `EXISTS (SELECT 1 FROM bindings WHERE bindings.secret = secrets.secret AND removed_at IS NULL)`

// loadSecrets returns the records of those secrets that meet a condition.
func (t tx) loadSecrets(condition string, ids ...rotation.SecretID) (map[ref.Secret]*rotation.SecretRecord, error) {
	records := map[ref.Secret]*rotation.SecretRecord{}
	scan := func(rows *sql.Rows) error {
		var id ref.Secret
		var record rotation.SecretRecord
		var standing, hints string
		var nextAt sql.NullInt64
		if err := rows.Scan(&id, &nextAt, &record.Priority, &standing, &hints); err != nil {
			return err
		}
		record.NextAt, records[id] = timeOf(nextAt), &record
		return errors.Join(decode(standing, &record.Standing), decode(hints, &record.Hints))
	}
	return records, t.inBatches(`SELECT secret, next_at, priority, standing, hints FROM secrets WHERE secret IN (%s) AND `+condition, keyRows(ids),
		func(query string, args ...any) error { return t.each(scan, query, args...) })
}

func (t tx) saveSecrets(records map[ref.Secret]*rotation.SecretRecord) error {
	var rows [][]any
	for id, record := range records {
		standing, err := encode(record.Standing)
		if err != nil {
			return err
		}
		hints, err := encode(record.Hints)
		if err != nil {
			return err
		}
		var soundAt int64
		if record.Standing.Fault == nil {
			soundAt = micros(record.Standing.ListedAt).Int64
		}
		rows = append(rows, []any{id, id.Vault(), micros(record.NextAt), record.Priority, soundAt, standing, hints})
	}
	return t.execAll(`
		INSERT INTO secrets (secret, vault, next_at, priority, sound_at, standing, hints) VALUES %s
		ON CONFLICT (secret) DO UPDATE SET next_at = excluded.next_at, priority = excluded.priority,
			sound_at = excluded.sound_at, standing = excluded.standing, hints = excluded.hints`, rows)
}

func (t tx) saveVersions(u *rotation.SecretUnit, loaded string) error {
	versions, err := encode(u.Versions)
	if err != nil || versions == loaded {
		return err
	}
	return t.exec(`UPDATE secrets SET versions = $2 WHERE secret = $1`, u.ID, versions)
}
