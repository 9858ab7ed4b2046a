package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/wobump/wobump/internal/record"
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
			return nil // The secret was pruned during the listing.
		}
		if err != nil {
			return err
		}
		records, err := t.loadSecrets("TRUE", id)
		if err := errors.Join(err, decode(versions, &u.Versions)); err != nil {
			return err
		}
		u.Secret = *records[id]
		var loaded storedDocs
		if u.Tx, loaded, err = t.load(everything.and("secret = ?", string(id)), ofBindings); err != nil {
			return err
		}
		if u.NeedsFreezes() {
			if u.Tx.Freezes, err = t.freezes(); err != nil {
				return err
			}
		}

		fn(u)

		records[id] = &u.Secret
		if err := errors.Join(t.saveSecrets(records), t.saveVersions(u, versions)); err != nil {
			return err
		}
		return t.save(u.Tx, loaded, "")
	})
}

const isBound = `EXISTS (SELECT 1 FROM bindings WHERE bindings.secret = secrets.secret AND removed_at IS NULL)`

func (t tx) loadSecrets(condition string, ids ...ref.Secret) (map[ref.Secret]*record.Secret, error) {
	records := map[ref.Secret]*record.Secret{}
	scan := func(rows *sql.Rows) error {
		var id ref.Secret
		var secret record.Secret
		var status, hints string
		var nextAt sql.NullInt64
		if err := rows.Scan(&id, &nextAt, &secret.Priority, &status, &hints); err != nil {
			return err
		}
		secret.NextAt, records[id] = timeOf(nextAt), &secret
		return errors.Join(decode(status, &secret.Status), decode(hints, &secret.Hints))
	}
	return records, t.inBatches(`SELECT secret, next_at, priority, standing, hints FROM secrets WHERE secret IN (%s) AND `+condition, keyRows(ids),
		func(query string, args ...any) error { return t.each(scan, query, args...) })
}

func (t tx) saveSecrets(records map[ref.Secret]*record.Secret) error {
	var rows [][]any
	for id, secret := range records {
		status, err := encode(secret.Status)
		if err != nil {
			return err
		}
		hints, err := encode(secret.Hints)
		if err != nil {
			return err
		}
		rows = append(rows, []any{id, id.Vault(), micros(secret.NextAt), secret.Priority, soundAt(secret.Status), status, hints})
	}
	return t.execAll(`
		INSERT INTO secrets (secret, vault, next_at, priority, sound_at, standing, hints) VALUES %s
		ON CONFLICT (secret) DO UPDATE SET next_at = excluded.next_at, priority = excluded.priority,
			sound_at = excluded.sound_at, standing = excluded.standing, hints = excluded.hints`, rows)
}

// soundAt is the time of a secret's last listing, or 0 if anything is amiss with it or an event waits.
func soundAt(s record.SecretStatus) int64 {
	if s.Fault != nil || s.Outage != nil || !s.UnansweredSince.IsZero() {
		return 0
	}
	return micros(s.ListedAt).Int64
}

func (t tx) saveVersions(u *rotation.SecretUnit, loaded string) error {
	versions, err := encode(u.Versions)
	if err != nil || versions == loaded {
		return err
	}
	return t.exec(`UPDATE secrets SET versions = $2 WHERE secret = $1`, u.ID, versions)
}
