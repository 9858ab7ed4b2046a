package declare_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/record"
)

func renewalOpen(s *scene) { producing(s); s.Open(s.db).Trigger = record.ByRenewal }

func TestRenewChanges(t *testing.T) {
	remembers := func(s *scene) { producing(s); s.db.Renewal.SeenNotDue, s.db.Renewal.Written = "v1", "v1" }
	table(t, func(s *scene) string {
		memory := "no producer"
		if m := s.db.Renewal; m != nil {
			memory = words(at("since", m.Since), when(m.SeenNotDue != "", "not-due "+m.SeenNotDue), when(m.Written != "", "wrote "+m.Written))
		}
		return clauses(memory, s.rotations(), s.listing())
	}, []row{
		{"a schedule takes force now", asIs, files(renewing(db, 1)), "since now; list"},
		{"so do new dates, which forget what was not due", remembers, files(renewing(db, 2)), "since now wrote v1; list"},
		{"another setting leaves the schedule", remembers, files(manual(renewing(db, 1))), "since -1h0m0s not-due v1 wrote v1"},
		{"a renewal that is no longer due ends", renewalOpen, files(renewing(db, 2)), "since now; db canceled/not_due; list"},
		{"so does one whose binding loses renew", renewalOpen, files(db), "no producer; db canceled/not_due"},
		{"one that was bumped goes on", all(producing, bumped), files(db), "no producer; db running/queued"},
		{"one that waits for its version goes on with a new target", func(s *scene) {
			producing(s)
			s.Bump(s.db, 8).Bump.Apply = &record.RenewalApply{}
		}, files(db), "no producer; db running/queued needs-target"},
	})
}

func TestNewProducerHasASchedule(t *testing.T) {
	s := newScene()
	files(db, renewing(app, 1))(s)
	equal(t, "renewal", s.Binding(app.BindingID()).Renewal, &record.Renewal{Since: now})
}

func TestFormerProducerFollowsAForeignVersion(t *testing.T) {
	s := newScene()
	producing(s)
	s.db.Renewal.ForeignVersionAt = hourAgo
	files(db)(s)
	r := s.Rotations[0]
	equal(t, "rotation", words(s.rotations(), string(r.Trigger), r.Actor, r.SecretVersion, at("changed", r.ChangedAt)), "db pending/debounce sweep config v1 changed -1h0m0s")
}

// TestConsumerAwaits says for whom app waits, and until when if that is nobody.
func TestConsumerAwaits(t *testing.T) {
	consuming := func(s *scene) { s.Bind("db", "app").ProducerID = s.db.ProducerID }
	halfApplied := func(s *scene) { producing(s); s.Open(s.db).HalfApplied = true }
	anHourPasses := func(s *scene) { s.Now = now.Add(time.Hour) }
	other := renewing(settings("other"), 1)
	other.Workspace = "sql-prod"
	table(t, func(s *scene) string {
		consumer, producer := s.Binding(app.BindingID()), "nobody"
		if b := s.Bindings[consumer.ProducerID]; b != nil {
			producer = b.Settings.Counter.Variable
		}
		return words(producer, at("until", consumer.AwaitsProducerUntil))
	}, []row{
		{"its secret's producer", consuming, files(renewing(db, 1), app), "db"},
		{"nobody once that loses renew, even with a renewal under way", all(producing, bumped, consuming), files(db, app), "nobody"},
		{"nobody once that is removed", all(producing, consuming), files(app), "nobody"},
		{"also with a renewal that had not begun", all(renewalOpen, consuming), files(app), "nobody"},
		{"a removed one whose renewal is under way", all(producing, bumped, consuming), files(app), "db"},
		{"unless another has taken its place", all(producing, bumped, consuming), files(app, other), "other"},
		{"the end of the edit if that canceled half a renewal", all(halfApplied, consuming), files(app), "nobody until +1h0m0s"},
		{"nobody if the removed binding was a consumer", all(halfApplied, files(db, app)), files(app), "nobody"},
		{"nobody once that edit has ended", all(halfApplied, consuming, files(app), anHourPasses), files(app), "nobody"},
	})
}
