package rotation

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
)

// serverSkew is how far HCP Terraform's clock may lag ours. Runs are ordered by their place in
// the list; times only bound a search.
const serverSkew = 5 * time.Minute

// Reviewed says how far other people's runs have been looked at. Run lists are scarce, so one is
// spent only when this has become out of date.
type Reviewed struct {
	CurrentRun string `json:"current_run,omitempty"`
	// Unfinished is the oldest run in the queue that had not ended.
	Unfinished string `json:"unfinished,omitempty"`
}

// A History is a workspace's latest runs.
type History struct {
	// Runs are newest first.
	Runs []RunStatus
	// Cut is set if the list ends before it has reached every bump.
	Cut bool
	// Plans has, by run id, those that PlansWanted asked for.
	Plans map[string]Reading
}

// WantsReview reports whether the workspace's runs must be listed. If it says no, and names a run,
// they must be listed once that run has ended.
func (u *WorkspaceUnit) WantsReview(w *Workspace) (now bool, after string) {
	if u.Run != nil || len(u.undelivered()) == 0 {
		return false, ""
	}
	return w.CurrentRun != u.Reviewed.CurrentRun, u.Reviewed.Unfinished
}

// Reaches reports whether a list of runs, newest first, goes back to every undelivered bump.
func (u *WorkspaceUnit) Reaches(runs []RunStatus) bool { return len(u.beyond(runs)) == 0 }

// beyond returns the undelivered rotations whose bump may be older than all of a list's runs.
func (u *WorkspaceUnit) beyond(runs []RunStatus) []*Rotation {
	return lists.Keep(u.undelivered(), func(r *Rotation) bool { return len(r.Bump.since(runs)) == len(runs) })
}

// since returns the runs, newest first, that may carry the bump and have not been accounted for.
func (b *Bump) since(runs []RunStatus) []RunStatus {
	end := slices.IndexFunc(runs, func(st RunStatus) bool { return st.ID == b.After })
	if end < 0 {
		end = slices.IndexFunc(runs, func(st RunStatus) bool { return st.CreatedAt.Before(b.At.Add(-serverSkew)) })
	}
	if end < 0 {
		return runs
	}
	return runs[:end]
}

// concerned returns the undelivered rotations on which the ith run of a list bears.
func (u *WorkspaceUnit) concerned(runs []RunStatus, i int) []*Rotation {
	if st := runs[i]; st.Phase != PhaseApplied && !st.FailedApply() || u.Run != nil && u.Run.ID == st.ID {
		return nil
	}
	return lists.Keep(u.undelivered(), func(r *Rotation) bool { return i < len(r.Bump.since(runs)) })
}

// PlansWanted returns the runs of a list whose plans are needed to credit them.
func (u *WorkspaceUnit) PlansWanted(runs []RunStatus) []RunStatus {
	var wanted []RunStatus
	for i, st := range runs {
		if len(u.concerned(runs, i)) > 0 {
			wanted = append(wanted, st)
		}
	}
	return wanted
}

// Review credits other people's runs, in a workspace that has none of ours.
func (u *WorkspaceUnit) Review(w *Workspace, h History) {
	u.credit(u.outcomes(h))
	u.advance(h.Runs, w.CurrentRun)
}

// An outcome is one ended run, and what its plan did for the rotations that it carried.
type outcome struct {
	run     RunStatus
	ours    bool
	carried []*Rotation
	Deliveries
}

// outcomes returns those of a history, oldest first.
func (u *WorkspaceUnit) outcomes(h History) []outcome {
	var all []outcome
	if h.Cut {
		// Any of the runs out of reach may have failed.
		all = append(all, outcome{run: RunStatus{Phase: PhaseErrored, Confirmed: true}, carried: u.beyond(h.Runs), Deliveries: Deliveries{Unreadable: true}})
	}
	for i, st := range slices.Backward(h.Runs) {
		if reading, ok := h.Plans[st.ID]; ok {
			carried := u.concerned(h.Runs, i)
			deliveries, _ := u.inspect(reading, carried)
			all = append(all, outcome{run: st, carried: carried, Deliveries: deliveries})
		}
	}
	return all
}

// credit takes ended runs, ours or not. All failed applies count before any proof, so that a run
// proves a rotation only if it makes up for each of them.
func (u *WorkspaceUnit) credit(outcomes []outcome) {
	u.spoil(outcomes)
	for _, o := range outcomes {
		for _, r := range o.carried {
			if o.run.Phase == PhaseApplied && r.undelivered() && r.provenBy(o.run, o.Deliveries) {
				u.land(r, o)
			}
		}
	}
}

// spoil spends the targets that a failed apply carried, and those of a renewal that was applied in part.
func (u *WorkspaceUnit) spoil(outcomes []outcome) {
	for _, o := range outcomes {
		for _, r := range o.carried {
			if o.run.FailedApply() || o.run.Phase == PhaseApplied && r.tornBy(o.run, o.Deliveries) {
				r.Bump.Spent, r.Bump.Owed, r.Bump.Unprovable = true, lists.Union(r.Bump.Owed, o.To[r.ID]), r.Bump.Unprovable || o.Unreadable
				r.Torn = r.Torn || r.Settings.Produces() && (len(o.To[r.ID]) > 0 || o.Unreadable)
			}
		}
	}
}

// succeeded makes a rotation applied.
func (l *Ledger) succeeded(r *Rotation, ours bool) {
	if sent := "Terraform sent the secret to " + phrase.List(r.Resources, 5); ours {
		l.move(r, Applied, "", sent+".")
	} else {
		l.move(r, Applied, OtherRun, sent+", in a run that somebody else started.")
	}
	if b := l.Bindings[r.BindingID]; b != nil {
		b.Landed = true
		if b.Dropped != nil && b.Dropped.RotationID < r.ID {
			b.Dropped = nil
		}
	}
}

// land takes the run that proves a rotation.
func (u *WorkspaceUnit) land(r *Rotation, o outcome) {
	r.RunID, r.RunURL, r.Resources, r.ConfirmedBy = o.run.ID, u.runURL(o.run.ID), o.To[r.ID], u.confirmer(o.run)
	if r.Settings.Produces() {
		u.awaitVersion(r, o)
	} else {
		u.succeeded(r, o.ours)
	}
	t := u.tally(r.Settings.Counter)
	t.Base = r.Bump.To
	// After a targeted run, the counter's other resources have yet to rise to the number.
	if !o.run.Targeted && !slices.ContainsFunc(u.onCounter(r.Settings.Counter), (*Rotation).undelivered) {
		t.InFlight = nil
	}
}

// advance moves each bump past the runs that have ended, up to the first that has not.
func (u *WorkspaceUnit) advance(runs []RunStatus, currentRun string) {
	u.Reviewed = Reviewed{CurrentRun: currentRun}
	oldest := -1
	for _, r := range u.undelivered() {
		passing := true
		for i, st := range slices.Backward(r.Bump.since(runs)) {
			if passing = passing && st.Phase.Final(); passing {
				r.Bump.After = st.ID
			}
			if !st.Phase.Final() && st.Phase != PhaseSaved && i > oldest {
				oldest, u.Reviewed.Unfinished = i, st.ID
			}
		}
	}
}
