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
		u := &rotation.SecretUnit{Tx: t.begin(), ID: id}
		var versions string
		t.queue(into(&versions), `SELECT versions FROM secrets WHERE secret = $1`, id)
		records := t.queueSecrets("TRUE", id)
		loaded, err := t.load(u.Tx, ofBindings, everything.and("secret = ?", string(id)))
		if err != nil || records[id] == nil {
			return err // The secret may have been pruned during the listing.
		}
		u.Secret = *records[id]
		if err := decode(versions, &u.Versions); err != nil {
			return err
		}
		if u.NeedsFreezes() {
			t.queueFreezes(&u.Tx.Freezes)
			if err := t.flush(); err != nil {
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

// queueSecrets returns a map that the next flush fills.
func (t tx) queueSecrets(condition string, ids ...ref.Secret) map[ref.Secret]*record.Secret {
	records := map[ref.Secret]*record.Secret{}
	scan := func(row scanner) error {
		var id ref.Secret
		var secret record.Secret
		var status, hints string
		var nextAt sql.NullInt64
		if err := row.Scan(&id, &nextAt, &secret.Priority, &status, &hints); err != nil {
			return err
		}
		secret.NextAt, records[id] = timeOf(nextAt), &secret
		return errors.Join(decode(status, &secret.Status), decode(hints, &secret.Hints))
	}
	t.queueAll(scan, `SELECT secret, next_at, priority, standing, hints FROM secrets WHERE secret IN (%s) AND `+condition, keyRows(ids))
	return records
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
	t.execAll(`
		INSERT INTO secrets (secret, vault, next_at, priority, sound_at, standing, hints) VALUES %s
		ON CONFLICT (secret) DO UPDATE SET next_at = excluded.next_at, priority = excluded.priority,
			sound_at = excluded.sound_at, standing = excluded.standing, hints = excluded.hints`, rows)
	return nil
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
	t.exec(`UPDATE secrets SET versions = $2 WHERE secret = $1`, u.ID, versions)
	return nil
}
