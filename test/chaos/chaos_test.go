//go:build full

// Package chaos plays a round of internal/sim/chaos with the built server: a short one in make
// test-real, and one of any length in make chaos.
package chaos

import (
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim/chaos"
	"github.com/wobump/wobump/test/built"
)

const root = "../.."

var (
	length = flag.Duration("chaos.time", 20*time.Second, "how long faults are dealt")
	seed   = flag.Uint64("chaos.seed", 1, "fixes the order of the faults")
)

func TestMain(m *testing.M) { built.Main(m, root) }

func TestChaos(t *testing.T) {
	// Left alone, Ctrl-C would leave a stalled server behind.
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	fmt.Fprintf(t.Output(), "Dealing faults for %s, with seed %d\n", *length, *seed)
	report, err := chaos.Play(ctx, chaos.Options{
		Server: built.Binary(t, "server"), PostgreSQL: root + "/.tools/real/postgresql",
		Time: *length, Seed: *seed, Progress: t.Output(),
	})
	fmt.Fprint(t.Output(), report)
	switch {
	case err != nil:
		t.Error(err)
	case !report.Passed():
		t.Error("a promise was broken")
	case report.Landed == 0:
		t.Error("nothing has landed, so the round shows nothing")
	case *length >= time.Minute && (report.Spared == 0 || report.Dealt[chaos.SlowCall] == 0 || report.Dealt[chaos.StuckRun] == 0):
		t.Error("the round must have slow calls, stuck runs and changes in spared workspaces, or it cannot show a stall")
	case *length >= time.Minute && (report.Renewals == 0 || report.Frozen == 0):
		t.Errorf("there were %d renewals and %d frozen rotations; the round must have both", report.Renewals, report.Frozen)
	}
}
