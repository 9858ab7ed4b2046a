package rotation_test

import (
	"testing"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// home returns the workspace as HCP Terraform shows it.
func (s *scene) home() *remote.Workspace { return s.snapshot.Lookups["db-prod"].Workspace }

func TestCheckStoresTheFirstLook(t *testing.T) {
	s := newScene()
	s.unit.Workspace, s.db.Workspace = record.Workspace{}, ref.ResolvedWorkspace{Key: s.Key}
	pending(s)
	s.unit.Check(s.snapshot)
	equal(t, "workspace", s.unit.Workspace, record.Workspace{
		URL: "https://tfe.test/db-prod", LookedAt: now, CheckedAt: now, Counters: map[string]record.CounterHistory{"db_version": {Highest: 7, Floor: 7}},
		Code: record.Code{CompareDue: true}, Sighting: record.Sighting{Name: "db-prod", Configuration: "cv-1", Run: record.RunStatus{ID: "run-0"}},
	})
	equal(t, "the binding's workspace", s.db.Workspace, recordtest.Home)
	equal(t, "the rotation's workspace", s.rotation.Workspace, recordtest.Home)
}

func TestACheckWithoutNewsLeavesTheBindingAsItIs(t *testing.T) {
	s := newScene()
	s.db.CheckedAt = hourAgo
	before := *s.db
	s.unit.Check(s.snapshot)
	equal(t, "binding", *s.db, before)
	equal(t, "last check", s.LastCheck(s.db), now)
}

func TestCheckStoresFaults(t *testing.T) {
	unanswered := func(s *scene) {
		s.db.CheckedAt, s.db.Outage = hourAgo, &reason.Fault{Reason: reason.TerraformUnavailable}
	}
	wasLocal := func(s *scene) { s.db.Fault = &reason.Fault{Reason: reason.LocalExecution, Since: hourAgo} }
	const unchecked = "checked -1h0m0s; outage terraform_unavailable"
	table(t, unanswered, func(s *scene) string {
		s.unit.Check(s.snapshot)
		return clauses(at("checked", s.LastCheck(s.db)), fault("fault", s.db.Fault), fault("outage", s.db.Outage), s.audit())
	}, []row{
		{"a check that passes ends the outage", asIs, "checked now"},
		{
			"the most basic fault is stored", func(s *scene) { s.home().Local, s.snapshot.Variables = true, nil },
			"checked now; fault local_execution since now; binding.broken/local_execution",
		},
		{"a fault that lasts keeps its time, and is no news", func(s *scene) { wasLocal(s); s.home().Local = true }, "checked now; fault local_execution since -1h0m0s"},
		{
			"another fault is news", func(s *scene) { wasLocal(s); s.snapshot.Variables = nil },
			"checked now; fault variable_missing since now; binding.broken/variable_missing",
		},
		{"the end of a fault is news", wasLocal, "checked now; binding.mended/local_execution"},
		{"a workspace that is not found is a fault", func(s *scene) {
			s.snapshot.Lookups["db-prod"] = remote.Lookup{Failure: &remote.Failure{Kind: remote.Forbidden}}
		}, "checked now; fault workspace_not_found since now; binding.broken/workspace_not_found"},
		{"a look that did not read the variables is no check", func(s *scene) { s.snapshot.Checked = false }, unchecked},
		{"a look that began before the binding was stored is no check", func(s *scene) { s.snapshot.Lookups = nil }, unchecked},
	})
}

func TestCheckFollowsANameToAnotherWorkspace(t *testing.T) {
	s := newScene()
	running(s)
	s.rotation.RunURL, s.db.Lowered = s.RunURL("run-1"), &reason.Fault{Reason: reason.CounterLowered}
	s.Open(s.db)
	s.set(s.db, 20)
	s.home().ID = "ws-fedcba9876543210"
	s.unit.Check(s.snapshot)

	other := ref.ResolvedWorkspace{Key: "ws-fedcba9876543210", Name: "db-prod"}
	equal(t, "workspaces", []ref.ResolvedWorkspace{s.db.Workspace, s.Rotations[0].Workspace, s.Rotations[1].Workspace}, []ref.ResolvedWorkspace{other, other, other})
	equal(t, "the rotation starts again", s.rotations(), "db pending/checking, db pending/debounce")
	equal(t, "what is left of the old workspace", words(s.rotation.RunID, s.rotation.RunURL, at("checked", s.db.CheckedAt), fault("lowered", s.db.Lowered)), "")
	equal(t, "the old workspace's counter", s.counter(), "highest 8 floor 8 base 7 in-flight[8]")
}

// TestCheckObservesCounters starts with db's counter at its target, 8.
func TestCheckObservesCounters(t *testing.T) {
	const queued, unchanged = "db running/queued 7→8", "; highest 8 floor 8 base 7 in-flight[8]"
	wasLowered := func(s *scene) { s.db.Lowered = &reason.Fault{Reason: reason.CounterLowered, Since: hourAgo} }
	unwritten := func(s *scene) {
		s.rotation.Bump.Written, s.Counters["db_version"] = false, record.CounterHistory{Highest: 8, Floor: 7, Base: 7, InFlight: []int64{8}}
	}
	table(t, bumped, func(s *scene) string {
		s.unit.Check(s.snapshot)
		return clauses(s.stored(), s.counter(), fault("db", s.db.Lowered))
	}, []row{
		{"a target that is seen is written, and the new floor", unwritten, queued + unchanged},
		{"a target that is not seen stays unwritten", func(s *scene) { unwritten(s); s.set(s.db, 7) }, queued + " unwritten; highest 8 floor 7 base 7 in-flight[8]"},
		{
			"a lower number is news", func(s *scene) { s.set(s.db, 5) },
			queued + "; binding.counter_lowered/counter_lowered" + unchanged + "; db counter_lowered since now",
		},
		{"a lower number is news only once", func(s *scene) { wasLowered(s); s.set(s.db, 5) }, queued + unchanged + "; db counter_lowered since -1h0m0s"},
		{"a number that is put back is no longer lowered", wasLowered, queued + unchanged},
		{"a bump that is being taken back is not lowered", func(s *scene) { s.StartRun(s.rotation); s.judge(ownSecret); s.set(s.db, 7) }, queued + unchanged},
		{"a look that did not read the variables observes nothing", func(s *scene) { s.set(s.db, 5); s.snapshot.Checked = false }, queued + unchanged},
		{"a missing variable is not a lowered one", func(s *scene) { s.snapshot.Variables = nil }, queued + "; binding.broken/variable_missing" + unchanged},
		{"a higher number becomes the target, and is not in doubt", func(s *scene) {
			s.set(s.db, 12)
			s.rotation.Bump.InDoubt, s.rotation.Bump.Unprovable = []string{"role.db"}, true
		}, "db running/queued 7→12; counter.bumped; highest 12 floor 12 base 7 in-flight[8 12]"},
		{"our run keeps the target that it was created with", func(s *scene) { s.StartRun(s.rotation); s.set(s.db, 12) }, queued + "; highest 12 floor 12 base 7 in-flight[8]"},
		{"a higher number that another counter may deliver is no target", func(s *scene) {
			s.Counters["smtp_version"] = record.CounterHistory{InFlight: []int64{12}}
			s.set(s.db, 12)
		}, queued + " needs-target; highest 12 floor 12 base 7 in-flight[8]"},
		{"another counter that is set to the target spoils it", func(s *scene) { s.bind("smtp", 8) }, queued + " needs-target unprovable" + unchanged},
	})
}
