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

// stillCarried ends the message of a rotation whose run was stopped.
func stillCarried(r *record.Rotation) string {
	return " The counter stays raised, so the next run in the workspace sends the secret. To send it now: " + phrase.Retry(r.ID)
}

// Conclude decides on a member of our ended run that has not landed.
func Conclude(ws *record.WorkspaceRows, r *record.Rotation, ours Outcome) Conclusion {
	switch phase := ours.Run.Phase; {
	case phase == remote.PhaseErrored:
		return afterError(ws, r, ours)
	case phase == remote.PhaseCanceled:
		return failed(reason.RunCanceled, "Somebody canceled the run."+stillCarried(r))
	case phase == remote.PhaseDiscarded && ws.Run.DiscardReason != reason.NoEffect:
		return afterDiscard(ws, r)
	case ws.SendsWrongValue(r):
		return queued("The run's code sent a value that is not the secret. Fix the code, and wobump starts a new run by itself.")
	case r.HalfApplied && r.Bump.NeedsNewTarget:
		return tryAgain(r, ws.Now.Add(retryDelay(r)), "No single run has sent the new password to the vault and to every other resource that the counter feeds.", "")
	case len(r.Bump.InDoubt) > 0 || r.Bump.Unprovable:
		return tryAgain(r, ws.Now.Add(retryDelay(r)), "The run does not prove that the secret was sent. "+
			"Either another run with this number failed or had unverified code, or another counter was set to this number.", "")
	case ours.Unreadable:
		return failed(reason.Unverified, "The run was applied, but wobump could not read its plan, so wobump does not know whether the secret was sent. "+
			"Check the run in HCP Terraform, and fix what made the plan unreadable."+phrase.ThenRetry(r.ID))
	}
	return failed(reason.NoEffect, noEffect(r.Settings, ours.To[r.ID])+phrase.ThenRetry(r.ID))
}

// DiscardedByPerson reports whether somebody other than wobump has discarded our run.
func DiscardedByPerson(ours *record.Run, run remote.Run) bool {
	return run.Phase == remote.PhaseDiscarded && ours.DiscardReason == ""
}

func afterDiscard(ws *record.WorkspaceRows, r *record.Rotation) (c Conclusion) {
	switch why := ws.Run.DiscardReason; why {
	case "":
		c = failed(reason.RunDiscarded, "Somebody discarded the run in HCP Terraform. "+
			"The counter stays raised, but wobump will not apply a run that sends this secret until you ask it to. To send the secret: "+phrase.Retry(r.ID))
	case reason.Frozen:
		c = queued("The freeze that stopped the run has ended. A new run starts by itself.")
		if c.StoppedByFreeze = true; ws.Frozen(r) {
			c.Progress = r.Progress()
		}
	case reason.UnrelatedChanges:
		c = queued("The plan had other changes, so wobump discarded the run. A targeted run with only the rotation starts by itself.")
		c.Replan = ws.Run.Verdict.Addresses()
	case reason.HoldExpired:
		c = failed(why, "Nobody confirmed the held run within hold_timeout, so wobump discarded it."+stillCarried(r))
	case reason.RunReplaced:
		c = failed(why, "A manual rotation replaced the held run. "+
			"The counter stays raised, so the next run in the workspace sends this secret too. If no run starts, retry: "+phrase.Retry(r.ID))
	case reason.RunRefused:
		c = failed(why, "wobump asked for a run with auto-apply off, but the run was created with auto-apply on, so wobump discarded it. "+
			"Turn auto-apply off in the workspace."+phrase.ThenRetry(r.ID))
	default:
		c = queued("wobump discarded the run, because it was not safe to apply (" + string(why) + "). A new run starts by itself.")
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

// tryAgain has another run follow at a time, unless the retries are used up. A shortcut, if there is one, is a sentence
// that ends with a better command than a plain retry.
func tryAgain(r *record.Rotation, at time.Time, why, shortcut string) Conclusion {
	retries := r.Settings.Retries
	if r.Errors >= retries {
		end := phrase.ThenRetry(r.ID)
		if shortcut != "" {
			end = " Then retry." + shortcut
		}
		gaveUp := fmt.Sprintf("wobump has used all its automatic retries (retries: %d).", retries)
		if retries == 0 {
			gaveUp = "Automatic retries are off for this binding."
		}
		return failed(reason.RunErrored, fmt.Sprintf("%s %s Open the run in HCP Terraform, and fix the cause.%s", why, gaveUp, end))
	}
	message := fmt.Sprintf("%s Retry %d of %d starts by itself at %s, with a new number.%s", why, r.Errors+1, retries, phrase.Time(at), shortcut)
	return Conclusion{Progress: record.Progress{State: record.Running, Reason: reason.Retrying, Message: message}, RetryAt: at}
}

func noEffect(s binding.Settings, delivered []string) string {
	missed := phrase.List(s.Missed(delivered), 5)
	if len(delivered) > 0 {
		return fmt.Sprintf("The run sent the secret to %s, but not to %s. Use %s in the *_wo_version argument there too, or correct the binding's resources.",
			phrase.List(delivered, 5), missed, s.Counter)
	}
	if missed != "" {
		missed = " on " + missed
	}
	return fmt.Sprintf("No *_wo_version argument%s rose to the new number, so the secret was not sent. "+
		"Check that the code passes %s unchanged to a *_wo_version argument, that nothing sets the counter back, and that the state does not have a higher number.", missed, s.Counter)
}
