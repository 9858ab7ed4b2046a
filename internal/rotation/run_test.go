package rotation_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/follow"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

// prepared stores the marker of a run for db's bump, which HCP Terraform has not created yet.
func prepared(s *scene) { bumped(s); s.readOnce(); _, _ = s.unit.Prepare(s.snapshot, "user-wobump") }

// polling describes when our run is read next, and what keeps it from being read.
func (s *scene) polling() string {
	if s.Run == nil {
		return "no run"
	}
	return words(at("poll", s.Run.PollAt), when(s.Run.Outage != nil, "outage"), string(s.Run.Blocked), when(s.Run.Unwanted != "", "unwanted "+string(s.Run.Unwanted)))
}

func markers(n int) (all []record.Marker) {
	for i := range n {
		all = append(all, record.Marker{Text: fmt.Sprint("old-", i)})
	}
	return all
}

func TestPrepare(t *testing.T) {
	table(t, bumped, func(s *scene) string {
		s.readOnce()
		request, failure := s.unit.Prepare(s.snapshot, "user-wobump")
		text := words(when(request != nil, "request"), when(failure != nil, "failure"), when(s.Run == nil, "no run"))
		for _, r := range s.Members() {
			text = clauses(text, brief(r))
		}
		return text
	}, []row{
		{"a target that was read back gets a run", func(s *scene) { s.rotation.Bump.Written = false }, "request; db running/queued 7→8"},
		{"one run carries all that are ready", func(s *scene) { s.bump(s.smtp(), 4) }, "request; db running/queued 7→8; smtp running/queued 3→4"},
		{"one that came after the bump waits", func(s *scene) { s.Open(s.smtp()) }, "request; db running/queued 7→8"},
		{"a spoiled target gets none", func(s *scene) { s.rotation.Bump.NeedsNewTarget = true }, "no run"},
		{"a target that was frozen meanwhile gets none", func(s *scene) { s.Freeze(time.Time{}) }, "no run"},
		{"a write that did not hold is a failure", func(s *scene) { s.Counters, s.rotation.Bump.Written = nil, false; s.set(s.db, 7) }, "failure no run"},
		{"another counter that was lowered just now is a failure", func(s *scene) { smtp := s.smtp(); s.unit.Check(s.snapshot); s.set(smtp, 1) }, "failure no run"},
		{"one that was known to be lowered is none", func(s *scene) {
			s.Counters["smtp_version"] = record.CounterHistory{Floor: 5}
			s.smtp().Lowered = &reason.Fault{Reason: reason.CounterLowered}
		}, "request; db running/queued 7→8"},
	})
}

func TestPrepareKeepsTheLatestMarkers(t *testing.T) {
	s := newScene()
	s.Markers = markers(8)
	prepared(s)
	marker := record.Marker{Text: "id-003", Creator: "user-wobump"}
	equal(t, "the run's marker", s.Run.Marker, marker)
	equal(t, "markers", s.Markers, append(markers(8)[1:], marker))
}

func TestCreated(t *testing.T) {
	s := newScene()
	prepared(s)
	r := s.rotation
	r.Bump.Replan, r.Bump.StoppedByFreeze = []string{"role.db"}, true
	fail(s.bump(s.smtp(), 4))
	s.unit.Created(s.seen)
	equal(t, "stored", s.stored(), "db running/queued 7→8, smtp failed/run_errored 3→4; run.created")
	equal(t, "run", words(s.Run.ID, s.polling()), "run-1 poll +1s")
	equal(t, "rotation", words(r.RunID, r.RunURL, when(r.Bump.Ran, "ran")), "run-1 https://tfe.test/db-prod/runs/run-1 ran")
}

func TestRunCreatedWithAutoApplyIsDiscarded(t *testing.T) {
	s := newScene()
	prepared(s)
	s.seen.AutoApply, s.seen.Phase = true, remote.PhaseWaiting
	s.unit.Created(s.seen)
	equal(t, "act", s.unit.Follow(s.seen, follow.Queue{}), follow.Discard)
	s.finish(remote.PhaseDiscarded)
	equal(t, "rotation", s.rotations(), "db failed/run_refused 7→8")
}

func TestNotCreated(t *testing.T) {
	kind := func(k remote.FailureKind) func(*scene) {
		return func(s *scene) { s.failure.Kind, s.Run.PollAt = k, hourAgo }
	}
	const broken, refused = "db running/queued 7→8; binding.broken/permission_denied; no run", "db failed/run_refused 7→8; no run"
	table(t, prepared, func(s *scene) string {
		s.unit.NotCreated(&s.failure)
		return clauses(s.stored(), s.polling(), at("twins since", s.TwinsSince))
	}, []row{
		{"after an unclear answer the marker is looked for", kind(remote.Unclear), "db running/queued 7→8; poll +5s; twins since now"},
		{"a throttled request is made again", kind(remote.Throttled), "db running/queued 7→8; no run"},
		{"a token that is not accepted breaks the binding", kind(remote.Denied), broken},
		{"a missing permission breaks the binding", kind(remote.Forbidden), broken},
		{"a refusal fails the rotation", kind(remote.Refused), refused},
		{"a conflict fails the rotation", kind(remote.Conflict), refused},
	})
}

func TestSearched(t *testing.T) {
	table(t, prepared, func(s *scene) string {
		s.unit.Searched([]remote.Run{s.seen})
		return clauses(s.audit(), words(s.rotation.RunID, s.polling(), when(s.Run != nil && s.Run.Waited, "waited")), at("twins since", s.TwinsSince))
	}, []row{
		{"the run with our marker is ours", func(s *scene) { s.seen.Message = s.Run.Marker.Text }, "run.created; run-1 poll now waited; twins since now"},
		{"without one the rotation starts again", asIs, "no run; twins since now"},
	})
}

func TestSearchedKeepsTheLatestUnansweredMarkers(t *testing.T) {
	s := newScene()
	prepared(s)
	s.Unanswered = markers(100)
	want := slices.Concat(s.Unanswered[1:], []record.Marker{s.Run.Marker})
	s.unit.Searched(nil)
	equal(t, "unanswered", s.Unanswered, want)
}

func TestSawTwin(t *testing.T) {
	table(t, asIs, func(s *scene) string { s.unit.SawTwin(); return at("twins since", s.TwinsSince) }, []row{
		{"it starts the watch", asIs, "twins since now"},
		{"it renews one that is half over", func(s *scene) { s.TwinsSince = now.Add(-6 * time.Minute) }, "twins since now"},
		{"it leaves a fresh one", func(s *scene) { s.TwinsSince = minuteAgo }, "twins since -1m0s"},
	})
}

func TestDiscardedTwin(t *testing.T) {
	table(t, asIs, func(s *scene) string {
		s.unit.DiscardedTwin("run-2")
		e := s.tx.Audit[0]
		return words(s.audit(), e.RunID, "in", string(e.Workspace), e.Resolved.Key)
	}, []row{
		{"the entry names the workspace", asIs, "run.twin_discarded run-2 in db-prod " + recordtest.Home.Key},
		{"or its id, once no binding is left", func(s *scene) { clear(s.Bindings) }, "run.twin_discarded run-2 in " + recordtest.Home.Key + " " + recordtest.Home.Key},
	})
}

func TestJudge(t *testing.T) {
	targeted := func(s *scene) { s.Run.Targets = []string{"role.db"} }
	table(t, asIs, func(s *scene) string {
		s.judge(delivery, drift)
		return words(string(s.Run.Verdict.Hold), string(s.Run.Verdict.Discard), named("planned", s.rotation.Bump.Planned))
	}, []row{
		{"the verdict is stored, with the addresses delivered to", running, "unrelated_changes planned[role.db]"},
		{"they add to those of earlier plans", func(s *scene) { running(s); s.rotation.Bump.Planned = []string{"role.a"} }, "unrelated_changes planned[role.a role.db]"},
		{"an earlier bump gets them too", func(s *scene) { failed(s); s.StartRun(s.bump(s.smtp(), 4)) }, "unrelated_changes planned[role.db]"},
		{"a targeted plan counts for a consumer", func(s *scene) { running(s); targeted(s) }, "unrelated_changes planned[role.db]"},
		{"a whole plan counts for a renewal", func(s *scene) { producing(s); running(s) }, "secret_not_written planned[role.db]"},
		{"a targeted plan does not count for a renewal", func(s *scene) { producing(s); running(s); targeted(s) }, "manual_apply"},
	})
}

func TestJudgeWaitsFivePollsForAnAbsentPlan(t *testing.T) {
	s := newScene()
	running(s)
	for range 5 {
		s.unit.Judge(s.seen, proof.Reading{Absent: true})
		equal(t, "verdict", s.Run.Verdict, nil)
	}
	s.unit.Judge(s.seen, proof.Reading{Absent: true})
	equal(t, "hold", s.Run.Verdict.Hold, reason.PlanUnreadable)
}

func TestFollowRecordsSomebodyElsesConfirmation(t *testing.T) {
	ann := remote.User{ID: "user-ann", Name: "ann"}
	const byAnn = "run.confirmed_by_person by terraform:ann (user-ann)"
	confirms := func(by remote.User, phase remote.Phase) func(*scene) {
		return func(s *scene) { s.seen.Phase, s.seen.Confirmed, s.seen.Confirmer = phase, true, by }
	}
	afterOurs := func(by remote.User) func(*scene) {
		return func(s *scene) {
			s.Run.Approved, s.Run.Marker.Creator = true, "user-wobump"
			confirms(by, remote.PhaseApplying)(s)
		}
	}
	held := func(s *scene) {
		judged(s)
		s.judge(delivery, drift)
		s.seen.Phase, s.seen.Confirmed = remote.PhaseConfirmable, false
	}
	table(t, held, func(s *scene) string {
		// The second poll must add nothing.
		s.unit.Follow(s.seen, follow.Queue{})
		s.unit.Follow(s.seen, follow.Queue{})
		return s.audit()
	}, []row{
		{"nobody has confirmed", asIs, ""},
		{"a person has, and the run applies", confirms(ann, remote.PhaseApplying), byAnn},
		{"the run is applied already", confirms(ann, remote.PhaseApplied), byAnn},
		{"its apply has failed", confirms(ann, remote.PhaseErrored), byAnn},
		{"HCP Terraform may still name the person", confirms(remote.User{}, remote.PhaseApplying), ""},
		{"HCP Terraform names nobody", confirms(remote.User{}, remote.PhaseApplied), "run.confirmed_by_person by terraform:unknown"},
		{"a person was quicker than wobump", afterOurs(ann), byAnn},
		{"wobump's own is recorded before the call, and not again", afterOurs(remote.User{ID: "user-wobump"}), ""},
		{"nor if HCP Terraform names nobody", afterOurs(remote.User{}), ""},
		{"a discard is no confirmation", func(s *scene) { s.seen.Phase = remote.PhaseDiscarded }, ""},
	})
}

func TestFollow(t *testing.T) {
	acts := map[follow.Act]string{follow.Wait: "wait", follow.Apply: "apply", follow.Discard: "discard", follow.Finish: "finish"}
	table(t, judged, func(s *scene) string {
		s.seen.Phase = remote.PhaseConfirmable
		act := s.unit.Follow(s.seen, follow.Queue{})
		return clauses(words(acts[act], when(s.Run.Approved, "approved"), string(s.Run.DiscardReason)), s.audit())
	}, []row{
		{"the approval is stored before the apply", asIs, "apply approved; run.confirmed"},
		{"a second try adds no entry", func(s *scene) { s.Run.Approved = true }, "apply approved"},
		{"a held run is not approved", func(s *scene) { s.judge(delivery, drift) }, "wait"},
		{"the reason is stored before a discard", func(s *scene) { s.judge(drift) }, "discard no_effect"},
	})
}
