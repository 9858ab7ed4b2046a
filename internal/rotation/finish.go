package rotation

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/schedule"
)

// deliveries are those of our run. One that ended without a plan to judge has none.
func (run *Run) deliveries(st RunStatus) Deliveries {
	if run.Verdict == nil {
		return Deliveries{Unreadable: st.Confirmed && st.Phase != PhaseNoChanges}
	}
	return run.Verdict.Deliveries
}

// WantsHistory reports whether other runs must be looked at before our ended run is credited:
// one may have delivered what ours did not, or have failed in a way that spoils our proof.
func (u *WorkspaceUnit) WantsHistory(st RunStatus) bool {
	if st.Phase == PhaseApplied {
		d := u.Run.deliveries(st)
		return u.Run.Waited || slices.ContainsFunc(u.members(), func(r *Rotation) bool { return !r.provenBy(st, d) })
	}
	return u.Run.Waited || st.Phase == PhaseNoChanges || u.Run.Ending == NoEffect
}

// Finish credits our ended run, and decides what becomes of the rotations that it did not prove.
// The history is nil unless it was wanted, and harmful bumps must have been restored.
func (u *WorkspaceUnit) Finish(st RunStatus, h *History) {
	run := u.Run
	st.Confirmed = st.Confirmed || run.Approved
	outcomes := []outcome{{run: st, ours: true, carried: u.undelivered(), Deliveries: run.deliveries(st)}}
	if h == nil {
		h = &History{Runs: []RunStatus{st}}
	}
	u.credit(append(outcomes, u.outcomes(*h)...))
	// Runs after ours may carry numbers that we have not read yet, so the next look judges them again.
	u.advance(h.Runs[max(0, slices.IndexFunc(h.Runs, func(listed RunStatus) bool { return listed.ID == st.ID })):], st.ID)

	// Consumers wait for a renewal, and a failed apply may have written a version.
	for _, r := range lists.Keep(u.undelivered(), func(r *Rotation) bool { return r.Settings.Produces() }) {
		u.relist(r.Settings.Secret, Turn{Begun, u.Now})
	}
	if u.WantsRestore(st) {
		u.takeBack()
	}
	for _, r := range u.members() {
		u.conclude(r, st)
	}
	u.Run = nil
	// Unless we discarded the run for another, the slot goes back to the workspaces that wait.
	if run.Ending == "" || run.Ending == NoEffect {
		u.Slot = SlotNone
	}
}

// conclude takes a member of our ended run that has not landed.
func (u *WorkspaceUnit) conclude(r *Rotation, st RunStatus) {
	const stillCarried = " The counter stays raised, so the next run in the workspace carries it; or retry."
	run := u.Run
	discardedFor := func(reason Reason) bool { return st.Phase == PhaseDiscarded && run.Ending == reason }
	switch {
	case st.Phase == PhaseErrored:
		u.tryAgain(r, "The run errored.")
	case st.Phase == PhaseCanceled:
		u.move(r, Failed, RunCanceled, "Somebody canceled the run."+stillCarried)
	case discardedFor(""):
		r.Declined = true
		u.move(r, Failed, RunDiscarded, "Somebody discarded the run. The counter stays raised, and wobump holds any run that would deliver it. Retry to deliver it.")
	case st.Phase == PhaseDiscarded && run.Ending.Harmful():
		u.move(r, Running, Queued, "The run would have done harm ("+string(run.Ending)+"). A new run follows.")
	case discardedFor(Frozen):
		if r.Bump.Shelved = true; !u.frozen(r) {
			u.move(r, Running, Queued, "A freeze stopped the run, and has ended. A new run follows.")
		}
	case discardedFor(UnrelatedChanges):
		r.Bump.Replan = run.Verdict.addressesDelivered()
		u.move(r, Running, Queued, "The plan held other changes, so a run that targets only the rotation follows.")
	case discardedFor(HoldExpired):
		u.move(r, Failed, HoldExpired, "Nobody confirmed the held run within hold_timeout, so wobump discarded it."+stillCarried)
	case discardedFor(RunReplaced):
		u.move(r, Failed, RunReplaced, "A manual rotation took the place of the held run. The next run in the workspace carries this bump; if none is on its way, retry.")
	case discardedFor(RunRefused):
		u.move(r, Failed, RunRefused, "The server created the run with auto-apply on, against wobump's request, so wobump discarded it. Turn auto-apply off in the workspace, then retry.")
	case r.Torn && r.Bump.Spent:
		u.tryAgain(r, "No one run has sent the new password to the vault and to all else that the counter feeds.")
	case len(r.Bump.Owed) > 0 || r.Bump.Unprovable:
		u.tryAgain(r, "The run is no proof: another failed while it applied this number, or another counter was set to it.")
	case run.deliveries(st).Unreadable:
		u.move(r, Failed, Unverified, "The run was applied, but wobump could not read its plan, so it cannot say that the secret was sent. Look at the run; mend what kept the plan unreadable, and retry.")
	default:
		u.move(r, Failed, NoEffect, noEffectMessage(r, run.deliveries(st).To[r.ID]))
	}
}

// tryAgain arranges a run with a new target, each time after four times the wait, until the
// retries are used up.
func (u *WorkspaceUnit) tryAgain(r *Rotation, why string) {
	if r.Errors >= r.Settings.Retries {
		u.move(r, Failed, RunErrored, fmt.Sprintf("%s No retry is left (retries: %d). Read the run's log in HCP Terraform, mend the cause, and retry.", why, r.Settings.Retries))
		return
	}
	delay := r.Settings.RetryDelay
	for range min(r.Errors, 32) {
		delay = schedule.Times(delay, 4)
	}
	r.Errors++
	r.Bump.Spent, r.Bump.RetryAt = true, u.Now.Add(delay)
	u.move(r, Running, Retrying, fmt.Sprintf("%s Retry %d of %d follows at %s, with a new target.", why, r.Errors, r.Settings.Retries, phrase.Time(r.Bump.RetryAt)))
}

func noEffectMessage(r *Rotation, delivered []string) string {
	if len(delivered) > 0 {
		return fmt.Sprintf("The run delivered to %s, but not to %s. Wire those to %s, or correct the binding's resources; then retry.",
			phrase.List(delivered, 5), phrase.List(r.missed(delivered), 5), r.Settings.Counter)
	}
	where := ""
	if len(r.Settings.Resources) > 0 {
		where = " on " + phrase.List(r.missed(nil), 5)
	}
	return fmt.Sprintf("No version attribute%s rose to the target, so nothing was sent. See that %s feeds a *_wo_version argument unchanged, and that state does not hold a higher number; then retry.",
		where, r.Settings.Counter)
}
