package proof

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// ServerSkew is how far HCP Terraform's clock may lag ours. Runs are ordered by their place in
// the list, so times only bound a search.
const ServerSkew = 5 * time.Minute

// A History is a workspace's latest runs.
type History struct {
	// Runs are newest first.
	Runs []remote.Run
	// Cut is set if the list ends before it has reached every bump.
	Cut bool
	// Plans has, by run id, those that [PlansWanted] asked for.
	Plans map[string]Reading
}

// WantsReview reports whether a workspace's runs must be listed, since somebody's may have carried a
// bump. If it says no and names a run, they must be listed once that run has ended.
func WantsReview(ws *record.WorkspaceRows, w *remote.Workspace) (now bool, afterRun string) {
	if ws.Run != nil || len(ws.Undelivered()) == 0 {
		return false, ""
	}
	return w.CurrentRun != ws.Reviewed.CurrentRun, ws.Reviewed.Unfinished
}

// WantsHistory reports whether other runs must be looked at now that ours has ended. One may have
// delivered what ours did not, or have failed in a way that spoils our proof.
func WantsHistory(ws *record.WorkspaceRows, run remote.Run) bool {
	switch {
	case ws.Run.Waited:
		return true
	case run.Phase == remote.PhaseApplied:
		return !lists.All(ws.Members(), Ours(ws, run).Lands)
	}
	return run.Phase == remote.PhaseNoChanges || ws.Run.DiscardReason == reason.NoEffect
}

// Reaches reports whether a list of runs, newest first, goes back to every undelivered bump.
func Reaches(ws *record.WorkspaceRows, runs []remote.Run) bool { return len(olderThan(ws, runs)) == 0 }

// olderThan returns the undelivered rotations whose bump may be older than all of a list's runs.
func olderThan(ws *record.WorkspaceRows, runs []remote.Run) []*record.Rotation {
	return lists.Keep(ws.Undelivered(), func(r *record.Rotation) bool { return len(unreviewed(r.Bump, runs)) == len(runs) })
}

// unreviewed returns the runs, newest first, that may carry a bump and have not been accounted for.
func unreviewed(b *record.Bump, runs []remote.Run) []remote.Run {
	end := slices.IndexFunc(runs, func(run remote.Run) bool { return run.ID == b.ReviewedUpTo })
	if end < 0 {
		end = slices.IndexFunc(runs, func(run remote.Run) bool { return run.CreatedAt.Before(b.At.Add(-ServerSkew)) })
	}
	if end < 0 {
		return runs
	}
	return runs[:end]
}

// carriedBy returns the undelivered rotations that the ith run of a list carried, if that is
// somebody else's and has begun to apply.
func carriedBy(ws *record.WorkspaceRows, runs []remote.Run, i int) []*record.Rotation {
	run := runs[i]
	ours := ws.Run != nil && ws.Run.ID == run.ID
	if ours || !run.MayHaveChanged() {
		return nil
	}
	return lists.Keep(ws.Undelivered(), func(r *record.Rotation) bool { return i < len(unreviewed(r.Bump, runs)) })
}

// PlansWanted returns the runs of a list whose plans are needed for their outcomes.
func PlansWanted(ws *record.WorkspaceRows, runs []remote.Run) (wanted []remote.Run) {
	for i, run := range runs {
		if len(carriedBy(ws, runs, i)) > 0 {
			wanted = append(wanted, run)
		}
	}
	return wanted
}

// Outcomes returns those of other people's runs in a history, oldest first.
func Outcomes(ws *record.WorkspaceRows, h History) (all []Outcome) {
	if h.Cut {
		// Any run beyond the end of the list may have been a failed apply.
		failed := remote.Run{Phase: remote.PhaseErrored, Confirmed: true}
		all = append(all, Outcome{Run: failed, Carried: olderThan(ws, h.Runs), Deliveries: record.Deliveries{Unreadable: true}})
	}
	for i, run := range slices.Backward(h.Runs) {
		if reading, ok := h.Plans[run.ID]; ok {
			carried := carriedBy(ws, h.Runs, i)
			deliveries, _ := Inspect(ws, reading, carried)
			unverified := lists.Keep(carried, func(r *record.Rotation) bool { return deliveries.MayDeliver(r) && mayHaveSentOtherValue(ws, r, run) })
			o := Outcome{Run: run, Carried: carried, Unverified: unverified, Deliveries: deliveries}
			o.Bypassed = bypassed(ws, o)
			all = append(all, o)
		}
	}
	return all
}

// mayHaveSentOtherValue reports whether a run may have sent a rotation something other than its secret: the code does so, or the
// run had another configuration or other variables than those that the binding matches.
func mayHaveSentOtherValue(ws *record.WorkspaceRows, r *record.Rotation, run remote.Run) bool {
	b := ws.Binding(r.BindingID)
	verified := b != nil && b.Code.Result == code.Matches && !b.Settings.DisregardsCode
	return ws.SendsWrongValue(r) || verified && (run.OwnVariables || run.Configuration != "" && run.Configuration != ws.Code.Configuration)
}

// ReviewedUpTo returns the newest run of a list that a bump need not look at again. A run that has
// not ended must be looked at again, and so must all after it.
func ReviewedUpTo(b *record.Bump, runs []remote.Run) string {
	upTo := b.ReviewedUpTo
	for _, run := range slices.Backward(unreviewed(b, runs)) {
		if !run.Phase.Final() {
			break
		}
		upTo = run.ID
	}
	return upTo
}

// Unfinished returns the oldest run in the queue that carries an undelivered bump, or "".
func Unfinished(ws *record.WorkspaceRows, runs []remote.Run) string {
	carrying := 0
	for _, r := range ws.Undelivered() {
		carrying = max(carrying, len(unreviewed(r.Bump, runs)))
	}
	for _, run := range slices.Backward(runs[:carrying]) {
		if !run.Phase.Final() && run.Phase != remote.PhaseSaved {
			return run.ID
		}
	}
	return ""
}
