package store

import (
	"context"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/rotation"
)

// Token returns what is known of an organization's token, which may be nothing.
func (s *Store) Token(ctx context.Context, organization string) (token record.Token, err error) {
	err = s.read(ctx, func(t tx) error {
		token, err = t.token(organization)
		return err
	})
	return token, err
}

func (t tx) token(organization string) (record.Token, error) {
	stored, err := documents[record.Token](t, `SELECT doc FROM tokens WHERE organization = $1`, organization)
	if err != nil || len(stored) == 0 {
		return record.Token{}, err
	}
	return *stored[0], nil
}

// UpdateToken implements engine.LeaderStore.
func (l *Leader) UpdateToken(ctx context.Context, organization string, fn func(*rotation.Transaction, *record.Token)) error {
	return l.write(ctx, func(t tx) error {
		token, err := t.token(organization)
		if err != nil {
			return err
		}
		txn := t.begin()

		fn(txn, &token)

		doc, err := encode(token)
		if err != nil {
			return err
		}
		t.exec(`INSERT INTO tokens (organization, doc) VALUES ($1, $2) ON CONFLICT (organization) DO UPDATE SET doc = excluded.doc`, organization, doc)
		return t.save(txn, storedDocs{}, "")
	})
}
