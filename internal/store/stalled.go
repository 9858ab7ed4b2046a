package store

import (
	"context"
	"time"
)

// endStalledHolder ends the session that holds the updates' lock, if it has waited for its client as long as an idle
// transaction may. The server's own timeout does not run while a client is in the middle of sending its statements.
const endStalledHolder = `
	SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
	WHERE locktype = 'advisory' AND granted AND datname = current_database() AND (CAST(classid AS BIGINT) << 32) + CAST(objid AS BIGINT) = ` + lockNumber + `
	AND wait_event = 'ClientRead' AND state_change < clock_timestamp() - INTERVAL '` + stallTimeout + `'`

// stallCheckInterval is how long an update takes before it looks for a stalled replica, and looks again.
const stallCheckInterval = time.Second

// watchLock frees the lock from a stalled replica, for as long as the context lasts. If stop comes within
// the first interval, it costs no query.
func (s *Store) watchLock(ctx context.Context) (stop func() bool) {
	if s.dialect.lock == "" {
		return func() bool { return true }
	}
	return time.AfterFunc(stallCheckInterval, func() {
		for ticks := time.Tick(stallCheckInterval); ; {
			// If this fails, the update fails too once its time is up, and that is reported.
			_, _ = s.writer.db.ExecContext(ctx, endStalledHolder)
			select {
			case <-ticks:
			case <-ctx.Done():
				return
			}
		}
	}).Stop
}
