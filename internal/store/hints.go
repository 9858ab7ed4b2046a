package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

const (
	// intakeTimeout gives up on a dead connection early enough to answer the deliveries that wait.
	intakeTimeout = 10 * time.Second
	// probeSize pads the readiness probe's empty commit to a page, so that on a full disk it fails as an event's would.
	probeSize = 4096
	// These bound one transaction of SortHints, so that other writes do not wait long for it.
	hintRowsPerQuery    = 16
	hintsPerTransaction = 16 * hintsPerCommit
)

// AddHints implements engine.Store.
func (s *Store) AddHints(ctx context.Context, hints []remote.Hint) error {
	return s.hints.add(ctx, hints)
}

// commitHints only appends, so it needs no lock.
func (s *Store) commitHints(ctx context.Context, hints []remote.Hint) error {
	doc, err := encode(hints)
	if err != nil {
		return err
	}
	if len(hints) == 0 {
		doc = fmt.Sprintf("%-*s", probeSize, "[]")
	}
	ctx, cancel := context.WithTimeout(ctx, intakeTimeout)
	defer cancel()
	return s.intake.transact(ctx, txOptions{}, func(t tx) error {
		t.exec(`INSERT INTO hints (id, doc) VALUES ($1, $2)`, newID(), doc)
		return nil
	})
}

// SortHints implements engine.LeaderStore.
func (l *Leader) SortHints(ctx context.Context, take func(*record.Secret, []remote.Hint, time.Time)) (sorted int, more bool, err error) {
	err = l.write(ctx, func(t tx) error {
		bySecret := map[ref.Secret][]remote.Hint{}
		for more = true; more && sorted < hintsPerTransaction; {
			commits, err := documents[[]remote.Hint](t, `DELETE FROM hints WHERE id IN (SELECT id FROM hints ORDER BY id LIMIT $1) RETURNING doc`, hintRowsPerQuery)
			if err != nil {
				return err
			}
			for _, hints := range commits {
				for _, h := range *hints {
					bySecret[h.Secret] = append(bySecret[h.Secret], h)
				}
				sorted += len(*hints)
			}
			more = len(commits) == hintRowsPerQuery
		}
		records := t.queueSecrets(isBound, slices.Collect(maps.Keys(bySecret))...)
		if err := t.flush(); err != nil {
			return err
		}
		for id, secret := range records {
			take(secret, bySecret[id], t.now)
		}
		return t.saveSecrets(records)
	})
	return sorted, more, err
}
