//go:build full

package lab

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/wobump/wobump/internal/sim"
)

const (
	// stallReads keeps a plan from refreshing a role.
	stallReads = "LOCK TABLE pg_auth_members"
	// stallWrites holds up Terraform's change of the role, and makes that change fail when the statement is committed.
	stallWrites = "ALTER ROLE app CONNECTION LIMIT -1"
)

func newRoleTwins(t *testing.T) *twins {
	t.Helper()
	w := newTwins(t, "model-role", sim.Resource{Address: appRole, String: true, Variable: "v", Version: 1})
	w.provision(t, textVar("v", "1"))
	return w
}

// wantSent checks whether the password that goes with a version has arrived.
func (w *twins) wantSent(t *testing.T, version int64, want bool) {
	t.Helper()
	accepted, err := w.Database.Accepts(t.Context(), "app", fmt.Sprint("password-", version))
	must(t, err)
	equal(t, "whether Terraform sent the password", accepted, want)
	last := w.model.LastSend(appRole)
	equal(t, "whether the model sent it", last.RunID != "" && last.Version == version, want)
}

// stall queues a real run, and returns once it waits for a transaction with the given statement.
func (w *twins) stall(t *testing.T, statement string) (runID string, commit func()) {
	t.Helper()
	conn, err := w.Database.Connect(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, conn.Close(context.WithoutCancel(t.Context()))) })
	exec := func(sql string) *pgconn.Result {
		result := conn.ExecParams(t.Context(), sql, nil, nil, nil, nil).Read()
		must(t, result.Err)
		return result
	}
	exec("BEGIN")
	exec(statement)
	runID = w.real.QueueRun(sim.RunSpec{AutoApply: true})
	w.await(t, "Terraform to wait for the database", func() bool {
		if run := w.real.Run(runID); run.Finished {
			t.Fatalf("the run did not wait, and is %s: %v", run.Status, run.Err)
		}
		return len(exec("SELECT 1 FROM pg_locks WHERE NOT granted").Rows) > 0
	})
	return runID, func() { exec("COMMIT") }
}

// The steps share one state, so each starts where the one before has ended.
func TestModelStopsAsTerraformDoes(t *testing.T) {
	w := newRoleTwins(t)

	w.set(textVar("v", "2"))
	t.Run("a canceled plan", func(t *testing.T) {
		w.cancel(t, sim.RunPlanning, stallReads, func(s *sim.Settings) *time.Duration { return &s.PlanDuration })
	})
	t.Run("a canceled apply", func(t *testing.T) {
		w.cancel(t, sim.RunApplying, stallWrites, func(s *sim.Settings) *time.Duration { return &s.ApplyDuration })
		w.wantSent(t, 2, false)
		w.plan(t, sim.RunPlannedAndFinished)
	})

	w.set(textVar("v", "3"))
	t.Run("a failed apply", func(t *testing.T) {
		w.model.FailApplies(sim.ApplyFailure{Times: 1, SaveVersion: true})
		realRun, commit := w.stall(t, stallWrites)
		commit()
		w.compare(t, sim.RunErrored, w.model.QueueRun(sim.RunSpec{AutoApply: true}), realRun)
		w.wantSent(t, 3, false)
	})

	w.set(textVar("v", "4"))
	t.Run("a new number", func(t *testing.T) {
		w.apply(t)
		w.wantSent(t, 4, true)
	})
}

// cancel holds both twins' runs in a status, and cancels them there.
func (w *twins) cancel(t *testing.T, status sim.RunStatus, statement string, duration func(*sim.Settings) *time.Duration) {
	t.Helper()
	w.model.Configure(func(s *sim.Settings) { *duration(s) = time.Hour })
	defer w.model.Configure(func(s *sim.Settings) { *duration(s) = time.Millisecond })
	modelRun := w.model.QueueRun(sim.RunSpec{AutoApply: true})
	w.await(t, "the model to be "+string(status), func() bool { return w.model.Run(modelRun).Status == status })
	must(t, w.model.Cancel(modelRun))

	realRun, commit := w.stall(t, statement)
	must(t, w.real.Cancel(realRun))
	equal(t, "the status while Terraform has the state", w.real.Run(realRun).Status, status)
	equal(t, "whether a second cancel is refused", w.real.Cancel(realRun) != nil, true)
	commit()
	w.compare(t, sim.RunCanceled, modelRun, realRun)
}
