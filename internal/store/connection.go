package store

import (
	"context"
	"database/sql/driver"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// Behind a pooler, each transaction may get another of the server's sessions, which other clients use too. So nothing
// here outlasts a transaction.

// commitDurably is a condition that always holds. It turns synchronous_commit on for its transaction if that is off,
// because an event is acknowledged as soon as its commit returns.
const commitDurably = `set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), TRUE) <> ''`

// The two timeouts end the transaction of a replica that is stalled or gone, which would otherwise keep the lock that all
// writes take; they are shorter than the lease.
const timeouts = `SET LOCAL idle_in_transaction_session_timeout = '8s'; SET LOCAL tcp_user_timeout = '8s'`

const (
	// A read gives its queries one view of the database.
	beginRead = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ` + timeouts
	// A write must see what was committed while it waited for the lock, whatever the server's default.
	beginWrite = `BEGIN ISOLATION LEVEL READ COMMITTED; ` + timeouts + `; SELECT ` + commitDurably
)

// A connector makes connections to PostgreSQL that send a transaction's settings along with its BEGIN, so that they cost no
// round trip.
type connector struct{ driver.Connector }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return connection{conn.(*stdlib.Conn)}, nil
}

type connection struct{ *stdlib.Conn }

func (c connection) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	begin := beginWrite
	if options.ReadOnly {
		begin = beginRead
	}
	tx, err := c.Conn.Conn().BeginTx(ctx, pgx.TxOptions{BeginQuery: begin})
	if err != nil {
		return nil, err
	}
	return driverTx{ctx, tx}, nil
}

// A driverTx ends under the context that it began with.
type driverTx struct {
	ctx context.Context
	tx  pgx.Tx
}

func (t driverTx) Commit() error   { return t.tx.Commit(t.ctx) }
func (t driverTx) Rollback() error { return t.tx.Rollback(t.ctx) }

// isPooled reports whether a pooler stands before the server, and fails if that allows no transaction. A pooler tells each
// client a process id of its own making, since it must route the requests to cancel a query.
func isPooled(ctx context.Context, config *pgx.ConnConfig) (bool, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	var serverPID uint32
	if err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&serverPID); err != nil {
		return false, err
	}
	if serverPID == conn.PgConn().PID() {
		return false, nil
	}
	err = pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{BeginQuery: beginRead}, func(pgx.Tx) error { return nil })
	if err != nil {
		return true, fmt.Errorf("a pooler stands before it, and a transaction failed (%w); set its pool_mode to transaction or session, or connect directly", err)
	}
	return true, nil
}
