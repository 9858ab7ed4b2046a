package manual_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
)

// A scene starts as a pending rotation of db, and a plain request.
type scene struct {
	*recordtest.Workspace
	db       *record.Binding
	rotation *record.Rotation
	request  manual.Request
}

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace()}
	s.db = s.Bind("db", "db_version")
	s.rotation = s.Open(s.db)
	return s
}

func (s *scene) is(state record.State) { s.rotation.State = state }

// run gives the rotation a target and our run.
func (s *scene) run() *record.Run {
	s.rotation.State, s.rotation.Bump = record.Running, &record.Bump{To: 8}
	return s.StartRun(s.rotation)
}

// replan holds the run for drift elsewhere, and asks for a targeted one.
func (s *scene) replan() *record.Run {
	s.run().Verdict = &record.Verdict{Hold: reason.UnrelatedChanges, Elsewhere: true}
	s.rotation.State, s.rotation.Reason, s.request.Targeted = record.Held, reason.UnrelatedChanges, true
	return s.Run
}

// planErrored has the rotation wait for its retry after an errored plan, and asks for a targeted one.
func (s *scene) planErrored() {
	s.rotation.State, s.rotation.PlanErrored, s.rotation.Bump = record.Running, true, &record.Bump{To: 8, RetryAt: s.Now.Add(time.Hour)}
	s.db.LastPlan.Addresses, s.request.Targeted = []string{"a.b"}, true
}

// wantRefusal expects a StateError that says something, or no error if that is empty.
func wantRefusal(t *testing.T, err error, says string) {
	t.Helper()
	refusal, _ := errors.AsType[record.StateError](err)
	if (err == nil) != (says == "") || !strings.Contains(string(refusal), says) {
		t.Errorf("got %v, want the refusal %q", err, says)
	}
}

// Each row starts from db's producer on db_version and its consumer on app_version, which both match.
func TestBindings(t *testing.T) {
	for _, tt := range []struct {
		name        string
		wholeSecret bool
		prepare     func(*scene)
		want        []string
	}{
		{"a secret alone goes only to its producer", true, func(*scene) {}, []string{"db_version"}},
		{"with a workspace it goes to all that match", false, func(*scene) {}, []string{"app_version", "db_version"}},
		{"a removed producer leaves it to the consumers", true, func(s *scene) { s.db.RemovedAt = s.Now }, []string{"app_version"}},
		{"so does a producer that does not match", true, func(s *scene) { delete(s.Bindings, s.db.ID) }, []string{"app_version"}},
		{"a producer outside the scope leaves none", true, func(s *scene) { s.db.Workspace.Name = "sql-prod" }, nil},
		{"any other binding outside it is left out", false, func(s *scene) { s.db.Workspace.Name = "sql-prod" }, []string{"app_version"}},
		{"a secret without a producer goes to each binding", true, func(s *scene) { s.Bind("smtp", "a"); s.Bind("smtp", "b") }, []string{"db_version", "a", "b"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			s.Produce(s.db, schedule.Schedule{})
			s.Bind("db", "app_version").ProducerID = s.db.ID
			tt.prepare(s)
			var got []string
			bindings, _ := manual.Bindings(s.ReadOnly(t).Rows, manual.Request{Scope: ref.Scope{"db-*"}, WholeSecret: tt.wholeSecret})
			for _, b := range bindings {
				got = append(got, b.Settings.Counter.Variable)
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestCanRetry(t *testing.T) {
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		refusal string
	}{
		{"a failed rotation can", func(s *scene) { s.is(record.Failed) }, ""},
		{"a blocked one can", func(s *scene) { s.is(record.Blocked) }, ""},
		{"a failed one can as targeted, in a freeze too", func(s *scene) { s.replan(); s.is(record.Failed); s.Freeze(time.Time{}) }, ""},
		{"a pending one cannot", func(*scene) {}, "is pending. Only a failed or blocked rotation"},
		{"a running one cannot", func(s *scene) { s.run() }, "is running"},
		{"an applied one cannot", func(s *scene) { s.is(record.Applied) }, "is applied"},
		{"a canceled one cannot", func(s *scene) { s.is(record.Canceled) }, "is canceled"},

		{"one whose binding was removed cannot", func(s *scene) { s.is(record.Failed); s.db.RemovedAt = s.Now }, "has been removed"},
		{"it can while our run still carries it", func(s *scene) { s.run(); s.is(record.Blocked); s.db.RemovedAt = s.Now }, ""},
		{"its state is named before the removal", func(s *scene) { s.is(record.Superseded); s.db.RemovedAt = s.Now }, "is superseded"},

		{"one that waits after an errored plan can as targeted", (*scene).planErrored, ""},
		{"untargeted it keeps waiting", func(s *scene) { s.planErrored(); s.request.Targeted = false }, "is running"},
		{"so it does once its next run exists", func(s *scene) { s.planErrored(); s.run() }, "is running"},
		{"without addresses it would run untargeted", func(s *scene) { s.planErrored(); s.is(record.Failed); s.db.LastPlan.Addresses = nil }, "which addresses"},
		{"so would a renewal", func(s *scene) { s.planErrored(); s.rotation.Settings.Renew = &schedule.Schedule{} }, "needs a whole plan"},
		{"one held for drift elsewhere can as targeted", func(s *scene) { s.replan() }, ""},
		{"it cannot untargeted", func(s *scene) { s.replan(); s.request.Targeted = false }, "or apply only the rotation: wobump retry id-"},
		{"one held for a person to confirm cannot", func(s *scene) { s.replan(); s.rotation.Reason = reason.ManualApply }, "Confirm or discard the run in HCP Terraform."},
		{"targeting is not offered where it cannot help", func(s *scene) { s.replan().Verdict.Elsewhere = false; s.request.Targeted = false }, "in HCP Terraform."},
		{"drift on the rotated resource stays in a targeted run", func(s *scene) { s.replan().Verdict.Elsewhere = false }, "Targeting cannot help"},
		{"a freeze refuses a targeted retry", func(s *scene) { s.replan(); s.Freeze(time.Time{}) }, "is frozen"},
		{"the rotation's override does not pass on to it", func(s *scene) { s.replan(); s.rotation.Override.UpTo = s.Freeze(time.Time{}).ID }, "is frozen"},
		{"a freeze elsewhere does not matter", func(s *scene) { s.replan(); s.Freeze(time.Time{}).Workspace = "app-*" }, ""},
		{"that targeting has failed is said before the freeze", func(s *scene) { s.replan().Targets = []string{"a.b"}; s.Freeze(time.Time{}) }, "Targeting cannot help"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			tt.prepare(s)
			wantRefusal(t, manual.CanRetry(s.ReadOnly(t), s.rotation, s.request), tt.refusal)
		})
	}
}

func TestCanCancel(t *testing.T) {
	produces := func(s *scene) { s.rotation.Settings.Renew = &schedule.Schedule{} }
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		refusal string
	}{
		{"a pending rotation can", func(*scene) {}, ""},
		{"a blocked one can", func(s *scene) { s.is(record.Blocked) }, ""},
		{"one with a target cannot", func(s *scene) { s.run() }, "The counter has been raised"},
		{"a canceled one cannot", func(s *scene) { s.is(record.Canceled) }, "already canceled"},
		{"its end is named before its target", func(s *scene) { s.run(); s.is(record.Failed) }, "already failed"},
		{"a renewal that has not begun can", produces, ""},
		{"a half applied renewal cannot", func(s *scene) { produces(s); s.rotation.HalfApplied = true }, "only a part of this renewal"},
		{"its target is named before that", func(s *scene) { produces(s); s.rotation.HalfApplied = true; s.run() }, "The counter has been raised"},
		{"it can once renew is removed", func(s *scene) { s.rotation.HalfApplied = true }, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			tt.prepare(s)
			s.ReadOnly(t)
			wantRefusal(t, manual.CanCancel(s.rotation), tt.refusal)
		})
	}
}
