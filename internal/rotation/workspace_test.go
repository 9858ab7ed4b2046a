package rotation_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/agenda"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// settle describes the records after Settle, and when the workspace is next due.
func (s *scene) settle() string {
	s.unit.Settle()
	return clauses(s.stored(), s.slot(), when(!s.unit.NextAt.IsZero(), words(at("next", s.unit.NextAt), priorities[s.unit.Priority])))
}

var allTaken = record.Places{{Slot: record.SlotTaken, Stage: record.StageStarted}: 10}

func TestSettleWithoutARun(t *testing.T) {
	table(t, asIs, (*scene).settle, []row{
		{"an idle workspace comes back for its check", func(s *scene) { s.Slot = record.SlotTaken }, "slot free; next +1h0m0s routine"},
		{"a ready rotation takes the slot", pending, "db pending/checking; slot taken; next now ready"},
		{"a fresh change waits for the debounce", func(s *scene) { s.tx.Open(s.db, newVersion) }, "db pending/debounce; slot free; next +2s deciding"},
		{"at max_runs it wants a slot", func(s *scene) { pending(s); s.Others = allTaken }, "db pending/run_limit; slot wanted; next +14m0s deciding"},
		{"the first delay to end says when to come back", func(s *scene) {
			pending(s)
			s.EditSecret(s.db, func(v *record.SecretStatus) { v.NotBefore = now.Add(time.Minute) })
			s.Open(s.smtp())
			s.Freeze(now.Add(2 * time.Minute))
			s.rotation.Override.UpTo = "id-999"
		}, "db pending/not_yet_valid overrides, smtp pending/frozen; slot free; next +1m0s deciding"},
		{"a freeze marks a bump that it stops", func(s *scene) { bumped(s); s.Freeze(time.Time{}) }, "db pending/frozen 7→8 stopped-by-freeze; slot free; next +5m0s ready"},
		{"another delay marks none", func(s *scene) { bumped(s); s.db.Fault = &reason.Fault{Reason: reason.LocalExecution} }, "db blocked/local_execution 7→8; slot free; next +5m0s ready"},
		{"a rotation ends with its binding", func(s *scene) { pending(s); clear(s.Bindings) }, "db canceled/binding_removed; rotation.canceled; slot free"},
		{"another secret with an event is listed in this change's turn", func(s *scene) {
			pending(s)
			s.EditSecret(s.smtp(), func(v *record.SecretStatus) { v.Hinted = true })
		}, "db pending/checking; list smtp begun since -1m0s; slot taken; next now ready"},
	})
}

// TestSettleWithARun starts with our run, which is next read in half a minute.
func TestSettleWithARun(t *testing.T) {
	shows := func(s *scene, state record.State, code reason.Code) {
		s.Run.Progress, s.Run.Phase = record.Progress{State: state, Reason: code}, remote.PhaseConfirmable
	}
	locked := func(s *scene, ago time.Duration) {
		shows(s, record.Running, reason.WorkspaceLocked)
		s.Run.PhaseSince = now.Add(-ago)
	}
	polled := func(s *scene) { running(s); s.Run.PollAt = now.Add(30 * time.Second) }
	table(t, polled, func(s *scene) string { return clauses(s.settle(), string(s.Run.Unwanted)) }, []row{
		{"a member shows what the run does", func(s *scene) { shows(s, record.Running, reason.Planning) }, "db running/planning 7→8; slot taken; next +30s begun"},
		{"a held run frees the slot", func(s *scene) { shows(s, record.Held, reason.Policy) }, "db held/policy 7→8; slot free; next +30s ready"},
		{"a ready rotation follows the run", func(s *scene) { s.Open(s.smtp()) }, "db running/queued 7→8, smtp pending/earlier_run; slot taken; next +30s begun"},
		{"a member will be stuck behind a lock", func(s *scene) { locked(s, 15*time.Minute-time.Second) }, "db running/workspace_locked 7→8; slot free; next +1s deciding"},
		{"a member is stuck after 15 minutes", func(s *scene) { locked(s, 15*time.Minute) }, "db running/workspace_locked 7→8 stuck; slot free; next +30s ready"},
		{"a freeze has the run read at once", func(s *scene) { s.Run.Phase = remote.PhaseWaiting; s.Freeze(time.Time{}) }, "db pending/frozen 7→8; slot taken; next now begun"},
		{"a manual rotation has a held run discarded at once", func(s *scene) {
			shows(s, record.Held, reason.ManualApply)
			s.Open(s.smtp()).Request.Urgent = true
		}, "db held/manual_apply 7→8, smtp pending/earlier_run urgent; slot free; next now urgent; run_replaced"},
	})
}

func TestSettleAgainChangesNothing(t *testing.T) {
	s := newScene()
	pending(s)
	s.Open(s.smtp()).Workspace.Name = "frozen"
	f := s.Freeze(time.Time{})
	f.Workspace, s.Others = "frozen", allTaken
	s.unit.Settle()
	s.commit()
	s.Now = now.Add(time.Second)
	s.unit.Settle()
	equal(t, "entries", len(s.tx.Audit), 0)
	equal(t, "the place in the queue", words(s.slot(), at("since", s.SlotSince)), "slot wanted since now")
	equal(t, "the freeze", s.Rotations[1].FreezeID, f.ID)
}

func (s *scene) outages() string {
	var failures int
	if s.Outage != nil {
		failures = s.Outage.Failures
	}
	return clauses(when(failures > 0, fmt.Sprint("failures=", failures)), fault("db", s.db.Outage), s.polling(), when(s.db.CheckedAt.IsZero(), "check due"))
}

func TestLookFailed(t *testing.T) {
	checkDue := func(s *scene) { s.db.CheckedAt = hourAgo }
	table(t, asIs, func(s *scene) string { s.unit.StepFailed(agenda.Look, &s.failure); return s.outages() }, []row{
		{"it begins an outage", asIs, "failures=1; no run"},
		{"a binding whose check is due shows it", checkDue, "failures=1; db terraform_unavailable since now; no run"},
		{"a second failure extends it", func(s *scene) {
			checkDue(s)
			s.Outage, s.db.Outage = &record.Outage{Failures: 1}, &reason.Fault{Reason: reason.TerraformUnavailable, Since: minuteAgo}
		}, "failures=2; db terraform_unavailable since -1m0s; no run"},
		{"our run is left alone", running, "failures=1; poll now"},
	})
}

func TestPollFailed(t *testing.T) {
	forbidden := func(s *scene) { s.failure.Kind = remote.Forbidden }
	table(t, running, func(s *scene) string { s.unit.StepFailed(agenda.Poll, &s.failure); return s.outages() }, []row{
		{"a temporary failure puts off the next poll", asIs, "poll +1s outage"},
		{"a refusal makes a check due", forbidden, "poll +1s outage permission_denied; check due"},
		{"a second refusal makes no check due", func(s *scene) { forbidden(s); s.Run.Blocked = reason.PermissionDenied }, "poll +1s outage permission_denied"},
		{"a run that no binding waits for is given up", func(s *scene) { forbidden(s); s.db.RemovedAt = now }, "no run"},
		{"once the run has gone, the outage is the workspace's", func(s *scene) { s.Run = nil }, "failures=1; no run"},
	})
}

func TestStepRecovered(t *testing.T) {
	for _, tt := range []struct {
		name    string
		step    agenda.Step
		prepare func(*scene)
		want    string
	}{
		{"a look ends the workspace's outage", agenda.Look, asIs, "poll now outage permission_denied"},
		{"a poll ends the run's", agenda.Poll, asIs, "failures=1; poll now"},
		{"it may have ended the run", agenda.Poll, func(s *scene) { s.Run = nil }, "failures=1; no run"},
	} {
		s := newScene()
		running(s)
		s.Outage, s.Run.Outage, s.Run.Blocked = &record.Outage{Failures: 1}, &record.Outage{}, reason.PermissionDenied
		tt.prepare(s)
		s.unit.StepRecovered(tt.step)
		equal(t, tt.name, s.outages(), tt.want)
	}
}
