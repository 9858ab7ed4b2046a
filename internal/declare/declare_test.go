package declare_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/declare"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

func TestFiles(t *testing.T) {
	manualByDefault := func(s *scene) {
		declare.Files(s.tx, binding.Configuration{Defaults: binding.Options{Apply: binding.ApplyManual}})
	}
	failed := func(s *scene) { s.Bump(s.db, 8).State = record.Failed }
	table(t, (*scene).stored, []row{
		{"the same files change nothing", asIs, files(db), "db from file"},
		{"a new binding has its secret listed, and starts no run", asIs, files(db, app), "app from file, db from file; binding.added; list"},
		{
			"new settings reach the rotations that are on their way", all(failed, pending), files(manual(db)),
			"db from file manual; db failed/queued manual, db pending/debounce manual; binding.changed",
		},
		{"a removal cancels a rotation without a target", pending, files(), "db canceled/binding_removed; binding.removed, rotation.canceled"},
		{"one that has a target goes on", bumped, files(), "db running/queued; binding.removed"},
		{"nothing passes to a binding with another id", pending, files(app), "app from file; db canceled/binding_removed; binding.removed, rotation.canceled, binding.added; list"},
		{"a binding is removed once", files(), files(), ""},
		{"a reload never removes a binding from the API", fromAPI, files(), "db from api"},
		{"new defaults reach a binding from the API", fromAPI, manualByDefault, "db from api manual; binding.changed"},
	})
}

func TestWhenBothDeclareABinding(t *testing.T) {
	overruled := all(fromAPI, files(manual(db)))
	clashing := all(fromAPI, producing, files(renewing(app, 1)))
	const clash = "app from file overruled second_producer since now, db from api produces"
	table(t, (*scene).stored, []row{
		{"the API's settings stay in force", fromAPI, files(manual(db)), "db from api overruled; binding.overruled"},
		{"the overruling is news only once", overruled, files(manual(db)), "db from api overruled"},
		{"the file may give up", overruled, files(), "db from api"},
		{"once the API's is deleted, the file's go on", overruled, unbind(db), "db from file manual; binding.changed by ann, binding.changed by ann"},
		{"a file's second producer is broken", all(fromAPI, producing), files(renewing(app, 1)), clash + "; binding.added, binding.broken by wobump; list"},
		{
			"the clash keeps its time", all(clashing, func(s *scene) { s.Binding(app.BindingID()).Clash.Since = hourAgo }), files(renewing(app, 1)),
			"app from file overruled second_producer since -1h0m0s, db from api produces",
		},
		{
			"once the API's is deleted, it is the producer", clashing, unbind(db),
			"app from file produces; binding.removed by ann, binding.changed by ann, binding.mended by wobump; list",
		},
	})
}

func TestNewBindingAdoptsUpToNow(t *testing.T) {
	s := newScene()
	files(db, app)(s)
	equal(t, "binding", *s.Binding(app.BindingID()), record.Binding{
		ID: app.BindingID(), Settings: app, Source: binding.FromFile, Workspace: ref.ResolvedWorkspace{Key: "db-prod", Name: "db-prod"},
		StoredAt: now, Seen: record.Seen{AdoptBefore: now},
	})
}

func TestEditMakesACheckDue(t *testing.T) {
	table(t, func(s *scene) string { return at("checked", s.db.CheckedAt) }, []row{
		{"not if nothing has changed", asIs, files(db), "checked now"},
		{"for new settings", asIs, files(manual(db)), ""},
		{"for a broken binding, which may have been mended", func(s *scene) { s.db.Fault = &reason.Fault{} }, files(db), ""},
	})
}

func TestEditMakesAVerdictOnTheCodeDue(t *testing.T) {
	table(t, func(s *scene) string { return fmt.Sprint(s.db.Code.SettingsChanged) }, []row{
		{"not if nothing has changed", asIs, files(db), "false"},
		{"for new settings", asIs, files(manual(db)), "true"},
		{"for a binding that returns", files(), files(db), "true"},
	})
}

func TestAuditNamesTheSettings(t *testing.T) {
	table(t, func(s *scene) string { return s.tx.Audit[0].Message }, []row{
		{"of a binding from the API", asIs, bind(manual(app)), "The binding's counter is app. Now apply: manual; hold_timeout: none."},
		{"not of one from a file", asIs, files(db, manual(app)), "The binding's counter is app."},
		{"that have changed", asIs, files(manual(db)), "The binding's settings changed. Now apply: manual; hold_timeout: none."},
	})
}

func TestRemoval(t *testing.T) {
	told := record.Trouble{Kind: record.NoticeBroken}
	kind := func(n record.Notice) string { return string(n.Kind) }
	table(t, func(s *scene) string {
		return clauses(at("removed", s.db.RemovedAt), each(s.tx.Notices, kind), when(s.db.Notified == told, "still told"))
	}, []row{
		{"of a healthy binding is no news", asIs, files(), "removed now"},
		{"ends a trouble that people were told of", func(s *scene) { s.db.Notified = told }, files(), "removed now; binding.removed"},
		{"also a rotation's", func(s *scene) { s.Open(s.db).Notified = told }, files(), "removed now; binding.removed"},
		{"keeps its time", all(files(), func(s *scene) { s.Now = now.Add(time.Hour) }), files(), "removed now"},
	})
}
