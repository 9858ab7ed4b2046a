package proof

import (
	"fmt"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

// A Conclusion is what becomes of a member of our ended run that has not landed.
type Conclusion struct {
	record.Progress
	// RetryAt is set if another run follows then, with a new target.
	RetryAt time.Time
	// Replan is set if a run follows that is limited to these addresses.
	Replan []string
	// StoppedByFreeze is set if a freeze is why the run was discarded.
	StoppedByFreeze bool
	// Errored is set if the run errored. PlanErrored is then the new value of [record.Rotation.PlanErrored].
	Errored, PlanErrored bool
}

const stillCarried = " The counter stays raised, so the next run in the workspace carries it; or retry."

// Conclude decides on a member of our ended run that has not landed.
func Conclude(ws *record.WorkspaceRows, r *record.Rotation, ours Outcome) Conclusion {
	switch phase := ours.Run.Phase; {
	case phase == remote.PhaseErrored:
		return afterError(ws, r, ours)
	case phase == remote.PhaseCanceled:
		return failed(reason.RunCanceled, "Somebody canceled the run."+stillCarried)
	case phase == remote.PhaseDiscarded && ws.Run.DiscardReason != reason.NoEffect:
		return afterDiscard(ws, r)
	case ws.SendsWrongValue(r):
		return queued("The run's code sent another value than the secret. A new run follows once that is mended.")
	case r.HalfApplied && r.Bump.NeedsNewTarget:
		return tryAgain(r, ws.Now.Add(retryDelay(r)), "No one run has sent the new password to the vault and to all else that the counter feeds.")
	case len(r.Bump.InDoubt) > 0 || r.Bump.Unprovable:
		return tryAgain(r, ws.Now.Add(retryDelay(r)), "The run is no proof: another run had this number and failed or had unverified code, or another counter was set to it.")
	case ours.Unreadable:
		return failed(reason.Unverified, "The run was applied, but wobump could not read its plan, so it cannot say that the secret was sent. "+
			"Look at the run; mend what kept the plan unreadable, and retry.")
	}
	return failed(reason.NoEffect, noEffect(r.Settings, ours.To[r.ID]))
}

// DiscardedByPerson reports whether somebody other than wobump has discarded our run.
func DiscardedByPerson(ours *record.Run, run remote.Run) bool {
	return run.Phase == remote.PhaseDiscarded && ours.DiscardReason == ""
}

func afterDiscard(ws *record.WorkspaceRows, r *record.Rotation) (c Conclusion) {
	switch why := ws.Run.DiscardReason; why {
	case "":
		c = failed(reason.RunDiscarded, "Somebody discarded the run. The counter stays raised, and wobump holds any run that would deliver it. Retry to deliver it.")
	case reason.Frozen:
		c = queued("A freeze stopped the run, and has ended. A new run follows.")
		if c.StoppedByFreeze = true; ws.Frozen(r) {
			c.Progress = r.Progress()
		}
	case reason.UnrelatedChanges:
		c = queued("The plan held other changes, so a run that targets only the rotation follows.")
		c.Replan = ws.Run.Verdict.Addresses()
	case reason.HoldExpired:
		c = failed(why, "Nobody confirmed the held run within hold_timeout, so wobump discarded it."+stillCarried)
	case reason.RunReplaced:
		c = failed(why, "A manual rotation took the place of the held run. The next run in the workspace carries this bump; if none is on its way, retry.")
	case reason.RunRefused:
		c = failed(why, "The server created the run with auto-apply on, against wobump's request, so wobump discarded it. Turn auto-apply off in the workspace, then retry.")
	default:
		c = queued("The run would have done harm (" + string(why) + "). A new run follows.")
	}
	return c
}

func failed(code reason.Code, message string) Conclusion {
	return Conclusion{Progress: record.Progress{State: record.Failed, Reason: code, Message: message}}
}

func queued(message string) Conclusion {
	return Conclusion{Progress: record.Progress{State: record.Running, Reason: reason.Queued, Message: message}}
}

// retryDelay is four times as long before each retry.
func retryDelay(r *record.Rotation) time.Duration {
	delay := r.Settings.RetryDelay
	for range min(r.Errors, 32) {
		delay = schedule.Times(delay, 4)
	}
	return delay
}

// tryAgain has another run follow at a time, unless the retries are used up.
func tryAgain(r *record.Rotation, at time.Time, why string) Conclusion {
	retries := r.Settings.Retries
	if r.Errors >= retries {
		return failed(reason.RunErrored, fmt.Sprintf("%s No retry is left (retries: %d). Open the run in HCP Terraform, mend the cause, and retry.", why, retries))
	}
	message := fmt.Sprintf("%s Retry %d of %d follows at %s, with a new target.", why, r.Errors+1, retries, phrase.Time(at))
	return Conclusion{Progress: record.Progress{State: record.Running, Reason: reason.Retrying, Message: message}, RetryAt: at}
}

func noEffect(s binding.Settings, delivered []string) string {
	missed := phrase.List(s.Missed(delivered), 5)
	if len(delivered) > 0 {
		return fmt.Sprintf("The run delivered to %s, but not to %s. Wire those to %s, or correct the binding's resources; then retry.",
			phrase.List(delivered, 5), missed, s.Counter)
	}
	if missed != "" {
		missed = " on " + missed
	}
	return fmt.Sprintf("No version attribute%s rose to the target, so nothing was sent. "+
		"See that %s feeds a *_wo_version argument unchanged, that nothing sets it back, and that state does not hold a higher number; then retry.", missed, s.Counter)
}
