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

func TestNewDatesSkipNoRuns(t *testing.T) {
	s := newScene()
	all(producing, files(renewing(db, 2)))(s)
	equal(t, "runs to look at", s.db.Renewal.RunsSince, hourAgo)
}

func TestProducerHasNoFirstDay(t *testing.T) {
	s := newScene()
	s.db.FirstDay = &record.FirstDay{RunsSince: hourAgo}
	files(renewing(db, 1))(s)
	equal(t, "first day", s.db.FirstDay, &record.FirstDay{})
}

func TestFormerProducerFollowsAForeignVersion(t *testing.T) {
	s := newScene()
	producing(s)
	s.db.Renewal.ForeignVersionAt = hourAgo
	files(db)(s)
	r := s.Rotations[0]
	equal(t, "rotation", words(s.rotations(), string(r.Trigger), r.Actor, r.SecretVersion, at("changed", r.ChangedAt)), "db pending/debounce sweep config v1 changed -1h0m0s")
}

// TestUnfinishedRenewal names each binding's producer, and says since when it waits for a renewal.
func TestUnfinishedRenewal(t *testing.T) {
	next, late := renewing(settings("next"), 1), settings("late")
	consuming := func(s *scene) { s.Bind("db", "app").ProducerID = s.db.ProducerID }
	underWay := all(producing, bumped, consuming)
	halfApplied := func(s *scene) { producing(s); s.Open(s.db).HalfApplied = true }
	anHourPasses := func(s *scene) { s.Now = s.Now.Add(time.Hour) }
	left := all(underWay, files(app), anHourPasses)
	freed := func(s *scene) { s.Binding(app.BindingID()).UnfinishedRenewalAt = time.Time{} }
	pruned := func(s *scene) { delete(s.Bindings, s.db.ID); s.Rotations = nil }
	table(t, func(s *scene) string {
		return each(s.Configured(), func(b *record.Binding) string {
			text := b.Settings.Counter.Variable
			if b.Consumes() {
				text = words(text, "of", s.Bindings[b.ProducerID].Settings.Counter.Variable)
			}
			return words(text, at("since", b.UnfinishedRenewalAt))
		})
	}, []row{
		{"a producer that stays leaves none", underWay, files(renewing(db, 1), app), "app of db, db"},
		{"nor does one that loses renew", underWay, files(db, app), "app, db"},
		{"nor one that is removed before its renewal began", all(renewalOpen, consuming), files(app), "app"},
		{"nor a consumer", all(bumped, consuming), files(app), "app"},
		{"one that is removed after the bump does", underWay, files(app), "app since now"},
		{"so does one whose half renewal the removal cancels", all(halfApplied, consuming), files(app), "app since now"},
		{"the next producer has it too", underWay, files(app, next), "app of next since now, next since now"},
		{"so it does if the old one stays as a consumer", underWay, files(db, next), "db of next since now, next since now"},
		{"so has a binding that comes later", left, files(app, late), "app since now, late since now"},
		{"even if the secret was unbound meanwhile", all(underWay, files(), anHourPasses), files(late), "late since now"},
		{"it outlasts the producer's records", all(left, pruned), files(late), "late since now"},
		{"a consumer that a person has freed stays free", all(left, freed), files(app), "app"},
		{"once all are free, so is a binding that comes later", all(left, freed), files(app, late), "app, late"},
		{"one that returns keeps its own", all(left, files(late), anHourPasses, func(s *scene) {
			s.Binding(late.BindingID()).UnfinishedRenewalAt = time.Time{}
		}), files(app, late), "app since now, late"},
		{"an earlier release left the consumers with the removed producer's id", all(underWay, func(s *scene) { s.db.RemovedAt = hourAgo }), files(app), "app since -1h0m0s"},
	})
}
