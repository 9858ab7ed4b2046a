package declare_test

import (
	"testing"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
)

func TestInheritance(t *testing.T) {
	const removed = "db canceled/binding_removed"
	elsewhere, unlike := db, app
	elsewhere.Workspace, unlike.Workspace = "sql-prod", "sql-prod"
	failed := func(code reason.Code) func(*scene) {
		return func(s *scene) {
			r := s.Bump(s.db, 8)
			r.State, r.Reason, r.Discarded = record.Failed, code, code == reason.RunDiscarded
		}
	}
	canceled := func(s *scene) {
		s.db.Canceled = &record.CanceledChange{Fault: reason.Fault{Reason: reason.WasCanceled}}
	}
	byHand := func(s *scene) { s.Open(s.db).Trigger = record.ByHand }
	table(t, func(s *scene) string {
		return clauses(s.rotations(), when(s.Configured()[0].Canceled != nil, "behind"))
	}, []row{
		{"a change passes to another variable in the workspace", pending, files(app), removed + ", app pending/debounce"},
		{"to the same variable in another workspace", pending, files(elsewhere), removed + ", db pending/debounce"},
		{"not to a binding that shares neither", pending, files(unlike), removed},
		{"also if the right binding was added first", all(fromAPI, pending, bind(app)), unbind(db), removed + ", app pending/debounce"},
		{"and back if the edit is undone", all(pending, files(app)), files(db), removed + ", app canceled/binding_removed, db pending/debounce"},
		{"a removed binding is inherited once", all(pending, files(app)), files(app, settings("late")), removed + ", app pending/debounce"},
		{"a binding that returns goes on", all(failed(reason.BindingRemoved), files()), files(db), "db running/retrying needs-target"},
		{"a discarded change starts no run", failed(reason.RunDiscarded), files(app), "db failed/run_discarded; behind"},
		{"nor does a canceled one", canceled, files(app), "behind"},
		{"a cancellation passes on beside a failed rotation", all(failed(reason.RunErrored), canceled), files(app), "db failed/run_errored, app pending/debounce; behind"},
		{"a producer makes the renewal of the one before it", all(producing, byHand), files(renewing(app, 1)), removed + ", app pending/checking"},
		{"a consumer's manual rotation becomes a mere change", byHand, files(renewing(app, 1)), removed + ", app pending/debounce"},
	})
}
