package declare_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
)

func TestResume(t *testing.T) {
	const removed = "db canceled/binding_removed, "
	failed := func(code reason.Code) func(*scene) {
		return func(s *scene) {
			r := s.Bump(s.db, 8)
			r.State, r.Reason = record.Failed, code
		}
	}
	canceled := func(s *scene) {
		s.db.Canceled = &record.CanceledChange{Fault: reason.Fault{Reason: reason.WasCanceled}}
	}
	byHand := func(s *scene) { s.Open(s.db).Trigger = record.ByHand }
	table(t, func(s *scene) string { return clauses(s.rotations(), when(s.db.Canceled != nil, "behind")) }, []row{
		{"a binding that was up to date starts no run", files(), files(db), ""},
		{"a change that the removal canceled is opened again", all(pending, files()), files(db), removed + "db pending/debounce"},
		{"a rotation that failed for the removal is retried", all(failed(reason.BindingRemoved), files()), files(db), "db running/retrying needs-target"},
		{"a rotation goes on under the new settings", all(bumped, files()), files(manual(db)), "db running/queued manual"},
		{"a person's discard stays", all(failed(reason.RunDiscarded), files()), files(db), "db failed/run_discarded"},
		{"a person's cancel stays", all(canceled, files()), files(db), "behind"},
		{"a producer makes the renewal that was asked of it", all(producing, byHand, files()), files(renewing(db, 1)), removed + "db pending/checking"},
		{"a consumer's manual rotation becomes a mere change for a producer", all(byHand, files()), files(renewing(db, 1)), removed + "db pending/debounce"},
		{"a renewal ends if the binding returns without renew", all(renewalOpen, files()), files(db), removed + "db canceled/not_due"},
	})
}

func TestResumedBindingKeepsWhatItHadSeen(t *testing.T) {
	s := newScene()
	s.db.Landed = true
	all(fromAPI, unbind(db), files(db))(s)
	equal(t, "stored", s.stored(), "db from file; binding.removed by ann, binding.added; list")
	equal(t, "seen", s.db.Seen, record.Seen{AdoptBefore: hourAgo, Generation: 2, AwaitsListing: true})
	equal(t, "landed", s.db.Landed, true)
	equal(t, "checked", s.db.CheckedAt, time.Time{})
}

func TestResumedChangeIsTheOneThatWasCanceled(t *testing.T) {
	s := newScene()
	canceled := s.Open(s.db)
	canceled.ChangedAt, canceled.HalfApplied = hourAgo, true
	all(files(), files(db))(s)
	r := s.UnbumpedOf(s.db.ID)
	equal(t, "rotation", words(string(r.Trigger), at("changed", r.ChangedAt), at("version", r.NewVersionAt), when(r.HalfApplied, "half-applied")),
		"event changed -1h0m0s version -1m0s half-applied")
}
