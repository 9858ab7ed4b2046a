package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // The driver.
)

// OpenSQLite opens or creates the file at path, and brings its schema up to date. It refuses a
// file that another process has open.
func OpenSQLite(ctx context.Context, path string) (*Store, error) {
	s, err := lockSQLite(path)
	if err != nil {
		return nil, err
	}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the database %s: %w", path, err), s.Close())
	}
	s.hints = startHintQueue(s.commitHints)
	return s, nil
}

// lockSQLite returns a store that has not touched the file yet.
func lockSQLite(path string) (*Store, error) {
	// Links are resolved so that two paths to one file take the same lock.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	lock := flock.New(path + ".lock")
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("opening the database: %w; its folder must exist and be writable", err)
	case !locked:
		return nil, fmt.Errorf("the database %s is in use by another wobump-server; SQLite serves one process, so stop the other first", path)
	}
	s := &Store{dialect: sqliteDialect, turns: newTurns(), closers: []io.Closer{lock}}
	if err := s.addSQLitePools(path); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) addSQLitePools(path string) (err error) {
	// The page cache is small, because each connection has its own and another's commit empties it. The operating system's cache
	// serves them all.
	file := "file:" + strings.ReplaceAll(url.PathEscape(filepath.ToSlash(path)), "%2F", "/") + "?_pragma=busy_timeout(5000)&_pragma=cache_size(64)"
	open := func(options string, size int) (*pool, error) {
		db, err := sql.Open("sqlite", file+options)
		if err != nil {
			return nil, err
		}
		return s.newPool(db, size), nil
	}
	// With synchronous(FULL) a commit is on disk when it returns, which acknowledging an event relies on.
	const durable = "&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_txlock=immediate"
	// A transaction may keep 8,000 changed pages, or a large one would write and reread them over and over.
	if s.writer, err = open(durable+"&_pragma=cache_spill(8000)", 1); err != nil {
		return err
	}
	s.intake = s.writer
	s.reader, err = open("&_pragma=query_only(1)", readers)
	return err
}
