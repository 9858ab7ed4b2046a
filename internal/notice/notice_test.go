package notice_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/notice"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
)

var (
	now = recordtest.Now

	missing  = &reason.Fault{Reason: reason.VariableMissing, Message: "Create it."}
	disabled = &reason.Fault{Reason: reason.SecretDisabled}
	clash    = &reason.Fault{Reason: reason.SecondProducer}
	lowered  = &reason.Fault{Reason: reason.CounterLowered}
	outage   = &reason.Fault{Reason: reason.TerraformUnavailable}

	toldBroken  = record.Trouble{Kind: record.NoticeBroken, Reason: reason.VariableMissing}
	toldBlocked = record.Trouble{Kind: record.NoticeBlocked, Reason: reason.PermissionDenied}
	toldHeld    = record.Trouble{Kind: record.NoticeHeld, Reason: reason.UnrelatedChanges, RunID: "run-1"}
	toldFrozen  = record.Trouble{Kind: record.NoticeFrozen, Reason: reason.Frozen, FreezeID: "freeze-1"}
)

// A scene starts as a healthy binding of db, of which nobody has been told anything.
type scene struct {
	*recordtest.Workspace
	db *record.Binding
}

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace()}
	s.db = s.Bind("db", "db_version")
	return s
}

func (s *scene) vault(edit func(*record.SecretStatus)) { s.EditSecret(s.db, edit) }

func (s *scene) disable() { s.vault(func(v *record.SecretStatus) { v.Fault = disabled }) }

// awaitPerson makes db a producer that waits for a person.
func (s *scene) awaitPerson(code reason.Code) {
	s.Produce(s.db, schedule.Schedule{})
	s.db.Renewal.Fault = &reason.Fault{Reason: code}
}

// blocked adds a rotation of smtp on a variable, and people know that its write was refused.
func (s *scene) blocked(variable string) *record.Rotation {
	r := s.Bump(s.Bind("smtp", variable), 8)
	r.State, r.Reason, r.Notified = record.Blocked, reason.PermissionDenied, toldBlocked
	return r
}

// brief gives a notice's kind and reason, or "" for no news.
func brief(n *notice.News) string {
	if n == nil {
		return ""
	}
	return strings.TrimSpace(string(n.Kind) + " " + string(n.Reason))
}

func TestOfRotation(t *testing.T) {
	type rotation = record.Rotation
	overdue := now.Add(-15 * time.Minute)
	for _, tt := range []struct {
		name     string
		rotation rotation
		want     string
	}{
		{"waiting is no trouble", rotation{State: record.Pending, Reason: reason.Debounce}, ""},
		{"not for a quarter of an hour", rotation{State: record.Pending, Reason: reason.RunLimit, SilentSince: overdue.Add(1)}, ""},
		{"then it is, whatever the reason", rotation{State: record.Pending, Reason: reason.RunLimit, SilentSince: overdue}, "rotation.stuck run_limit"},
		{"also after an earlier trouble", rotation{State: record.Running, Reason: reason.Planning, SilentSince: overdue, Notified: toldBlocked}, "rotation.stuck planning"},
		{"but not again for each reason", rotation{State: record.Running, Reason: reason.Applying, SilentSince: overdue, Notified: record.Trouble{Kind: record.NoticeStuck}}, ""},
		{"a renewal that waits for its window locks nobody out", rotation{State: record.Pending, Reason: reason.OutsideWindow, SilentSince: overdue}, ""},
		{"an error that is being retried is left to OfError", rotation{State: record.Running, Reason: reason.Retrying}, ""},
		{"a short wait for a lock is none", rotation{State: record.Running, Reason: reason.WorkspaceLocked}, ""},
		{"a long wait for a lock is told", rotation{State: record.Running, Reason: reason.WorkspaceLocked, Stuck: true}, "rotation.stuck workspace_locked"},
		{"a hold is told", rotation{State: record.Held, Reason: reason.Policy}, "rotation.held policy"},
		{"a block is told", rotation{State: record.Blocked, Reason: reason.VariableMissing}, "rotation.blocked variable_missing"},
		{"a failure is told", rotation{State: record.Failed, Reason: reason.NoEffect}, "rotation.failed no_effect"},
		{"a freeze is told", rotation{State: record.Pending, Reason: reason.Frozen}, "rotation.frozen frozen"},
		{"a freeze is named before a long wait", rotation{State: record.Pending, Reason: reason.Frozen, Stuck: true}, "rotation.frozen frozen"},

		{"a hold is told once", rotation{State: record.Held, Reason: reason.UnrelatedChanges, RunID: "run-1", Notified: toldHeld}, ""},
		{"another run is told again", rotation{State: record.Held, Reason: reason.UnrelatedChanges, RunID: "run-2", Notified: toldHeld}, "rotation.held unrelated_changes"},
		{"another reason is told again", rotation{State: record.Held, Reason: reason.Policy, RunID: "run-1", Notified: toldHeld}, "rotation.held policy"},
		{"a discard of the held run is told", rotation{State: record.Failed, Reason: reason.RunDiscarded, RunID: "run-1", Notified: toldHeld}, "rotation.failed run_discarded"},
		{"a freeze is told once", rotation{State: record.Pending, Reason: reason.Frozen, FreezeID: "freeze-1", Notified: toldFrozen}, ""},
		{"another freeze is told again", rotation{State: record.Pending, Reason: reason.Frozen, FreezeID: "freeze-2", Notified: toldFrozen}, "rotation.frozen frozen"},

		{"moving again is no recovery", rotation{State: record.Running, Reason: reason.Applying, Notified: toldHeld}, ""},
		{"landing after a trouble is one", rotation{State: record.Applied, Notified: toldHeld}, "rotation.recovered"},
		{"so is landing by another's run", rotation{State: record.Applied, Reason: reason.OtherRun, Notified: toldHeld}, "rotation.recovered other_run"},
		{"being superseded is no recovery", rotation{State: record.Superseded, Notified: toldHeld}, "rotation.superseded"},
		{"being canceled is no recovery", rotation{State: record.Canceled, Reason: reason.BindingRemoved, Notified: toldBlocked}, "rotation.canceled binding_removed"},
		{"landing without a trouble is no news", rotation{State: record.Applied}, ""},
		{"being canceled without a trouble is no news", rotation{State: record.Canceled}, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s, r := newScene(), &tt.rotation
			r.CreatedAt, s.Rotations = now, append(s.Rotations, r)
			s.ReadOnly(t)
			news := notice.OfRotation(r, now)
			if got := brief(news); got != tt.want {
				t.Fatalf("got %q, want %q", got, tt.want)
			}
			if news != nil {
				told := *r
				told.Notified = news.Trouble
				if again := notice.OfRotation(&told, now); again != nil {
					t.Errorf("once that is remembered, %q follows", brief(again))
				}
			}
		})
	}
}

// canceled leaves db behind, by a change that was made some time ago.
func canceled(ago time.Duration) func(*scene) {
	return func(s *scene) {
		s.db.Canceled = &record.CanceledChange{Fault: reason.Fault{Reason: reason.WasCanceled, Since: now.Add(-ago)}}
	}
}

func TestNextAt(t *testing.T) {
	next := func(_ *scene, ws *record.WorkspaceRows) time.Time { return notice.NextAt(ws) }
	recordtest.Answers(t, newScene, next, []recordtest.Row[*scene, time.Time]{
		{"a healthy workspace has no news coming", func(*scene) {}, time.Time{}},
		{"a rotation will be overdue", func(s *scene) { s.Open(s.db) }, now.Add(14 * time.Minute)},
		{"a canceled change sooner", func(s *scene) { s.Open(s.db); canceled(10 * time.Minute)(s) }, now.Add(5 * time.Minute)},
		{"what is overdue already wakes nobody", canceled(time.Hour), time.Time{}},
	})
}

func TestOfBinding(t *testing.T) {
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		want    string
	}{
		{"a healthy binding is no news", func(*scene) {}, ""},
		{"a fault of the workspace is told", func(s *scene) { s.db.Fault = missing }, "binding.broken variable_missing"},
		{"a fault of the secret is told", (*scene).disable, "binding.broken secret_disabled"},
		{"a second producer is told", func(s *scene) { s.db.Clash = clash }, "binding.broken second_producer"},
		{"a lowered counter is told", func(s *scene) { s.db.Lowered = lowered }, "binding.counter_lowered counter_lowered"},
		{"a secret that awaits its renewal is told", func(s *scene) { s.awaitPerson(reason.RenewalDue) }, "binding.renewal_due renewal_due"},
		{"somebody else's version is told", func(s *scene) { s.awaitPerson(reason.ChangedOutside) }, "binding.changed_outside changed_outside"},
		{"a recreated resource is told", func(s *scene) { s.awaitPerson(reason.ResourceRecreated) }, "binding.resource_recreated resource_recreated"},
		{"a version that no run has sent is told", func(s *scene) { s.db.FirstDay = &record.FirstDay{Fault: &reason.Fault{Reason: reason.NeverDelivered}} }, "binding.never_delivered never_delivered"},
		{"unless a rotation is about to send it", func(s *scene) { s.db.FirstDay = &record.FirstDay{Fault: missing}; s.Open(s.db) }, ""},
		{"a canceled change is told once it has been behind for a quarter of an hour", canceled(15 * time.Minute), "binding.behind canceled"},
		{"and not before", canceled(15*time.Minute - 1), ""},
		{"nor while another rotation is under way", func(s *scene) { canceled(time.Hour)(s); s.Open(s.db) }, ""},
		{"an outage is left to the alerts", func(s *scene) { s.db.Outage = outage; s.vault(func(v *record.SecretStatus) { v.Outage = outage }) }, ""},
		{"a fault is told beside a rotation", func(s *scene) { s.db.Fault = missing; s.Open(s.db) }, "binding.broken variable_missing"},

		{"the workspace comes before the secret", func(s *scene) { s.db.Fault = missing; s.disable() }, "binding.broken variable_missing"},
		{"the secret comes before the counter", func(s *scene) { s.disable(); s.db.Lowered = lowered }, "binding.broken secret_disabled"},
		{"the counter comes before the renewal", func(s *scene) { s.db.Lowered = lowered; s.awaitPerson(reason.RenewalDue) }, "binding.counter_lowered counter_lowered"},

		{"a fault is told once", func(s *scene) { s.db.Fault, s.db.Notified = missing, toldBroken }, ""},
		{"the next fault is told when the first is mended", func(s *scene) { s.disable(); s.db.Notified = toldBroken }, "binding.broken secret_disabled"},
		{"the end of a fault is left to OfRecovery", func(s *scene) { s.db.Notified = toldBroken }, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			tt.prepare(s)
			if got := brief(notice.OfBinding(s.ReadOnly(t).Rows, s.db)); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestOfRemoval(t *testing.T) {
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		want    string
	}{
		{"a healthy binding goes quietly", func(*scene) {}, ""},
		{"so does one with a rotation in no trouble", func(s *scene) { s.Open(s.db) }, ""},
		{"the binding was in trouble", func(s *scene) { s.db.Notified = toldBroken }, "binding.removed"},
		{"its rotation was in trouble", func(s *scene) { s.Open(s.db).Notified = toldBlocked }, "binding.removed"},
		{"another binding's rotation was in trouble", func(s *scene) { s.blocked("db_version") }, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			tt.prepare(s)
			if got := brief(notice.OfRemoval(s.ReadOnly(t).Rows, s.db)); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

// Each row starts from a binding that people know to be broken, and whose check has just passed.
// MayHaveRecovered sees only the binding's own rows, and OfRecovery has the last word.
func TestMayHaveRecoveredAndOfRecovery(t *testing.T) {
	listed := func(ago time.Duration) func(*scene) {
		return func(s *scene) { s.vault(func(v *record.SecretStatus) { v.ListedAt = now.Add(-ago) }) }
	}
	for _, tt := range []struct {
		name           string
		prepare        func(*scene)
		may, recovered bool
	}{
		{"an adopted binding recovers", func(*scene) {}, true, true},
		{"a current binding recovers", func(s *scene) { s.db.Landed = true }, true, true},
		{"a rotation that has landed does not delay it", func(s *scene) { s.Bump(s.db, 8).State = record.Applied }, true, true},
		{"nobody was told of a trouble", func(s *scene) { s.db.Notified = record.Trouble{} }, false, false},
		{"it was removed", func(s *scene) { s.db.RemovedAt = now }, false, false},

		{"its workspace still has a fault", func(s *scene) { s.db.Fault = missing }, false, false},
		{"its secret has a fault", (*scene).disable, false, false},
		{"it is a second producer", func(s *scene) { s.db.Clash = clash }, false, false},
		{"its counter is lowered", func(s *scene) { s.db.Lowered = lowered }, false, false},
		{"its renewal waits for a person", func(s *scene) { s.awaitPerson(reason.RenewalDue) }, false, false},
		{"its rotation is pending", func(s *scene) { s.Open(s.db) }, false, false},
		{"its rotation is running", func(s *scene) { s.Bump(s.db, 8) }, false, false},
		{"its rotation has failed", func(s *scene) { s.Bump(s.db, 8).State = record.Failed }, false, false},
		{"its rotation was canceled", func(s *scene) { s.db.Canceled = &record.CanceledChange{} }, false, false},

		{"a check is due", func(s *scene) { s.db.CheckedAt = time.Time{} }, false, false},
		{"HCP Terraform does not answer", func(s *scene) { s.db.Outage = outage }, false, false},
		{"the vault does not answer", func(s *scene) { s.vault(func(v *record.SecretStatus) { v.Outage = outage }) }, false, false},
		{"its secret has not been listed for it", func(s *scene) { s.db.Seen.Generation = 0 }, false, false},
		{"the listing is three sweeps old", listed(15 * time.Minute), true, true},
		{"the listing is older", listed(15*time.Minute + 1), false, false},

		{"a write of its counter was refused", func(s *scene) { s.blocked("db_version") }, true, false},
		{"that write is about to be tried again", func(s *scene) { s.blocked("db_version").State = record.Running }, true, false},
		{"that rotation has landed", func(s *scene) { s.blocked("db_version").State = record.Applied }, true, true},
		{"that rotation has been frozen meanwhile", func(s *scene) { s.blocked("db_version").Notified.Kind = record.NoticeFrozen }, true, false},
		{"that rotation has got as far as a hold", func(s *scene) { r := s.blocked("db_version"); r.State, r.Notified = record.Held, toldHeld }, true, true},
		{"its own trouble was no refusal", func(s *scene) { s.blocked("db_version"); s.db.Notified.Reason = reason.SecretDisabled }, true, true},
		{"a write of another counter was refused", func(s *scene) { s.blocked("smtp_version") }, true, true},
		{"a neighbour's rotation is in no trouble", func(s *scene) { s.Open(s.Bind("smtp", "db_version")) }, true, true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			s.db.Notified = record.Trouble{Kind: record.NoticeBroken, Reason: reason.PermissionDenied}
			tt.prepare(s)
			ws := s.ReadOnly(t)
			may, news := notice.MayHaveRecovered(ws.Rows, s.db, ws.Limits.SweepInterval), notice.OfRecovery(ws, s.db)
			if may != tt.may || (news != nil) != tt.recovered {
				t.Errorf("may have recovered: %t, with the news %q; want %t, and recovered: %t", may, brief(news), tt.may, tt.recovered)
			}
		})
	}
}

// A row gives what differs between notices. Each of them also names the binding.
func TestWhatNewsCarries(t *testing.T) {
	held := func(s *scene) *record.Rotation {
		r := s.Bump(s.db, 8)
		r.State, r.Reason, r.Message, r.RunID, r.RunURL = record.Held, reason.UnrelatedChanges, "See the run.", "run-1", "https://tfe.test/run-1"
		return r
	}
	for _, tt := range []struct {
		name     string
		ask      func(*scene) *notice.News
		want     record.Notice
		remember record.Trouble
	}{
		{
			"a rotation's trouble", func(s *scene) *notice.News { return notice.OfRotation(held(s), now) },
			record.Notice{Kind: "rotation.held", Reason: reason.UnrelatedChanges, Message: "See the run.", RotationID: "id-001", RunURL: "https://tfe.test/run-1"},
			toldHeld,
		},
		{
			"a rotation's recovery", func(s *scene) *notice.News {
				r := held(s)
				r.State, r.Reason, r.Notified = record.Applied, "", toldHeld
				return notice.OfRotation(r, now)
			},
			record.Notice{Kind: "rotation.recovered", Message: "See the run.", RotationID: "id-001", RunURL: "https://tfe.test/run-1"},
			record.Trouble{},
		},
		{
			"a run's error", func(s *scene) *notice.News { return notice.OfError(held(s)) },
			record.Notice{Kind: "rotation.errored", Reason: reason.RunErrored, Message: "See the run.", RotationID: "id-001", RunURL: "https://tfe.test/run-1"},
			record.Trouble{Kind: record.NoticeErrored, Reason: reason.RunErrored, RunID: "run-1"},
		},
		{
			"a binding's trouble", func(s *scene) *notice.News { s.db.Fault = missing; return notice.OfBinding(s.Rows, s.db) },
			record.Notice{Kind: "binding.broken", Reason: reason.VariableMissing, Message: "Create it."},
			toldBroken,
		},
		{
			"a binding's recovery", func(s *scene) *notice.News {
				s.db.Notified = toldBroken
				return notice.OfRecovery(s.WorkspaceRows, s.db)
			},
			record.Notice{Kind: "binding.recovered", Message: "Every check passes, and no change is waiting."},
			record.Trouble{},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s, want := newScene(), &notice.News{Notice: tt.want, Trouble: tt.remember}
			want.BindingID, want.Secret, want.Workspace, want.Counter = s.db.ID, "kv-prod/db", "db-prod", ref.Counter{Variable: "db_version"}
			want.Resolved = recordtest.Home
			if got := tt.ask(s); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestNoRecoveryBeforeTheFirstDayLook(t *testing.T) {
	s := newScene()
	s.db.Notified, s.db.FirstDay = toldBroken, &record.FirstDay{RunsSince: now}
	if news := notice.OfRecovery(s.ReadOnly(t), s.db); news != nil {
		t.Errorf("got %+v", news)
	}
}

func TestOfMissed(t *testing.T) {
	use := code.Use{Secret: "kv-prod/db", Address: "role.db", File: "main.tf", Line: 7, Status: code.UseUnbound, Message: "Bind it."}
	want := record.Notice{
		Kind: record.NoticeMissed, Secret: "kv-prod/db", Workspace: "db-prod", Resolved: recordtest.Home, Reason: "unbound",
		Message: "role.db (main.tf:7) uses the secret, but rotations do not update it. Bind it.",
	}
	if got := notice.OfMissed(&record.Use{Use: use, Workspace: recordtest.Home}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
