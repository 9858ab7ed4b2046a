package store

import (
	"context"
	"database/sql"
	"sync"
)

// sqliteSessions begins transactions on a SQLite file.
func sqliteSessions(db *sql.DB) beginner {
	compiled := &compiledQueries{db: db, byText: map[string]*sql.Stmt{}}
	return func(ctx context.Context, readOnly bool) (session, error) {
		// The transaction waits for no network, and watching the context would cost each statement a goroutine.
		ctx = context.WithoutCancel(ctx)
		tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: readOnly})
		return sqliteSession{ctx, tx, compiled}, err
	}
}

type sqliteSession struct {
	ctx      context.Context
	tx       *sql.Tx
	compiled *compiledQueries
}

func (s sqliteSession) run(statements []statement) error {
	for _, each := range statements {
		if err := s.runOne(each); err != nil {
			return err
		}
	}
	return nil
}

func (s sqliteSession) runOne(one statement) error {
	compiled, err := s.compiled.get(s.ctx, one.query)
	if err != nil {
		return err
	}
	stmt := s.tx.StmtContext(s.ctx, compiled)
	defer stmt.Close()
	if one.scan == nil {
		_, err := stmt.ExecContext(s.ctx, one.args...)
		return err
	}
	rows, err := stmt.QueryContext(s.ctx, one.args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := one.scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// commit never calls sent, because SQLite has one writer, which is free only after the commit.
func (s sqliteSession) commit(last []statement, _ func()) error {
	if err := s.run(last); err != nil {
		return err
	}
	return s.tx.Commit()
}

func (s sqliteSession) close() {
	_ = s.tx.Rollback() // It fails only after the commit.
}

// compiledQueries keeps each query compiled, because compiling is most of what a small query costs SQLite.
type compiledQueries struct {
	db     *sql.DB
	mu     sync.Mutex
	byText map[string]*sql.Stmt
}

func (c *compiledQueries) get(ctx context.Context, query string) (*sql.Stmt, error) {
	c.mu.Lock()
	stmt := c.byText[query]
	c.mu.Unlock()
	if stmt != nil {
		return stmt, nil
	}
	stmt, err := c.db.PrepareContext(ctx, query) //nolint:sqlclosecheck // It is closed with the database.
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byText[query] = stmt
	return stmt, nil
}
