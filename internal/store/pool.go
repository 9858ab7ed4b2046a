package store

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"time"
)

// A pool is a set of connections. It runs a limited number of transactions at a time, in the order of their arrival.
type pool struct {
	db        *sql.DB
	dialect   *dialect
	semaphore semaphore

	mu sync.Mutex
	// prepared keeps each query compiled, because compiling is most of what a small query costs SQLite.
	prepared map[string]*sql.Stmt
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
	// There is one spare connection, for what runs outside the transactions: preparing a statement, and changing the lease.
	db.SetMaxOpenConns(size + 1)
	db.SetMaxIdleConns(size + 1)
	s.closers = append(s.closers, db)
	return &pool{db: db, dialect: s.dialect, semaphore: make(semaphore, size), prepared: map[string]*sql.Stmt{}}
}

// transact commits unless fn fails. It takes the time after the first statement, because that may wait for a lock.
func (p *pool) transact(ctx context.Context, options *sql.TxOptions, first string, fn func(tx) error) error {
	if err := p.semaphore.acquire(ctx); err != nil {
		return err
	}
	defer p.semaphore.release()
	if p.dialect.timeout == 0 {
		// A SQLite transaction waits for no network, and watching the context would cost each statement a goroutine.
		ctx = context.WithoutCancel(ctx)
	}
	sqlTx, err := p.db.BeginTx(ctx, options)
	if err != nil {
		return fmt.Errorf("beginning a transaction: %w", err)
	}
	defer sqlTx.Rollback() //nolint:errcheck // It fails only after the commit.
	t := tx{ctx: ctx, sql: sqlTx, pool: p}
	if first != "" {
		if err := t.exec(first); err != nil {
			return err
		}
	}
	t.now = time.Now().UTC()
	if err := fn(t); err != nil {
		return err
	}
	return sqlTx.Commit()
}

func (p *pool) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	p.mu.Lock()
	stmt := p.prepared[query]
	p.mu.Unlock()
	if stmt != nil {
		return stmt, nil
	}
	stmt, err := p.db.PrepareContext(ctx, query) //nolint:sqlclosecheck // It is closed with the database.
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.prepared[query] = stmt
	return stmt, nil
}

func (s *Store) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.dialect.timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, s.dialect.timeout)
}

func (s *Store) write(ctx context.Context, fn func(tx) error) error {
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	if err := s.updates.acquire(ctx); err != nil {
		return err
	}
	defer s.updates.release()
	return s.writer.transact(ctx, nil, s.dialect.lock, func(t tx) error {
		t.channels = s.channels
		return fn(t)
	})
}

// read gives several queries one view of the database.
func (s *Store) read(ctx context.Context, fn func(tx) error) error {
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	return s.reader.transact(ctx, &sql.TxOptions{ReadOnly: true}, "", fn)
}
