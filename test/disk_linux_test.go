package test

import (
	"net/http"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

func TestFullDiskRefusesEventsAndLosesNothing(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	hang, release := sim.Hang()
	box.World.Inject(sim.Fault{Op: sim.OpCreateRun, Times: 1, Hook: hang})
	server := start(t, box)
	_, err := server.AwaitAdoption(t.Context())
	must(t, err)
	taken := box.ChangeSecret(sandbox.Healthy)
	must(t, server.Announce(t.Context(), taken))
	must(t, server.Await(t.Context(), "the request for a run", func() (bool, error) { return len(box.World.Calls(sim.OpCreateRun)) > 0, nil }))

	// The run is created while the disk is full, so the server cannot store it.
	makeRoom := fillDisk(t, server.Process)
	release()
	refused := box.ChangeSecret(sandbox.Drifted)
	if status, err := server.Grid.Attempt(t.Context(), refused.Event()); status != http.StatusServiceUnavailable {
		t.Errorf("the webhook answered %d (error %v), want 503", status, err)
	}
	must(t, server.AwaitReadiness(t.Context(), http.StatusServiceUnavailable))

	// No event comes meanwhile, since none is routed to a server that is not ready.
	makeRoom()
	must(t, server.AwaitReadiness(t.Context(), http.StatusOK))
	rotation, err := server.AwaitOutcome(t.Context(), sandbox.Healthy)
	must(t, err)
	wantLandedOnce(t, box, rotation, taken)

	must(t, server.Announce(t.Context(), refused))
	rotation, err = server.AwaitOutcome(t.Context(), sandbox.Drifted)
	must(t, err)
	if rotation.SecretVersion != refused.ID || box.Writes(sandbox.Drifted) != 1 {
		t.Errorf("the refused event led to %+v after %d writes, want version %s after one", rotation, box.Writes(sandbox.Drifted), refused.ID)
	}
}

// fillDisk makes every write of the process to a file fail, as on a full disk that copies on write.
func fillDisk(t *testing.T, p *sandbox.Process) (makeRoom func()) {
	t.Helper()
	var before unix.Rlimit
	must(t, unix.Prlimit(p.PID(), unix.RLIMIT_FSIZE, nil, &before))
	must(t, unix.Prlimit(p.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 0, Max: before.Max}, nil))
	return func() { must(t, unix.Prlimit(p.PID(), unix.RLIMIT_FSIZE, &before, nil)) }
}
