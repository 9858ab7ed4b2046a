package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/rotation"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// bound opens a store in which kv-prod/db is bound to some workspaces.
func bound(t *testing.T, workspaces ...rotation.WorkspaceRef) *Store {
	t.Helper()
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "wobump.db"))
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	var settings []rotation.Settings
	for _, w := range workspaces {
		settings = append(settings, rotation.Settings{Secret: "kv-prod/db", Workspace: w, Counter: rotation.Counter{Variable: "v"}})
	}
	check(t, s.UpdateAll(t.Context(), func(l *rotation.Ledger) { l.Configure(settings, time.Time{}) }))
	return s
}

func TestCommitsAreSynced(t *testing.T) {
	var mode string
	var level int
	s := bound(t)
	check(t, s.writer.QueryRowContext(t.Context(), `SELECT * FROM pragma_journal_mode, pragma_synchronous`).Scan(&mode, &level))
	equal(t, "journal mode and synchronous", fmt.Sprint(mode, " ", level), "wal 2")
}

func TestOpenTakesAnyFileName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a b?mode=memory#%20.db")
	s, err := Open(t.Context(), path)
	check(t, err)
	check(t, s.Close())
	info, err := os.Stat(path)
	check(t, err)
	equal(t, "the file holds the schema", info.Size() > 0, true)
}

func TestOpenRefuses(t *testing.T) {
	tests := map[string]func(t *testing.T, path string) string{
		"another wobump-server": func(t *testing.T, path string) string {
			s, err := Open(t.Context(), path)
			check(t, err)
			t.Cleanup(func() { check(t, s.Close()) })
			check(t, os.Symlink(path, path+".link"))
			return path + ".link"
		},
		"run the release that wrote it": func(t *testing.T, path string) string {
			s, err := Open(t.Context(), path)
			check(t, err)
			_, err = s.writer.ExecContext(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
			check(t, errors.Join(err, s.Close()))
			return path
		},
		"folder must exist": func(_ *testing.T, path string) string { return filepath.Join(path, "missing", "wobump.db") },
		"not a database": func(t *testing.T, path string) string {
			check(t, os.WriteFile(path, []byte(strings.Repeat("listen: :8080\n", 100)), 0o600))
			return path
		},
	}
	for says, arrange := range tests {
		t.Run(says, func(t *testing.T) {
			_, err := Open(t.Context(), arrange(t, filepath.Join(t.TempDir(), "wobump.db")))
			if err == nil || !strings.Contains(strings.ReplaceAll(err.Error(), t.Name(), ""), says) {
				t.Fatalf("err = %v", err)
			}
		})
	}
}

func TestHints(t *testing.T) {
	s := bound(t, "a")
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	var deliveries sync.WaitGroup
	for i := range int64(300) {
		deliveries.Go(func() {
			hints := []rotation.Hint{{Secret: "kv-prod/db", Version: fmt.Sprint(i % 2), EventTime: at(i), ReceivedAt: at(1000)}, {Secret: "kv-prod/unbound"}}
			if err := s.AddHints(t.Context(), hints); err != nil {
				t.Error(err)
			}
		})
	}
	deliveries.Wait()

	var first, second []rotation.Hint
	check(t, s.UpdateSecret(t.Context(), "kv-prod/db", func(u *rotation.SecretUnit) { first, u.Hints = u.Hints, u.Hints[1:] }))
	check(t, s.UpdateSecret(t.Context(), "kv-prod/db", func(u *rotation.SecretUnit) { second = u.Hints }))
	equal(t, "one row for all copies, with the latest time", first, []rotation.Hint{
		{Secret: "kv-prod/db", Version: "0", EventTime: at(298), ReceivedAt: at(1000)},
		{Secret: "kv-prod/db", Version: "1", EventTime: at(299), ReceivedAt: at(1000)},
	})
	equal(t, "after taking one out", second, first[1:])
	var rows int
	check(t, s.reader.QueryRowContext(t.Context(), `SELECT COUNT(*) FROM hints`).Scan(&rows))
	equal(t, "rows", rows, 1)
}

func TestErrorCommitsNothing(t *testing.T) {
	s, refused := bound(t, "a"), errors.New("refused")
	_, err := s.UpdateSelected(t.Context(), engine.Selector{}, engine.Once{Key: "k"}, func(l *rotation.Ledger) ([]*rotation.Rotation, error) {
		rotations, _ := l.Rotate(rotation.Request{})
		return rotations, refused
	})
	equal(t, "the error comes back", errors.Is(err, refused), true)
	rotations, err := s.Rotations(t.Context(), engine.Selector{}, "", Page{Limit: 10})
	check(t, err)
	equal(t, "rotations", rotations.Items, nil)
}

func TestDue(t *testing.T) {
	s := bound(t, "taken", "first", "second", "timed")
	now := time.Now().Add(time.Minute).Truncate(time.Second)
	set := func(key string, slot rotation.Slot, since, next time.Time) {
		check(t, s.UpdateWorkspace(t.Context(), key, func(u *rotation.WorkspaceUnit) { u.Slot, u.SlotSince, u.NextAt = slot, since, next }))
	}
	due := func(at time.Time, maxRuns int) engine.Due {
		due, err := s.Due(t.Context(), at, 10, maxRuns)
		check(t, err)
		return due
	}
	set("taken", rotation.SlotTaken, now, time.Time{})
	set("second", rotation.SlotWanted, now.Add(time.Second), time.Time{})
	set("first", rotation.SlotWanted, now, time.Time{})
	// Between two microseconds: it must not be due before its time.
	set("timed", rotation.SlotNone, now, now.Add(500*time.Nanosecond))

	secrets, next := []rotation.SecretID{"kv-prod/db"}, now.Add(time.Microsecond)
	equal(t, "with no slot free", due(now, 1), engine.Due{Secrets: secrets, Next: next})
	equal(t, "with one slot free", due(now, 2), engine.Due{Secrets: secrets, Workspaces: []string{"first"}, Next: next})
	equal(t, "later", due(next, 9), engine.Due{Secrets: secrets, Workspaces: []string{"first", "second", "timed"}})
}

func TestPruneForgetsAnUnboundSecretAndNoCounter(t *testing.T) {
	s := bound(t, "a")
	tallies := map[string]*rotation.Tally{"v": {Highest: 41}}
	check(t, s.UpdateWorkspace(t.Context(), "a", func(u *rotation.WorkspaceUnit) { u.Tallies = tallies }))
	check(t, s.UpdateAll(t.Context(), func(l *rotation.Ledger) { l.Configure(nil, time.Time{}) }))
	rows := func() (n int) {
		check(t, s.reader.QueryRowContext(t.Context(), `SELECT (SELECT COUNT(*) FROM bindings) + (SELECT COUNT(*) FROM secrets) + (SELECT COUNT(*) FROM audit)`).Scan(&n))
		return n
	}
	check(t, s.Prune(t.Context(), time.Now().Add(-time.Hour)))
	equal(t, "rows within retention", rows(), 4)
	check(t, s.Prune(t.Context(), time.Now().Add(time.Hour)))
	equal(t, "rows past retention", rows(), 0)
	check(t, s.UpdateWorkspace(t.Context(), "a", func(u *rotation.WorkspaceUnit) { equal(t, "tallies", u.Tallies, tallies) }))
}
