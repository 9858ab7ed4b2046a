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
	// migrationPatience is how many seconds a replica waits while another migrates.
	migrationPatience = 600
)

// The two timeouts end the transaction of a replica that is stalled or gone, which holds the lock
// that all writes take; they are shorter than the lease. And a commit must be on disk when it returns.
const sessionSettings = `
	SET idle_in_transaction_session_timeout = '8s';
	SET tcp_user_timeout = '8s';
	SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off'`

// oneUser matches a URL with no @ but the one before its host.
var oneUser = regexp.MustCompile(`^\w+://(?:[^@/?]*@)?[^@]*$`)

// OpenPostgres connects to the database at a URL, and brings its schema up to date. Any number of
// replicas may do so at once.
func OpenPostgres(ctx context.Context, url string) (*Store, error) {
	config, err := pgx.ParseConfig(url)
	// pgx's message quotes the URL. And a password that is not encoded, or follows & in place of ?, would be
	// taken for a part of the host or of the database's name, which later messages quote.
	if err != nil || !oneUser.MatchString(url) || strings.Contains(config.Database, "=") {
		return nil, errors.New("the database's URL cannot be used; write postgres://USER:PASSWORD@HOST:PORT/NAME?sslmode=verify-full, " +
			"percent-encode the password or set PGPASSWORD, and see that any certificate file which it names can be read")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	s := &Store{dialect: postgresDialect, updates: make(semaphore, 1)}
	open := func(width int) *pool {
		db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, sessionSettings)
			return err
		}))
		db.SetConnMaxLifetime(connectionLifetime)
		return s.newPool(db, width)
	}
	// Neither an event nor the lease waits for the writer.
	s.writer, s.intake, s.reader = open(1), open(2), open(readers)
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, migrationPatience))
	if err == nil {
		err = s.migrate(ctx, goose.WithSessionLocker(locker))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening the database %s on %s: %w", config.Database, config.Host, err), s.Close())
	}
	s.hints = startHintQueue(s.commitHints)
	return s, nil
}
