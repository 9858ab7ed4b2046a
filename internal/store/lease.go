package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/wobump/wobump/internal/leader"
)

// The lease is changed by single statements, so that a stalled replica can hold no lock on it.

// Claim implements leader.Lease. A release that a later one's migration has ruled out cannot lead.
func (s *Store) Claim(ctx context.Context, holder string, length time.Duration) (leader.Term, error) {
	if err := s.checkSchema(ctx); err != nil {
		return leader.Term{}, err
	}
	term := leader.Term{Holder: holder}
	err := s.intake.db.QueryRowContext(ctx, `
		UPDATE lease SET holder = $1, epoch = epoch + 1, ends_at = `+s.dialect.now+` + $2
		WHERE (holder = $1 OR ends_at <= `+s.dialect.now+`) AND `+s.dialect.durably+` RETURNING epoch`,
		holder, length.Microseconds()).Scan(&term.Epoch)
	return term, notLeading(err)
}

// Renew implements leader.Lease.
func (s *Store) Renew(ctx context.Context, term leader.Term, length time.Duration) error {
	if length > 0 {
		if err := s.checkSchema(ctx); err != nil {
			return err
		}
	}
	return notLeading(s.intake.db.QueryRowContext(ctx, `
		UPDATE lease SET ends_at = `+s.dialect.now+` + $3 WHERE holder = $1 AND epoch = $2 AND `+s.dialect.durably+` RETURNING epoch`,
		term.Holder, term.Epoch, length.Microseconds()).Scan(&term.Epoch))
}

func notLeading(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return leader.ErrNotLeading
	}
	return err
}

// write fails if the term is over. Another replica may claim the lease between this check and the commit, which is safe
// because its first write waits for this one.
func (l *Leader) write(ctx context.Context, fn func(tx) error) error {
	return l.store.write(ctx, func(t tx) error {
		t.queue(func(row scanner) error {
			var leads bool
			if err := row.Scan(&leads); err != nil || leads {
				return err
			}
			return leader.ErrNotLeading
		}, `SELECT EXISTS (SELECT 1 FROM lease WHERE holder = $1 AND epoch = $2)`, l.term.Holder, l.term.Epoch)
		return fn(t)
	})
}
