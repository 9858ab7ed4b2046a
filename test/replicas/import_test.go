//go:build full

package replicas

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

func TestImportMovesHistoryAndARunUnderWay(t *testing.T) {
	s := newScene(t, noSweep)
	file := filepath.Join(t.TempDir(), "old.db")
	old, err := s.Start(t.Context(), "--database", file)
	must(t, err)
	_, err = old.AwaitAdoption(t.Context())
	must(t, err)
	manual := s.rotate(old, s.first, "before the move")
	s.wantLandedOnce(old, s.first, s.newest(s.first))

	// While the run cannot be read, neither server has anything to add.
	hang, release := sim.Hang()
	s.World.Inject(sim.Fault{Op: sim.OpReadRun, Subject: s.second.Workspace, Hook: hang})
	reads := len(s.World.Calls(sim.OpReadRun))
	version := s.change(s.second, old)
	s.await(old, "the run to be read", func() bool { return len(s.World.Calls(sim.OpReadRun)) > reads })
	before := s.view(old)
	if r := before.Rotations[0]; r.State != api.StateRunning || r.RunID == "" {
		t.Fatalf("the newest rotation is %+v, want one with a run under way", r)
	}

	importing := []string{"--database", s.url, "--import", file}
	if output := s.run(1, importing...); !strings.Contains(output, "in use") {
		t.Errorf("an import from under a running server said: %s", output)
	}
	// A kill leaves the latest commits in the write-ahead log.
	must(t, old.Signal(os.Kill))
	s.wantExit(old.Process, -1)
	if output := s.run(0, importing...); !strings.Contains(output, "rotations") {
		t.Errorf("the import did not say what it moved: %s", output)
	}
	if output := s.run(1, importing...); !strings.Contains(output, "empty") {
		t.Errorf("a second import did not ask for an empty database: %s", output)
	}

	moved, _ := s.awaitLeader(s.start(1)...)
	if diff := cmp.Diff(before, s.view(moved)); diff != "" {
		t.Errorf("what /v1 shows (-SQLite +PostgreSQL):\n%s", diff)
	}
	if again := s.rotate(moved, s.first, "before the move"); again.ID != manual.ID {
		t.Errorf("a repeated key gave the rotation %s, want %s", again.ID, manual.ID)
	}
	release()
	s.wantLandedOnce(moved, s.second, version)
	s.wantLandedOnce(moved, s.first, s.newest(s.first))
}
