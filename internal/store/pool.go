package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"
)

// A pool is a set of connections. It runs a limited number of transactions at a time, in the order of their arrival.
type pool struct {
	db        *sql.DB
	dialect   *dialect
	semaphore semaphore
	begin     beginner
}

// A beginner begins a transaction, which lasts no longer than the context.
type beginner func(ctx context.Context, readOnly bool) (session, error)

// A session is a transaction on one connection.
type session interface {
	run(statements []statement) error
	// commit runs the last statements and commits. It may call sent before it returns, once another transaction can begin.
	commit(last []statement, sent func()) error
	// close rolls back what is not committed, and gives the connection back.
	close()
}

// A semaphore admits its callers in the order in which they asked.
type semaphore chan struct{}

func (s semaphore) acquire(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("waiting for the database: %w", ctx.Err())
	}
}

func (s semaphore) release() { <-s }

func (s *Store) newPool(db *sql.DB, size int) *pool {
	// There is one spare connection, for what runs outside the transactions: preparing a statement, changing the lease, and
	// ending a stalled replica's session.
	db.SetMaxOpenConns(size + 1)
	db.SetMaxIdleConns(size + 1)
	s.closers = append(s.closers, db)
	return &pool{db: db, dialect: s.dialect, semaphore: make(semaphore, size), begin: s.dialect.sessions(db)}
}

// txOptions describe a transaction. The zero value is a write that takes no lock.
type txOptions struct {
	readOnly bool
	// locked takes the lock that serialises updates.
	locked bool
	// sent, unless nil, may be called once the commit is on its way.
	sent func()
}

// transact commits unless fn fails.
func (p *pool) transact(ctx context.Context, options txOptions, fn func(tx) error) error {
	if err := p.semaphore.acquire(ctx); err != nil {
		return err
	}
	defer p.semaphore.release()
	s, err := p.begin(ctx, options.readOnly)
	if err != nil {
		return fmt.Errorf("beginning a transaction: %w", err)
	}
	defer s.close()
	t := tx{session: s, dialect: p.dialect, queued: new([]statement), now: time.Now().UTC()}
	if options.locked && p.dialect.lock != "" {
		t.exec(p.dialect.lock)
	}
	if err := fn(t); err != nil {
		return err
	}
	// A scan may still refuse the write, so it must come before the commit is sent.
	if !options.readOnly && slices.ContainsFunc(*t.queued, func(s statement) bool { return s.scan != nil }) {
		if err := t.flush(); err != nil {
			return err
		}
	}
	return s.commit(*t.queued, options.sent)
}

func (s *Store) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.dialect.timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, s.dialect.timeout)
}

// write is an update: it waits for its turn, and no other runs beside it on any replica.
func (s *Store) write(ctx context.Context, fn func(tx) error) error {
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	pass, err := s.turns.take(ctx)
	if err != nil {
		return err
	}
	defer pass()
	defer s.watchLock(ctx)()
	return s.writer.transact(ctx, txOptions{locked: true, sent: pass}, func(t tx) error {
		t.channels = s.channels
		return fn(t)
	})
}

// read gives several queries one view of the database.
func (s *Store) read(ctx context.Context, fn func(tx) error) error {
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	return s.reader.transact(ctx, txOptions{readOnly: true}, fn)
}
