package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func newFile(t *testing.T) string { return filepath.Join(t.TempDir(), "wobump.db") }

func TestSQLiteKeepsTheContract(t *testing.T) { testContract(t, newFile, OpenSQLite) }

func TestSQLiteSyncsCommits(t *testing.T) {
	var mode string
	var level int
	s := opened(t, OpenSQLite, newFile(t))
	check(t, s.intake.db.QueryRowContext(t.Context(), `SELECT * FROM pragma_journal_mode, pragma_synchronous`).Scan(&mode, &level))
	equal(t, "journal mode and synchronous", fmt.Sprint(mode, " ", level), "wal 2")
}

func TestSQLiteWritesALargeTransactionOnlyAtItsCommit(t *testing.T) {
	path := newFile(t)
	s := opened(t, OpenSQLite, path)
	logSize := func() int64 {
		info, err := os.Stat(path + "-wal")
		check(t, err)
		return info.Size()
	}
	before := logSize()
	check(t, s.write(t.Context(), func(tx tx) error {
		tx.exec(`INSERT INTO hints (id, doc) VALUES ('large', $1)`, strings.Repeat("x", 4<<20))
		err := tx.flush()
		equal(t, "the log's size before the commit", logSize(), before)
		return err
	}))
	equal(t, "the log has grown", logSize() > before, true)
}

func TestSQLiteTakesAnyFileName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a b?mode=memory#%20.db")
	s, err := OpenSQLite(t.Context(), path)
	check(t, err)
	check(t, s.Close())
	info, err := os.Stat(path)
	check(t, err)
	equal(t, "the file holds the schema", info.Size() > 0, true)
}

func TestSQLiteRefuses(t *testing.T) {
	tests := map[string]func(t *testing.T, path string) string{
		"another wobump-server": func(t *testing.T, path string) string {
			opened(t, OpenSQLite, path)
			check(t, os.Symlink(path, path+".link"))
			return path + ".link"
		},
		"folder must exist": func(_ *testing.T, path string) string { return filepath.Join(path, "missing", "wobump.db") },
		"not a database": func(t *testing.T, path string) string {
			check(t, os.WriteFile(path, []byte(strings.Repeat("listen: :8080\n", 100)), 0o600))
			return path
		},
	}
	for says, arrange := range tests {
		t.Run(says, func(t *testing.T) {
			_, err := OpenSQLite(t.Context(), arrange(t, newFile(t)))
			wantError(t, err, says)
		})
	}
}
