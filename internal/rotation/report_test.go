package rotation_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
)

func TestEntries(t *testing.T) {
	s := newScene()
	running(s)
	s.rotation.FreezeID = "id-000"
	s.tx.Move(s.rotation, record.Progress{State: record.Pending, Reason: reason.Frozen, Message: "Frozen."}, ann, record.RotationRetried)
	s.tx.RecordFault(s.db, nil, &reason.Fault{Reason: reason.LocalExecution, Message: "Local."})
	s.tx.Record(record.Entry{Workspace: "App-Prod"})

	equal(t, "of a rotation", s.tx.Audit[0], record.Entry{
		ID: "id-002", At: now, Actor: "ann", ManualReason: "leak", Action: record.RotationRetried, State: record.Pending, Reason: reason.Frozen, Message: "Frozen.",
		RotationID: "id-001", RunID: "run-1", FreezeID: "id-000", From: new(int64(7)), To: new(int64(8)), SecretVersion: "v1",
		BindingID: s.db.ID, Secret: "kv-prod/db", Workspace: "db-prod", Resolved: recordtest.Home,
	})
	equal(t, "of a binding", s.tx.Audit[1], record.Entry{
		ID: "id-003", At: now, Actor: "wobump", Action: record.BindingBroken, Reason: reason.LocalExecution, Message: "Local.",
		BindingID: s.db.ID, Secret: "kv-prod/db", Workspace: "db-prod", Resolved: recordtest.Home,
	})
	equal(t, "of a workspace that was not looked up", s.tx.Audit[2].Resolved, ref.ResolvedWorkspace{Key: "app-prod", Name: "App-Prod"})
}

func (s *scene) notices() (text string) {
	for _, n := range s.tx.Notices {
		text = clauses(text, words(string(n.Kind), string(n.Reason)))
	}
	return text
}

func broken(s *scene) { s.db.Fault = &reason.Fault{Reason: reason.LocalExecution} }

// mended has people told of db's fault, which then goes away.
func mended(s *scene) { broken(s); s.unit.Announce(); s.db.Fault = nil }

func TestAnnounce(t *testing.T) {
	table(t, asIs, func(s *scene) string {
		s.tx.Announce(5 * time.Minute)
		return clauses(s.notices(), when(s.tx.Wake[s.Key], "wake"))
	}, []row{
		{"a rotation on its way is no news", running, ""},
		{"a failed rotation is news", failed, "rotation.failed run_errored"},
		{"a broken binding is news", broken, "binding.broken local_execution"},
		{"each is told once", func(s *scene) { failed(s); broken(s); s.unit.Announce() }, ""},
		{"a recovery is left to the binding's workspace", mended, "wake"},
	})
}

func TestWorkspaceAnnounces(t *testing.T) {
	table(t, asIs, func(s *scene) string { s.unit.Announce(); return s.notices() }, []row{
		{"all that a transaction does", failed, "rotation.failed run_errored"},
		{"a binding's recovery", mended, "binding.recovered"},
		{"a recovery only once", func(s *scene) { mended(s); s.unit.Announce() }, ""},
	})
}

func TestNoticeHasAnIDAndATime(t *testing.T) {
	s := newScene()
	broken(s)
	s.unit.Announce()
	equal(t, "notice", words(s.tx.Notices[0].ID, at("at", s.tx.Notices[0].At)), "id-001 at now")
}
