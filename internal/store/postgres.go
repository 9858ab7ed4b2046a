package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const (
	connectTimeout = 5 * time.Second
	// connectionLifetime bounds how long a connection stays with a server that has become a standby.
	connectionLifetime = 5 * time.Minute
	// migrationWaitSeconds is how long a replica waits while another migrates.
	migrationWaitSeconds = 600
)

// The two timeouts end the transaction of a replica that is stalled or gone, which would otherwise keep the lock that all
// writes take; they are shorter than the lease. synchronous_commit is turned on because an event is acknowledged as soon as
// its commit returns.
const sessionSettings = `
	SET idle_in_transaction_session_timeout = '8s';
	SET tcp_user_timeout = '8s';
	SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off'`

// unambiguousURL matches a URL with no @ but the one before its host.
var unambiguousURL = regexp.MustCompile(`^\w+://(?:[^@/?]*@)?[^@]*$`)

// OpenPostgres connects to the database at a URL, and brings its schema up to date. Any number of
// replicas may do so at once.
func OpenPostgres(ctx context.Context, url string) (*Store, error) {
	config, err := pgx.ParseConfig(url)
	// No error may show the password. pgx's own message quotes the URL. A password that is not encoded, or follows & in place of
	// ?, would be read as part of the host or of the database's name, which later messages quote.
	if err != nil || !unambiguousURL.MatchString(url) || strings.Contains(config.Database, "=") {
		return nil, errors.New("the database's URL cannot be used; write postgres://USER:PASSWORD@HOST:PORT/NAME?sslmode=verify-full, " +
			"percent-encode the password or set PGPASSWORD, and see that any certificate file which it names can be read")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	s := &Store{dialect: postgresDialect, updates: make(semaphore, 1)}
	open := func(size int) *pool {
		db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, sessionSettings)
			return err
		}))
		db.SetConnMaxLifetime(connectionLifetime)
		return s.newPool(db, size)
	}
	// Events and the lease have a pool of their own, so that they never wait for the writer.
	s.writer, s.intake, s.reader = open(1), open(2), open(readers)
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, migrationWaitSeconds))
	if err == nil {
		err = s.migrate(ctx, goose.WithSessionLocker(locker))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening the database %s on %s: %w", config.Database, config.Host, err), s.Close())
	}
	s.hints = startHintQueue(s.commitHints)
	return s, nil
}
