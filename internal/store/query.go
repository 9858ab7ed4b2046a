package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A tx is one transaction. All of its statements share one context and one current time.
type tx struct {
	ctx  context.Context
	sql  *sql.Tx
	pool *pool
	now  time.Time
	// channels are set only in a write, which stores a copy of each notice for each of them.
	channels []string
}

// A statement is a query within a transaction.
type statement interface {
	ExecContext(ctx context.Context, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, args ...any) (*sql.Rows, error)
	Close() error
}

func (t tx) statement(query string) (statement, error) {
	if !t.pool.dialect.prepares {
		return unprepared{t.sql, query}, nil
	}
	stmt, err := t.pool.statement(t.ctx, query)
	if err != nil {
		return nil, err
	}
	return t.sql.StmtContext(t.ctx, stmt), nil
}

// An unprepared statement leaves it to the driver whether to prepare it.
type unprepared struct {
	tx    *sql.Tx
	query string
}

func (u unprepared) ExecContext(ctx context.Context, args ...any) (sql.Result, error) {
	return u.tx.ExecContext(ctx, u.query, args...)
}

func (u unprepared) QueryContext(ctx context.Context, args ...any) (*sql.Rows, error) {
	return u.tx.QueryContext(ctx, u.query, args...)
}

func (unprepared) Close() error { return nil }

func (t tx) exec(query string, args ...any) error {
	_, err := t.execCount(query, args...)
	return err
}

func (t tx) execCount(query string, args ...any) (int64, error) {
	stmt, err := t.statement(query)
	if err != nil {
		return 0, err
	}
	defer stmt.Close()
	result, err := stmt.ExecContext(t.ctx, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// execAll runs a statement for any number of rows. Their placeholders replace the %s in the query.
func (t tx) execAll(query string, rows [][]any) error { return t.inBatches(query, rows, t.exec) }

func (t tx) inBatches(query string, rows [][]any, run func(query string, args ...any) error) error {
	for _, size := range t.pool.dialect.batches {
		if len(rows) < size {
			continue
		}
		batch := fmt.Sprintf(query, placeholders(size, len(rows[0])))
		for ; len(rows) >= size; rows = rows[size:] {
			if err := run(batch, slices.Concat(rows[:size]...)...); err != nil {
				return err
			}
		}
	}
	return nil
}

// keyRows makes a row of each key, for an IN (%s).
func keyRows[K any](keys []K) [][]any {
	rows := make([][]any, len(keys))
	for i, key := range keys {
		rows[i] = []any{key}
	}
	return rows
}

// placeholders returns "($1, $2), ($3, $4)" and the like.
func placeholders(rows, columns int) string {
	tuples := make([]string, rows)
	for i := range tuples {
		values := make([]string, columns)
		for j := range values {
			values[j] = "$" + strconv.Itoa(i*columns+j+1)
		}
		tuples[i] = "(" + strings.Join(values, ", ") + ")"
	}
	return strings.Join(tuples, ", ")
}

func (t tx) each(scan func(*sql.Rows) error, query string, args ...any) error {
	stmt, err := t.statement(query)
	if err != nil {
		return err
	}
	defer stmt.Close()
	rows, err := stmt.QueryContext(t.ctx, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// A row is a query for one row, which Scan runs.
type row struct {
	tx    tx
	query string
	args  []any
}

func (t tx) row(query string, args ...any) row { return row{t, query, args} }

// Scan returns sql.ErrNoRows if the query finds no row.
func (r row) Scan(into ...any) error {
	missing := sql.ErrNoRows
	err := r.tx.each(func(rows *sql.Rows) error {
		missing = nil
		return rows.Scan(into...)
	}, r.query, r.args...)
	return cmp.Or(err, missing)
}

// column returns the one column of a query.
func column[T any](t tx, query string, args ...any) (values []T, err error) {
	err = t.each(func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(&value)
		values = append(values, value)
		return err
	}, query, args...)
	return values, err
}

// documents decodes the one column of a query.
func documents[T any](t tx, query string, args ...any) ([]*T, error) {
	texts, err := column[string](t, query, args...)
	if err != nil {
		return nil, err
	}
	return decodeAll[T](texts)
}

func decodeAll[T any](texts []string) ([]*T, error) {
	docs := make([]*T, len(texts))
	for i, text := range texts {
		if err := decode(text, &docs[i]); err != nil {
			return nil, err
		}
	}
	return docs, nil
}

func decode[T any](text string, into *T) error {
	if err := json.Unmarshal([]byte(text), into); err != nil {
		return fmt.Errorf("reading a stored %T: %w", *into, err)
	}
	return nil
}

func encode[T any](doc T) (string, error) {
	text, err := json.Marshal(doc)
	return string(text), err
}

// micros stores a time, and the zero time as NULL. It rounds up, so that nothing is woken before it is due.
func micros(t time.Time) sql.NullInt64 {
	if t.IsZero() {
		return sql.NullInt64{}
	}
	return sql.NullInt64{Int64: t.Add(time.Microsecond - 1).UnixMicro(), Valid: true}
}

func timeOf(micros sql.NullInt64) time.Time {
	if !micros.Valid {
		return time.Time{}
	}
	return time.UnixMicro(micros.Int64)
}
