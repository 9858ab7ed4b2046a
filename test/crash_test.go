package test

import (
	"context"
	"os"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

func TestKilledServerFinishesWithOneBumpAndOneRun(t *testing.T) {
	t.Parallel()
	for _, op := range []sim.Op{sim.OpUpdateVariable, sim.OpCreateRun, sim.OpApplyRun} {
		for moment, acted := range map[string]bool{"before": false, "after": true} {
			t.Run(moment+" "+string(op), func(t *testing.T) {
				t.Parallel()
				box := newSandbox(t)
				version := killAt(t, box, op, acted)

				// The event is not delivered again: the first server acknowledged it.
				rotation, err := start(t, box).AwaitOutcome(t.Context(), sandbox.Healthy)
				must(t, err)
				wantLandedOnce(t, box, rotation, version)
			})
		}
	}
}

// killAt changes a secret, and kills the server while it waits for the reply to its first op,
// which has taken effect or never will.
func killAt(t *testing.T, box *sandbox.Sandbox, op sim.Op, acted bool) sim.Version {
	t.Helper()
	reached := make(chan struct{}, 1)
	box.World.Inject(sim.Fault{Op: op, Times: 1, Hook: func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
		if acted {
			act()
		}
		reached <- struct{}{}
		<-ctx.Done()
		return sim.Reply{}, ctx.Err()
	}})
	server := start(t, box)
	_, err := server.AwaitAdoption(t.Context())
	must(t, err)

	version := box.ChangeSecret(sandbox.Healthy)
	must(t, server.Announce(t.Context(), version))
	must(t, server.Await(t.Context(), "the call to "+string(op), func() (bool, error) { return len(reached) > 0, nil }))
	must(t, server.Signal(os.Kill))
	wantExit(t, server.Process, -1)
	return version
}

func wantLandedOnce(t *testing.T, box *sandbox.Sandbox, rotation api.Rotation, version sim.Version) {
	t.Helper()
	b := sandbox.Healthy
	ws := box.World.Workspace(b.Workspace)
	if rotation.State != api.StateApplied {
		t.Errorf("the rotation is %s (%s), want applied", rotation.State, rotation.Message)
	}
	if counter, writes := ws.Variable(b.Variable).Value, box.Writes(b); counter != "2" || writes != 1 {
		t.Errorf("the counter is %s after %d writes, want 2 after one", counter, writes)
	}
	if runs := ws.Runs(); len(runs) != 1 || runs[0].Status != sim.RunApplied || runs[0].ID != rotation.RunID {
		t.Errorf("runs = %+v, want only %s, applied", runs, rotation.RunID)
	}
	if sends := ws.Sends(); len(sends) != 1 || sends[0].SecretVersion != version.ID {
		t.Errorf("sends = %+v, want only version %s", sends, version.ID)
	}
}
