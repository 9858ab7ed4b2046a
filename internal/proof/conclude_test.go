package proof_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

func TestConclude(t *testing.T) {
	conclude := func(s *scene, ws *record.WorkspaceRows) (answer, message string) {
		c := proof.Conclude(ws, s.rotation, proof.Ours(ws, s.seen))
		answer = fmt.Sprint(c.State, " ", c.Reason)
		if !c.RetryAt.IsZero() {
			answer += " in " + c.RetryAt.Sub(ws.Now).String()
		}
		if c.Replan != nil {
			answer += " at " + strings.Join(c.Replan, ", ")
		}
		if c.StoppedByFreeze {
			answer += " after a freeze"
		}
		return answer, c.Message
	}
	errored := func(before int) func(*scene) {
		return func(s *scene) { s.seen.Phase, s.rotation.Errors = remote.PhaseErrored, before }
	}
	discarded := func(why reason.Code) func(*scene) { return func(s *scene) { s.discardedFor(why) } }
	stoppedByFreeze := func(s *scene) {
		s.discardedFor(reason.Frozen)
		s.rotation.State, s.rotation.Reason = record.Pending, reason.Frozen
	}
	halfApplied := func(s *scene) { s.rotation.HalfApplied, s.rotation.Bump.NeedsNewTarget = true, true }
	inDoubt := func(s *scene) { s.rotation.Bump.InDoubt = []string{replica} }
	const retrying, noEffect = "running retrying in 30s", "failed no_effect"
	recordtest.Decides(t, newScene, conclude, []decision{
		{"an errored run is retried after retry_delay", errored(0), retrying, "Retry 1 of 4 starts by itself at 2030-01-07T12:00:30Z"},
		{"the next wait is four times as long", errored(1), "running retrying in 2m0s", "Retry 2 of 4"},
		{"and so on to the last retry", errored(3), "running retrying in 32m0s", "Retry 4 of 4"},
		{"then it has failed", errored(4), "failed run_errored", "used all its automatic retries (retries: 4)"},
		{"with retries: 0 at once", func(s *scene) { errored(0)(s); s.rotation.Settings.Retries = 0 }, "failed run_errored", "retries are off"},
		{"an error comes before a doubt", func(s *scene) { errored(0)(s); halfApplied(s) }, retrying, "The run errored"},
		{"a canceled run is not retried", func(s *scene) { s.seen.Phase = remote.PhaseCanceled; halfApplied(s) }, "failed run_canceled", "stays raised"},

		{"a person's discard stands", discarded(""), "failed run_discarded", "until you ask it to. To send the secret: wobump retry id-001"},
		{"it comes before any retry", func(s *scene) { s.discardedFor(""); halfApplied(s); inDoubt(s) }, "failed run_discarded", ""},
		{"after a freeze that has ended, a new run follows", stoppedByFreeze, "running queued after a freeze", ""},
		{"while it lasts, the rotation waits", func(s *scene) { stoppedByFreeze(s); s.Freeze(time.Time{}) }, "pending frozen after a freeze", ""},
		{"after drift, the deliveries are targeted", discarded(reason.UnrelatedChanges), "running queued at " + role, ""},
		{"a hold has expired", discarded(reason.HoldExpired), "failed hold_expired", "stays raised"},
		{"a manual rotation has replaced the run", discarded(reason.RunReplaced), "failed run_replaced", ""},
		{"the server forced auto-apply", discarded(reason.RunRefused), "failed run_refused", "auto-apply"},
		{"beside a bump that was taken back, the others go on", discarded(reason.WritesOwnSecret), "running queued", "writes_own_secret"},
		{"a discard that came too late explains nothing", func(s *scene) { s.Run.DiscardReason = reason.HoldExpired; s.unreadable() }, "failed unverified", ""},

		{"half a renewal is made again", halfApplied, retrying, "No single run"},
		{"half a renewal comes before a doubt", func(s *scene) { halfApplied(s); inDoubt(s) }, retrying, "No single run"},
		{"unless its new target had no effect", func(s *scene) { s.rotation.HalfApplied = true }, noEffect, ""},
		{"a spent target alone is no cause to retry", func(s *scene) { s.rotation.Bump.NeedsNewTarget = true }, noEffect, ""},
		{"another's failed apply is", inDoubt, retrying, "does not prove"},
		{"also if our plan was then empty", func(s *scene) { inDoubt(s); s.discardedFor(reason.NoEffect) }, retrying, "does not prove"},
		{"a target that cannot be proven comes before an unreadable plan", func(s *scene) { s.rotation.Bump.Unprovable = true; s.unreadable() }, retrying, "does not prove"},
		{"an unreadable plan that was applied is not green", (*scene).unreadable, "failed unverified", "could not read"},

		{"no changes is no success", func(s *scene) { s.delivers(); s.seen.Phase = remote.PhaseNoChanges }, noEffect, "No *_wo_version argument rose"},
		{"nor is a plan without a delivery", func(s *scene) { s.delivers(); s.resources(replica); s.discardedFor(reason.NoEffect) }, noEffect, "argument on " + replica + " rose"},
		{"nor a delivery to some of the resources", func(s *scene) { s.resources(role, replica) }, noEffect, role + ", but not to " + replica},
	})
}

func TestDiscardedByPerson(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) bool { return proof.DiscardedByPerson(ws.Run, s.seen) }, []row[bool]{
		{"wobump had no reason to discard it", func(s *scene) { s.discardedFor("") }, true},
		{"it had one", func(s *scene) { s.discardedFor(reason.HoldExpired) }, false},
		{"a cancellation is no discard", ended(remote.PhaseCanceled), false},
	})
}
