package renewal_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/renewal"
	"github.com/wobump/wobump/internal/schedule"
)

// foreign notes a version that no renewal wrote.
func (s *scene) foreign() { s.db.Renewal.ForeignVersionAt = now }

// recreated notes a resource that has a password of its own.
func (s *scene) recreated() { s.db.Renewal.Recreated = &reason.Fault{Reason: reason.ResourceRecreated} }

// copied gives a version of half an hour ago the latest expiry that makes it due when made.
func (s *scene) copied() { s.lives(30*time.Minute, 14*day+time.Minute) }

func TestCanDecide(t *testing.T) {
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		want    bool
	}{
		{"the secret has a version", func(*scene) {}, true},
		{"the secret has none", func(s *scene) { clear(s.Secrets) }, false},
		{"a renewal has no target yet", func(s *scene) { s.Open(s.db) }, true},
		{"a renewal has a target", func(s *scene) { s.Bump(s.db, 8) }, false},
		{"a renewal is half applied", func(s *scene) { s.Open(s.db).HalfApplied = true }, false},
		{"another binding has a target", func(s *scene) { s.Bump(s.Bind("api", "api_version"), 4) }, true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newProducer()
			tt.prepare(s)
			if got := renewal.CanDecide(s.ReadOnly(t).Rows, s.db); got != tt.want {
				t.Errorf("got %t, want %t", got, tt.want)
			}
		})
	}
}

// describe spells all that a decision sets.
func describe(d renewal.Decision) (text, message string) {
	var parts []string
	if d.Open != nil {
		parts, message = append(parts, "open"), d.Open.Message
	}
	if d.Fault != nil {
		parts, message = append(parts, string(d.Fault.Reason)), d.Fault.Message
	}
	if !d.ListAt.IsZero() {
		parts = append(parts, "list in "+d.ListAt.Sub(now).String())
	}
	if d.SeenNotDue != "" {
		parts = append(parts, d.SeenNotDue+" seen not due")
	}
	return strings.Join(parts, ", "), message
}

func TestDue(t *testing.T) {
	for _, tt := range []struct {
		name       string
		prepare    func(*scene)
		want, says string
	}{
		{"a version that is every old is renewed", func(*scene) {}, "open", "due for renewal at 2030-01-07T12:00:00Z"},
		{"a second before, the secret is listed again then", func(s *scene) { s.dueIn(time.Second) }, "list in 1s, v1 seen not due", ""},
		{"a version within before_expiry is renewed", func(s *scene) { s.lives(day, 15*day) }, "open", ""},
		{"an empty schedule is by hand only", func(s *scene) { s.Produce(s.db, schedule.Schedule{}) }, "v1 seen not due", ""},
		{"a version is renewed once", func(s *scene) { s.db.Renewal.OpenedFor = "v1" }, "", ""},
		{"the version that a renewal wrote has its own turn", func(s *scene) { s.db.Renewal.OpenedFor, s.db.Renewal.Written = "v0", "v1" }, "open", ""},
		{"a live rotation is enough", func(s *scene) { s.Open(s.db) }, "", ""},

		{"a version that was due when adopted waits for a person", func(s *scene) { s.dueIn(-day) }, "renewal_due", "since 2030-01-06T12:00:00Z, which is before this schedule"},
		{"so does one that fell due at that moment", func(s *scene) { s.dueIn(-time.Hour) }, "renewal_due", ""},
		{"one that fell due a second later is renewed", func(s *scene) { s.dueIn(time.Second - time.Hour) }, "open", ""},
		{"an expiry that was brought forward later renews", func(s *scene) { s.lives(80*day, 87*day); s.db.Renewal.SeenNotDue = "v1" }, "open, v1 seen not due", ""},
		{"an earlier version that was not due says nothing of this one", func(s *scene) { s.dueIn(-day); s.db.Renewal.SeenNotDue = "v0" }, "renewal_due, v0 seen not due", ""},

		{"a version that was due when made waits for a person", (*scene).copied, "renewal_due", "move expiration_date"},
		{"one that had a second longer is renewed", func(s *scene) { s.lives(30*time.Minute, 14*day+61*time.Second) }, "open", ""},
		{"an adopted version that is cut that short later is renewed", func(s *scene) { s.copied(); s.db.Renewal.SeenNotDue = "v1" }, "open, v1 seen not due", ""},
		{"a renewal's version that is cut that short would loop", func(s *scene) { s.copied(); s.db.Renewal.SeenNotDue, s.db.Renewal.Written = "v1", "v1" }, "renewal_due, v1 seen not due", ""},
		{"a loop shows before the version is due", func(s *scene) { s.lives(0, 14*day+time.Minute); s.db.Renewal.Written = "v1" }, "renewal_due, v1 seen not due", ""},
		{"a loop is named before the adoption", func(s *scene) { s.lives(day, 14*day) }, "renewal_due", "each renewal might start another"},
		{"a loop is no news while a person rotates", func(s *scene) { s.copied(); s.Open(s.db) }, "", ""},

		{"somebody else's version waits for a person", (*scene).foreign, "changed_outside", "now: wobump rotate kv-prod/db --workspace db-prod --reason"},
		{"it does so before it is due", func(s *scene) { s.foreign(); s.dueIn(day) }, "changed_outside, v1 seen not due", ""},
		{"it does so without a schedule", func(s *scene) { s.Produce(s.db, schedule.Schedule{}); s.foreign() }, "changed_outside, v1 seen not due", ""},
		{"it does so beside a live rotation", func(s *scene) { s.foreign(); s.Open(s.db) }, "changed_outside", ""},
		{"it is named before a loop", func(s *scene) { s.foreign(); s.copied() }, "changed_outside", ""},
		{"half a renewal of an earlier producer waits for a person", func(s *scene) { s.db.UnfinishedRenewalAt = now }, "changed_outside", "in the middle of a renewal"},
		{"a resource that was made anew leaves the renewal to a person", (*scene).recreated, "", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newProducer()
			tt.prepare(s)
			if got, message := describe(renewal.Due(s.ReadOnly(t).Rows, s.db)); got != tt.want || !strings.Contains(message, tt.says) {
				t.Errorf("got %q (%q), want %q saying %q", got, message, tt.want, tt.says)
			}
		})
	}
}

func TestDueGivesTheCause(t *testing.T) {
	s := newProducer()
	s.dueIn(-time.Minute)
	want := record.Cause{
		Trigger: record.ByRenewal, Actor: "wobump", Version: "v1", At: now.Add(-time.Minute),
		Message: "The secret became due for renewal at 2030-01-07T11:59:00Z.",
	}
	if got := renewal.Due(s.ReadOnly(t).Rows, s.db).Open; got == nil || *got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWithdrawn(t *testing.T) {
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		want    string
	}{
		{"a renewal that is due stays", func(*scene) {}, "stays"},
		{"a shorter schedule leaves it due", func(s *scene) { s.db.Settings.Renew.Every = 80 * day }, "stays"},
		{"a longer schedule cancels it", func(s *scene) { s.db.Settings.Renew.Every += time.Second }, "canceled not_due"},
		{"the removal of renew cancels it", func(s *scene) { s.db.Settings.Renew, s.db.Renewal = nil, nil }, "canceled not_due"},
		{"somebody else's version cancels it", (*scene).foreign, "canceled changed_outside"},
		{"that is the reason although the new version is not due", func(s *scene) { s.foreign(); s.dueIn(90 * day) }, "canceled changed_outside"},
		{"a resource that was made anew cancels it", (*scene).recreated, "canceled resource_recreated"},
		{"so does half a renewal of another producer", func(s *scene) { s.db.UnfinishedRenewalAt = now }, "canceled changed_outside"},
		{"a renewal with a target stays", func(s *scene) { s.foreign(); s.bumped(0) }, "stays"},
		{"a manual renewal stays", func(s *scene) { s.dueIn(day); s.rotation.Trigger = record.ByHand }, "stays"},
		{"without a rotation there is nothing to cancel", func(s *scene) { s.foreign(); s.rotation = nil }, "stays"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newRenewal()
			tt.prepare(s)
			got := "stays"
			if end := renewal.Withdrawn(s.ReadOnly(t).Rows, s.db, s.rotation); end != nil {
				got = fmt.Sprint(end.State, " ", end.Reason)
			}
			if got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

// Each row starts from a rotation for an event, whose binding has since become the producer.
func TestNeedsRequest(t *testing.T) {
	for _, tt := range []struct {
		name       string
		prepare    func(*scene)
		want, says string
	}{
		{"an event never triggers a producer", func(*scene) {}, "blocked changed_outside", "cancel the rotation. To renew the secret: wobump retry id-001"},
		{"a sweep never does", func(s *scene) { s.rotation.Trigger = record.BySweep }, "blocked changed_outside", ""},
		{"its schedule does", func(s *scene) { s.rotation.Trigger = record.ByRenewal }, "go", ""},
		{"a person's retry does", func(s *scene) { s.rotation.Request.At = now }, "go", ""},
		{"a rotation with a target goes on", func(s *scene) { s.bumped(0) }, "go", ""},
		{"a consumer follows the event", func(s *scene) { s.rotation.Settings.Renew = nil }, "go", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newProducer()
			s.rotation = s.Open(s.db)
			tt.prepare(s)
			s.ReadOnly(t)
			wantDelay(t, renewal.NeedsRequest(s.rotation), tt.want, tt.says)
		})
	}
}
