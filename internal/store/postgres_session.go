package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// Behind a pooler, each transaction may get another of the server's sessions, which other clients use too. So nothing
// here outlasts a transaction.

// commitDurably is a condition that always holds. It turns synchronous_commit on for its transaction if that is off,
// because an event is acknowledged as soon as its commit returns.
const commitDurably = `set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), TRUE) <> ''`

// stallTimeout ends the transaction of a replica that is stalled or gone, which would otherwise keep the lock that all
// writes take. It is shorter than the lease.
const stallTimeout = "8s"

const setTimeouts = `SELECT set_config('idle_in_transaction_session_timeout', '` + stallTimeout + `', TRUE), set_config('tcp_user_timeout', '` + stallTimeout + `', TRUE)`

var (
	// A read gives its queries one view of the database.
	beginRead = []statement{{query: `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`}, {query: setTimeouts}}
	// A write must see what was committed while it waited for the lock, whatever the server's default.
	beginWrite = []statement{{query: `BEGIN ISOLATION LEVEL READ COMMITTED`}, {query: setTimeouts + `, ` + commitDurably}}
)

// postgresSessions begins transactions on PostgreSQL.
func postgresSessions(db *sql.DB) beginner {
	return func(ctx context.Context, readOnly bool) (session, error) {
		conn, err := db.Conn(ctx)
		s := &postgresSession{ctx: ctx, conn: conn, unsent: beginWrite}
		if readOnly {
			s.unsent = beginRead
		}
		return s, err
	}
}

// A postgresSession sends its BEGIN with the first statements and its COMMIT with the last, so neither costs a round trip.
type postgresSession struct {
	ctx    context.Context
	conn   *sql.Conn
	unsent []statement
}

func (s *postgresSession) run(statements []statement) error { return s.send(statements, nil) }

// commit calls sent without waiting for the answer. The next update then reaches the server right behind this commit, and
// waits there for the lock, so that each update holds up the others for one round trip and not two.
func (s *postgresSession) commit(last []statement, sent func()) error {
	return s.send(append(last, statement{query: `COMMIT`}), sent)
}

func (s *postgresSession) send(statements []statement, sent func()) error {
	var batch pgx.Batch
	for _, each := range slices.Concat(s.unsent, statements) {
		queued := batch.Queue(each.query, each.args...)
		if each.scan == nil {
			continue
		}
		queued.Query(func(rows pgx.Rows) error {
			for rows.Next() {
				if err := each.scan(rows); err != nil {
					return err
				}
			}
			return rows.Err()
		})
	}
	s.unsent = nil
	return s.use(func(conn *pgx.Conn) error {
		results := conn.SendBatch(s.ctx, &batch)
		if sent != nil {
			sent()
		}
		return results.Close()
	})
}

func (s *postgresSession) close() {
	// A connection that cannot roll back is closed, which ends its transaction too.
	_ = s.use(func(conn *pgx.Conn) error {
		const idle = 'I'
		if conn.PgConn().TxStatus() == idle {
			return nil
		}
		if _, err := conn.Exec(s.ctx, `ROLLBACK`); err != nil {
			return conn.Close(s.ctx)
		}
		return nil
	})
	_ = s.conn.Close()
}

// use reaches past database/sql, which cannot send several statements at once.
func (s *postgresSession) use(fn func(*pgx.Conn) error) error {
	return s.conn.Raw(func(conn any) error { return fn(conn.(*stdlib.Conn).Conn()) })
}
