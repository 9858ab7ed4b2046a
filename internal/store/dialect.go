package store

import (
	"database/sql"
	"time"

	"github.com/pressly/goose/v3"
)

// A dialect is how the two databases differ, once they are open.
type dialect struct {
	goose goose.Dialect
	// now is the database's clock, in Unix microseconds.
	now string
	// lock is the first statement of a write, where other processes can write too.
	lock        string
	read, write sql.TxOptions
	// timeout ends a transaction whose connection has gone dead. A file has no connection to lose.
	timeout time.Duration
	// batches are the numbers of rows that one statement may have, from most to 1. More save round trips.
	batches []int
}

var sqliteDialect = &dialect{
	goose:   goose.DialectSQLite3,
	now:     `CAST(unixepoch('subsec') * 1000000 AS INTEGER)`,
	batches: []int{1},
}

var postgresDialect = &dialect{
	goose: goose.DialectPostgres,
	now:   `CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000000 AS BIGINT)`,
	// The number spells "wobump".
	lock: `SELECT pg_advisory_xact_lock(131320276938096)`,
	read: sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true},
	// A write must see what was committed while it waited for the lock, whatever the server's default.
	write:   sql.TxOptions{Isolation: sql.LevelReadCommitted},
	timeout: 30 * time.Second,
	batches: []int{256, 16, 4, 1},
}
