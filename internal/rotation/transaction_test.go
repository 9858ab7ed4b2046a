package rotation_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
	"github.com/wobump/wobump/internal/start"
)

func TestListSoon(t *testing.T) {
	earlier := func(p record.Priority) func(*scene) {
		return func(s *scene) { s.tx.ListSoon("kv-prod/db", p, hourAgo) }
	}
	for _, tt := range []row{
		{"the first turn counts", asIs, "list db begun"},
		{"it replaces one of a worse priority", earlier(record.Routine), "list db begun"},
		{"it leaves one of the same priority", earlier(record.Begun), "list db begun since -1h0m0s"},
		{"it leaves one of a better priority", earlier(record.Urgent), "list db urgent since -1h0m0s"},
	} {
		s := newScene()
		tt.prepare(s)
		s.tx.ListSoon("kv-prod/db", record.Begun, now)
		equal(t, tt.name, s.listings(), tt.want)
	}
}

func TestMove(t *testing.T) {
	var (
		queued  = record.Progress{State: record.Running, Reason: reason.Queued}
		frozen  = record.Progress{State: record.Pending, Reason: reason.Frozen}
		waiting = record.Progress{State: record.Pending, Reason: reason.Checking}
		errored = record.Progress{State: record.Failed, Reason: reason.RunErrored}
		checked = record.Progress{State: record.Running, Reason: reason.Checking}
	)
	const moved, retried = record.RotationTransitioned, record.RotationRetried
	for _, tt := range []struct {
		name     string
		from, to record.Progress
		action   record.Action
		want     string
	}{
		{"a new message alone is no news", queued, queued, moved, "moved -1m0s stopped -1h0m0s finished -1h0m0s stuck freeze"},
		{"a person's action is always news", queued, queued, retried, "moved now stopped -1h0m0s; rotation.retried"},
		{"a new state is news", waiting, checked, moved, "moved now stopped -1h0m0s; rotation.transitioned"},
		{"a new reason is news", checked, queued, moved, "moved now stopped -1h0m0s; rotation.transitioned"},
		{"a frozen rotation has stopped, and keeps its freeze", waiting, frozen, moved, "moved now stopped now freeze; rotation.transitioned"},
		{"a failed one has stopped and finished", queued, errored, moved, "moved now stopped now finished now; rotation.transitioned"},
		{"one that had stopped keeps that time", frozen, errored, moved, "moved now stopped -1h0m0s finished now; rotation.transitioned"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			r := s.Open(s.db)
			r.State, r.Reason, r.StoppedAt, r.FinishedAt, r.Stuck, r.FreezeID = tt.from.State, tt.from.Reason, hourAgo, hourAgo, true, "id-000"
			tt.to.Message = "A new message."
			s.tx.Move(r, tt.to, ann, tt.action)

			got := words(at("moved", r.MovedAt), at("stopped", r.StoppedAt), at("finished", r.FinishedAt), when(r.Stuck, "stuck"), when(r.FreezeID != "", "freeze"))
			var moves []rotation.Move
			for _, e := range s.tx.Audit {
				got = clauses(got, string(e.Action))
				moves = append(moves, rotation.Move{Rotation: r, Condition: record.Condition{State: tt.to.State, Reason: tt.to.Reason}})
			}
			equal(t, "rotation", got, tt.want)
			equal(t, "progress", r.Progress(), tt.to)
			equal(t, "moves", s.tx.Moves, moves)
		})
	}
}

var newVersion = record.Cause{Trigger: record.ByEvent, Actor: "eventgrid", Version: "v2", Message: "A new version.", At: minuteAgo}

func TestOpenStoresTheCause(t *testing.T) {
	s := newScene()
	r := s.tx.Open(s.db, newVersion)
	equal(t, "rotations", s.Rotations, []*record.Rotation{r})
	equal(t, "rotation", *r, record.Rotation{
		SilentSince: s.Now,
		ID:          "id-001", BindingID: s.db.ID, Settings: s.db.Settings, Workspace: recordtest.Home,
		State: record.Pending, Reason: reason.Debounce, Message: "A new version.", Trigger: record.ByEvent, Actor: "eventgrid", SecretVersion: "v2",
		CreatedAt: now, JoinedAt: now, MovedAt: now, ChangedAt: minuteAgo,
	})
}

func TestOpen(t *testing.T) {
	canceled := func(trigger record.Trigger) func(*scene) {
		return func(s *scene) {
			s.db.Canceled = &record.CanceledChange{Fault: reason.Fault{Since: hourAgo}, Trigger: trigger}
		}
	}
	const opened, joined = "db pending/debounce; rotation.opened by eventgrid; ", "db pending/debounce; rotation.joined by eventgrid; "
	table(t, asIs, func(s *scene) string {
		r := s.tx.Open(s.db, newVersion)
		return clauses(s.stored(), words(string(r.Trigger), r.SecretVersion, at("changed", r.ChangedAt), at("joined", r.JoinedAt)), when(s.db.CheckedAt.IsZero(), "check due"))
	}, []row{
		{"a change joins the rotation that has no target", pending, joined + "event v2 changed -1m0s joined now"},
		{"it does not join one that has", bumped, "db running/queued 7→8, " + opened + "event v2 changed -1m0s joined now"},
		{"a manual rotation stays one", func(s *scene) { s.Open(s.db).Trigger = record.ByHand }, joined + "manual v2 changed -1m0s joined now"},
		{"a producer's renewal stays one", renewalOpen, joined + "renewal v2 changed -1m0s joined now"},
		{"it is as old as a canceled change", canceled(record.ByEvent), opened + "event v2 changed -1h0m0s joined now"},
		{"a canceled renewal was no change", canceled(record.ByRenewal), opened + "event v2 changed -1m0s joined now"},
		{"a broken binding is checked again", func(s *scene) { s.db.Fault = &reason.Fault{} }, opened + "event v2 changed -1m0s joined now; check due"},
	})
}

func TestOpenDatesNoChangeAfterNow(t *testing.T) {
	for _, changed := range []time.Time{{}, now.Add(time.Minute)} {
		s := newScene()
		equal(t, fmt.Sprint("a change at ", changed), s.tx.Open(s.db, record.Cause{At: changed}).ChangedAt, now)
	}
}

func TestDrop(t *testing.T) {
	s := newScene()
	first := s.Open(s.db)
	first.ChangedAt, first.HalfApplied = hourAgo, true
	s.tx.Drop(first, record.Progress{State: record.Canceled, Message: "Canceled."}, ann)
	equal(t, "without a reason, it was a person", *s.db.Canceled, record.CanceledChange{
		Fault: reason.Fault{Reason: reason.WasCanceled, Message: "Canceled.", Since: hourAgo}, RotationID: first.ID, Trigger: record.ByEvent, HalfApplied: true, NewVersionAt: minuteAgo, StoppedAt: now,
	})

	second := s.Open(s.db)
	s.tx.Drop(second, start.Orphaned, ann)
	equal(t, "the binding is behind since the first", *s.db.Canceled, record.CanceledChange{
		Fault: reason.Fault{Reason: reason.BindingRemoved, Message: start.Orphaned.Message, Since: hourAgo}, RotationID: second.ID, Trigger: record.ByEvent, NewVersionAt: minuteAgo, StoppedAt: now,
	})
	equal(t, "stored", s.stored(), "db canceled, db canceled/binding_removed; rotation.canceled by ann, rotation.canceled by ann")
}

func TestWithdraw(t *testing.T) {
	table(t, renewalOpen, func(s *scene) string {
		s.tx.Withdraw(s.db)
		return clauses(s.stored(), when(s.db.Renewal != nil && s.db.Renewal.OpenedFor == "", "may open again"), when(s.db.Canceled != nil, "behind"))
	}, []row{
		{"a renewal that is still due stays", asIs, "db pending/debounce"},
		{"one that is no longer due ends", func(s *scene) { s.db.Settings.Renew.Every *= 2 }, "db canceled/not_due; rotation.canceled; may open again"},
		{"a former producer's ends", func(s *scene) { s.db.Settings.Renew, s.db.Renewal = nil, nil }, "db canceled/not_due; rotation.canceled"},
	})
}

func TestLaterRotationAnswersForASupersededOne(t *testing.T) {
	table(t, func(s *scene) { renewalApplied(s); s.bump(s.db, 9) }, func(s *scene) string {
		s.list()
		return words(at("changed", s.Rotations[1].ChangedAt), string(s.Rotations[1].Notified.Kind))
	}, []row{
		{"the older change counts", func(s *scene) { s.rotation.ChangedAt = hourAgo }, "changed -1h0m0s"},
		{"people who were told hear of the end", func(s *scene) { s.rotation.Notified = told }, "changed -1m0s rotation.superseded"},
		{"they are not told twice of the later one", func(s *scene) { s.rotation.Notified, s.Rotations[1].Notified = told, told }, "changed -1m0s rotation.failed"},
	})
}

func TestManualRotationEndsTheWaitForARemovedProducer(t *testing.T) {
	asked := func(r record.ManualRequest) func(*scene) { return func(s *scene) { s.rotation.Request = r } }
	table(t, judged, func(s *scene) string {
		s.db.UnfinishedRenewalAt = minuteAgo
		s.finish(remote.PhaseApplied)
		return when(s.db.HasUnfinishedRenewal(), "waits")
	}, []row{
		{"once it has landed", asked(record.ManualRequest{At: now, Urgent: true}), ""},
		{"not one from before the removal", asked(record.ManualRequest{At: hourAgo, Urgent: true}), "waits"},
		{"not a retry", asked(record.ManualRequest{At: now}), "waits"},
	})
}

func TestDropStopsOnlyAVersionThatAPersonCancels(t *testing.T) {
	s := newScene()
	smtp := s.smtp()
	request := s.Open(smtp)
	request.NewVersionAt = time.Time{}
	s.tx.Drop(request, record.Progress{State: record.Canceled}, ann)
	equal(t, "a mere request stops no version", smtp.Stopped(), false)
	s.tx.Drop(s.Open(smtp), start.Orphaned, ann)
	equal(t, "nor does a removal", smtp.Stopped(), false)
}
