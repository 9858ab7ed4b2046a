package status_test

import (
	"maps"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/schedule"
	"github.com/wobump/wobump/internal/status"
)

func TestNewTotals(t *testing.T) {
	totals := status.NewTotals()
	if want := (map[status.Status]int{"behind": 0, "broken": 0, "unknown": 0, "current": 0, "adopted": 0}); !maps.Equal(totals.Bindings, want) {
		t.Errorf("got %v, want %v", totals.Bindings, want)
	}
	for _, c := range record.Conditions() {
		if n, listed := totals.Rotations[c]; n != 0 || listed != c.State.Live() {
			t.Errorf("%v is listed: %t, with %d; want a zero for just the live conditions", c, listed, n)
		}
	}
}

func TestAddCounts(t *testing.T) {
	s := newScene()
	s.rotation(record.Failed, reason.NoEffect)
	s.rotation(record.Applied, "")
	s.Open(s.db)
	s.Open(s.Bind("api", "api_version"))
	s.Bind("smtp", "smtp_version")
	removed := s.Bind("old", "old_version")
	removed.RemovedAt = now
	s.Open(removed)

	got, want := status.NewTotals(), status.NewTotals()
	got.Add(s.ReadOnly(t).Rows, sweep)
	want.Bindings[status.Behind], want.Bindings[status.Adopted] = 2, 1
	want.Rotations[record.Condition{State: record.Pending, Reason: reason.Debounce}] = 2
	want.Rotations[record.Condition{State: record.Failed, Reason: reason.NoEffect}] = 1
	if !maps.Equal(got.Bindings, want.Bindings) || !maps.Equal(got.Rotations, want.Rotations) {
		t.Errorf("got %v and %v, want %v and %v", got.Bindings, got.Rotations, want.Bindings, want.Rotations)
	}
}

// A row gives how long ago each of the times was, or none.
func TestAddTimes(t *testing.T) {
	const none, minute, hour = time.Duration(-1), time.Minute, time.Hour
	scheduled := func(s *scene) *record.Rotation {
		s.due()
		r := s.Open(s.db)
		r.Trigger = record.ByRenewal
		return r
	}
	for _, tt := range []struct {
		name               string
		prepare            func(*scene)
		behind, due, swept time.Duration
	}{
		{"a healthy binding is swept by its listing", func(s *scene) { s.listed(minute) }, none, none, minute},
		{"one that was never listed is swept up to its storing", func(s *scene) { clear(s.Secrets) }, none, none, hour},
		{"a removed binding does not count", func(s *scene) { s.lower(); s.db.RemovedAt = now }, none, none, none},
		{"a broken binding is not behind", (*scene).breakCheck, none, none, 0},
		{"a change is behind since it was made", func(s *scene) { s.Open(s.db) }, minute, none, 0},
		{"a secret that is due later does not count", func(s *scene) { s.Produce(s.db, schedule.Schedule{Every: day + time.Second}) }, none, none, 0},
		{"a secret that is only due is not behind", (*scene).due, none, 4 * hour, 0},
		{"a renewal that waits is not behind", func(s *scene) { scheduled(s) }, none, 4 * hour, 0},
		{"a canceled renewal is not behind", func(s *scene) { s.due(); s.cancel(); s.db.Canceled.Trigger = record.ByRenewal }, none, 4 * hour, 0},
		{"a renewal with a target is behind", func(s *scene) { scheduled(s).Bump = &record.Bump{} }, minute, 4 * hour, 0},
		{"a manual renewal is behind", func(s *scene) { scheduled(s).Trigger = record.ByHand }, minute, 4 * hour, 0},
		{"a producer's canceled change is behind", func(s *scene) { s.due(); s.cancel() }, 2 * hour, 4 * hour, 0},
		{"a producer's lowered counter is behind", func(s *scene) { s.due(); s.lower() }, 2 * hour, 4 * hour, 0},
		{"a recreated resource is behind", func(s *scene) { s.due(); s.db.Renewal.Recreated = fault(reason.ResourceRecreated) }, 2 * hour, 4 * hour, 0},
		{"so is a renewal that was left half done", func(s *scene) { s.due(); s.db.UnfinishedRenewalAt = now }, 2 * hour, 4 * hour, 0},
		{"somebody else's version is behind", func(s *scene) { s.due(); s.db.Renewal.ForeignVersionAt = now }, 2 * hour, 4 * hour, 0},
		{"a former producer's canceled renewal is behind", func(s *scene) { s.cancel(); s.db.Canceled.Trigger = record.ByRenewal }, 2 * hour, none, 0},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s, totals := newScene(), status.NewTotals()
			tt.prepare(s)
			totals.Add(s.ReadOnly(t).Rows, sweep)
			ago := func(at time.Time) time.Duration {
				if at.IsZero() {
					return none
				}
				return now.Sub(at)
			}
			got := [...]time.Duration{ago(totals.BehindSince), ago(totals.DueSince), ago(totals.SweptAt)}
			if want := [...]time.Duration{tt.behind, tt.due, tt.swept}; got != want {
				t.Errorf("behind, due and swept since %v, want %v", got, want)
			}
		})
	}
}

func TestAddKeepsTheEarliestOfSeveral(t *testing.T) {
	early := now.Add(-day)
	for _, tt := range []struct {
		name                       string
		before, behind, due, swept time.Time
	}{
		{"an earlier time stays", early, early, early, early},
		{"a later time gives way", now.Add(day), now.Add(-2 * time.Hour), now.Add(-4 * time.Hour), now},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s, got := newScene(), status.NewTotals()
			s.due()
			s.lower()
			got.BehindSince, got.DueSince, got.SweptAt = tt.before, tt.before, tt.before
			got.Add(s.ReadOnly(t).Rows, sweep)
			if !got.BehindSince.Equal(tt.behind) || !got.DueSince.Equal(tt.due) || !got.SweptAt.Equal(tt.swept) {
				t.Errorf("got %s, %s and %s, want %s, %s and %s", got.BehindSince, got.DueSince, got.SweptAt, tt.behind, tt.due, tt.swept)
			}
		})
	}
}
