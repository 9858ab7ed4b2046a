package proof_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

// These runs were created at the time of the bump. The one named before was the workspace's current run then.
var (
	before      = run("before", remote.PhaseApplied)
	applied     = run("applied", remote.PhaseApplied)
	discarded   = run("discarded", remote.PhaseDiscarded)
	waiting     = run("waiting", remote.PhaseWaiting)
	planning    = run("planning", remote.PhasePlanning)
	saved       = run("saved", remote.PhaseSaved)
	failedPlan  = run("failedPlan", remote.PhaseErrored)
	failedApply = remote.Run{ID: "failedApply", Phase: remote.PhaseErrored, Confirmed: true, CreatedAt: recordtest.Now}
)

func run(id string, phase remote.Phase) remote.Run {
	return remote.Run{ID: id, Phase: phase, CreatedAt: recordtest.Now}
}

// older returns an applied run from some time before the bump.
func older(by time.Duration) remote.Run {
	return remote.Run{ID: "older", Phase: remote.PhaseApplied, CreatedAt: recordtest.Now.Add(-by)}
}

// lists sets the workspace's runs, newest first.
func (s *scene) lists(runs ...remote.Run) { s.history.Runs = runs }

func listed(runs ...remote.Run) func(*scene) { return func(s *scene) { s.lists(runs...) } }

func TestWantsReview(t *testing.T) {
	type review struct {
		now      bool
		afterRun string
	}
	wantsReview := func(_ *scene, ws *record.WorkspaceRows) (r review) {
		r.now, r.afterRun = proof.WantsReview(ws, &remote.Workspace{CurrentRun: "theirs"})
		return r
	}
	recordtest.Answers(t, newScene, wantsReview, []row[review]{
		{"a new current run may have carried a bump", func(s *scene) { s.Run = nil }, review{now: true}},
		{"a run that was reviewed costs no second list", func(s *scene) { s.Run, s.Reviewed.CurrentRun = nil, "theirs" }, review{}},
		{"until it has ended", func(s *scene) { s.Run, s.Reviewed = nil, record.Reviewed{CurrentRun: "theirs", Unfinished: "queued"} }, review{afterRun: "queued"}},
		{"our own run ends first", asItIs, review{}},
		{"no bump is left to carry", func(s *scene) { s.Run, s.rotation.State = nil, record.Applied }, review{}},
	})
}

func TestWantsHistory(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) bool { return proof.WantsHistory(ws, s.seen) }, []row[bool]{
		{"ours has landed its members", asItIs, false},
		{"an earlier bump that it left is no cause", func(s *scene) { s.earlier() }, false},
		{"it waited behind another", func(s *scene) { s.Run.Waited = true }, true},
		{"it fell short for one member", func(s *scene) { s.Run.Members = append(s.Run.Members, s.earlier().ID) }, true},
		{"it had no changes", ended(remote.PhaseNoChanges), true},
		{"it had no delivery", func(s *scene) { s.discardedFor(reason.NoEffect) }, true},
		{"it was discarded for another reason", func(s *scene) { s.discardedFor(reason.HoldExpired) }, false},
		{"it errored", ended(remote.PhaseErrored), false},
	})
}

func TestReaches(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) bool { return proof.Reaches(ws, s.history.Runs) }, []row[bool]{
		{"the list has the last run before the bump", listed(applied, before), true},
		{"it ends sooner", listed(applied), false},
		{"it has a run that is older than the clocks can differ", listed(older(5*time.Minute + 1)), true},
		{"its oldest is not quite so old", listed(older(5 * time.Minute)), false},
		{"it reaches only one of two bumps", func(s *scene) { s.lists(before); s.earlier().Bump.ReviewedUpTo = "ancient" }, false},
	})
}

func TestPlansWanted(t *testing.T) {
	wanted := func(s *scene, ws *record.WorkspaceRows) string {
		var ids []string
		for _, run := range proof.PlansWanted(ws, s.history.Runs) {
			ids = append(ids, run.ID)
		}
		return strings.Join(ids, " ")
	}
	recordtest.Answers(t, newScene, wanted, []row[string]{
		{"a run counts once it has begun to apply", listed(waiting, applied, failedPlan, discarded, failedApply), "applied failedApply"},
		{"also while we have no run", func(s *scene) { s.lists(applied); s.Run = nil }, "applied"},
		{"ours has been read already", func(s *scene) { s.lists(s.seen, applied, before) }, "applied"},
		{"a run from before the bump does not count", listed(applied, before, failedApply), "applied"},
		{"without that run, the time bounds the search", listed(applied, older(time.Hour)), "applied"},
		{"with it, the place comes before the time", listed(older(time.Hour), before), "older"},
	})
}

// ranWith lists somebody's applied run of a configuration. The one that was read is cv-1.
func (s *scene) ranWith(configuration string) {
	run := applied
	run.Configuration, s.Code.Configuration = configuration, "cv-1"
	s.lists(run, before)
}

func TestOutcomes(t *testing.T) {
	outcomes := func(s *scene, ws *record.WorkspaceRows) string {
		h := s.history
		h.Plans = map[string]proof.Reading{applied.ID: proof.Read(s.plan, ws.Rotations), failedApply.ID: {}}
		var all []string
		for _, o := range proof.Outcomes(ws, h) {
			for _, r := range o.Carried {
				effect := "misses"
				switch {
				case slices.Contains(o.Unverified, r) && o.Spoils(r):
					effect = "had other code for"
				case o.Lands(r):
					effect = "lands"
				case o.Spoils(r) && o.Unreadable:
					effect = "spoils"
				}
				all = append(all, fmt.Sprint(cmp.Or(o.Run.ID, "unseen"), " ", effect, " ", r.Settings.Counter))
			}
		}
		return strings.Join(all, ", ")
	}
	recordtest.Answers(t, newScene, outcomes, []row[string]{
		{"somebody's run has delivered the bump", listed(waiting, applied, before), "applied lands db_version"},
		{"the oldest run comes first", listed(applied, failedApply, before), "failedApply spoils db_version, applied lands db_version"},
		{"a run carries every bump before it", func(s *scene) { s.lists(applied, before); s.earlier() }, "applied lands db_version, applied misses api_version"},
		{"and none after it", func(s *scene) { s.lists(applied, before); s.earlier().Bump.ReviewedUpTo = applied.ID }, "applied lands db_version"},
		{"a run of the code that was read", func(s *scene) { s.ranWith("cv-1"); s.Verified(s.db, "") }, "applied lands db_version"},
		{"a run of other code", func(s *scene) { s.ranWith("cv-0"); s.Verified(s.db, "") }, "applied had other code for db_version"},
		{"is no worse than unread code", func(s *scene) { s.ranWith("cv-0") }, "applied lands db_version"},
		{"a run with variables of its own", func(s *scene) {
			s.ranWith("cv-1")
			s.Verified(s.db, "")
			s.history.Runs[0].OwnVariables = true
		}, "applied had other code for db_version"},
		{"a run of code that is known to be wrong", func(s *scene) { s.ranWith("cv-1"); s.Verified(s.db, reason.WrongSecret) }, "applied had other code for db_version"},
		{"a list that ends is no cause for doubt", listed(applied), "applied lands db_version"},
		{"one that was cut may hide a failed apply", func(s *scene) { s.lists(applied); s.history.Cut = true }, "unseen spoils db_version, applied lands db_version"},
		{"but not for a bump that it reaches", func(s *scene) {
			s.lists(before)
			s.history.Cut, s.earlier().Bump.ReviewedUpTo = true, "ancient"
		}, "unseen spoils api_version"},
	})
}

func TestReviewedUpTo(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, _ *record.WorkspaceRows) string {
		return proof.ReviewedUpTo(s.rotation.Bump, s.history.Runs)
	}, []row[string]{
		{"nothing is new", listed(before, applied), "before"},
		{"runs that have ended are done with", listed(applied, discarded, before), "applied"},
		{"one that has not is looked at again, with all after it", listed(applied, waiting, discarded, before), "discarded"},
		{"so is a saved plan", listed(applied, saved, before), "before"},
	})
}

func TestUnfinished(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) string { return proof.Unfinished(ws, s.history.Runs) }, []row[string]{
		{"all have ended", listed(applied, discarded, before), ""},
		{"the oldest in the queue is watched", listed(waiting, planning, applied, before), "planning"},
		{"a saved plan is outside the queue", listed(waiting, saved, before), "waiting"},
		{"a run from before the bump does not carry it", listed(before, planning), ""},
		{"it is enough to carry the oldest bump", func(s *scene) { s.lists(applied, planning, before); s.earlier().Bump.ReviewedUpTo = applied.ID }, "planning"},
	})
}
