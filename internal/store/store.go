// Package store keeps wobump's records in SQLite, in SQL that PostgreSQL takes too.
//
// It holds no business rules. A transaction loads rows into a rotation.Ledger, lets its caller
// change them, and writes back those that differ. All writes share one connection, which
// serialises them; reads use others, and never wait for a write.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // The driver.
)

//go:embed migrations/*.sql
var migrations embed.FS

const readers = 4

// A Store is an open database.
type Store struct {
	writer, reader *sql.DB
	lock           *flock.Flock
	hints          *hintQueue
}

// Open opens or creates the SQLite file at path, and brings its schema up to date. It refuses a
// file that another process has open.
func Open(ctx context.Context, path string) (*Store, error) {
	// Two spellings of one file must meet at one lock.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	s := &Store{lock: flock.New(path + ".lock")}
	switch locked, err := s.lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("opening the database: %w; its folder must exist and be writable", err)
	case !locked:
		return nil, fmt.Errorf("the database %s is in use by another wobump-server; SQLite serves one process, so stop the other first", path)
	}
	if err := s.connect(ctx, path); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the database %s: %w", path, err), s.Close())
	}
	s.hints = startHintQueue(s.commitHints)
	return s, nil
}

func (s *Store) connect(ctx context.Context, path string) (err error) {
	// With synchronous(FULL) a commit is on disk when it returns, which acknowledging an event relies on.
	file := "file:" + strings.ReplaceAll(url.PathEscape(filepath.ToSlash(path)), "%2F", "/") + "?_pragma=busy_timeout(5000)"
	if s.writer, err = sql.Open("sqlite", file+"&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_txlock=immediate"); err != nil {
		return err
	}
	s.writer.SetMaxOpenConns(1)
	if s.reader, err = sql.Open("sqlite", file+"&_pragma=query_only(1)"); err != nil {
		return err
	}
	s.reader.SetMaxOpenConns(readers)
	s.reader.SetMaxIdleConns(readers)
	return migrate(ctx, s.writer)
}

func migrate(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files)
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("its schema is version %d, and this wobump knows only %d; run the release that wrote it, or a later one", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}

// Close releases the database. Nothing else may be using the store.
func (s *Store) Close() error {
	if s.hints != nil {
		s.hints.stop()
	}
	var errs []error
	for _, db := range []*sql.DB{s.reader, s.writer} {
		if db != nil {
			errs = append(errs, db.Close())
		}
	}
	return errors.Join(append(errs, s.lock.Close())...)
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	var n int
	return s.reader.QueryRowContext(ctx, `SELECT COUNT(*) FROM workspaces WHERE slot = 'taken'`).Scan(&n)
}
