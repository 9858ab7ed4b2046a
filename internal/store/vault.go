package store

import (
	"context"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
)

// SettledSecrets implements engine.LeaderStore.
func (l *Leader) SettledSecrets(ctx context.Context) (map[ref.Secret]record.Settled, error) {
	settled := map[ref.Secret]record.Settled{}
	scan := func(row scanner) error {
		var id ref.Secret
		var doc string
		var status record.SecretStatus
		if err := row.Scan(&id, &doc); err != nil {
			return err
		}
		err := decode(doc, &status)
		if status.Settled.Versions > 0 {
			settled[id] = status.Settled
		}
		return err
	}
	return settled, l.store.read(ctx, func(t tx) error {
		return t.each(scan, `SELECT secret, standing FROM secrets WHERE sound_at > 0 AND next_at IS NOT NULL`)
	})
}

// UpdateVault implements engine.LeaderStore.
func (l *Leader) UpdateVault(ctx context.Context, ids []ref.Secret, fn func(*rotation.VaultUnit)) error {
	matches := make([]filter, len(ids))
	for i, id := range ids {
		matches[i] = everything.and("secret = ?", string(id))
	}
	return l.write(ctx, func(t tx) error {
		u := &rotation.VaultUnit{Tx: t.begin(), Secrets: t.queueSecrets("TRUE", ids...)}
		loaded, err := t.load(u.Tx, ofBindings, matches...)
		if err != nil {
			return err
		}
		fn(u)
		if err := t.saveSecrets(u.Secrets); err != nil {
			return err
		}
		return t.save(u.Tx, loaded, "")
	})
}
