package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A tx is one transaction with its one time.
type tx struct {
	*sql.Tx
	now time.Time
}

func (s *Store) write(ctx context.Context, fn func(tx) error) error {
	return transact(ctx, s.writer, fn)
}

// read gives several queries one view of the database.
func (s *Store) read(ctx context.Context, fn func(tx) error) error {
	return transact(ctx, s.reader, fn)
}

func transact(ctx context.Context, db *sql.DB, fn func(tx) error) error {
	t, err := db.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("beginning a transaction: %w", err)
	}
	defer t.Rollback() //nolint:errcheck // It fails only after the commit.
	if err := fn(tx{t, time.Now().UTC()}); err != nil {
		return err
	}
	return t.Commit()
}

func (t tx) exec(ctx context.Context, query string, args ...any) error {
	_, err := t.ExecContext(ctx, query, args...)
	return err
}

// each calls scan for every row of a query.
func (t tx) each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := t.QueryContext(ctx, query, args...)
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

// column returns the one column of a query.
func column[T any](ctx context.Context, t tx, query string, args ...any) (values []T, err error) {
	err = t.each(ctx, func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(&value)
		values = append(values, value)
		return err
	}, query, args...)
	return values, err
}

// documents decodes the one column of a query.
func documents[T any](ctx context.Context, t tx, query string, args ...any) ([]*T, error) {
	texts, err := column[string](ctx, t, query, args...)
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

// A filter is a WHERE clause with its arguments.
type filter struct {
	clause string
	args   []any
}

// and adds a condition, with a ? for each value.
func (f filter) and(condition string, values ...string) filter {
	args := slices.Clone(f.args)
	for _, value := range values {
		args = append(args, value)
		condition = strings.Replace(condition, "?", "$"+strconv.Itoa(len(args)), 1)
	}
	return filter{f.clause + " AND " + condition, args}
}

// andIf adds a condition unless its value is empty.
func (f filter) andIf(condition, value string) filter {
	if value == "" {
		return f
	}
	return f.and(condition, value)
}

var everything = filter{clause: "TRUE"}
