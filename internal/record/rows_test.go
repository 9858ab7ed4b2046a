package record_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/schedule"
)

// secrets names some bindings by their secrets. A nil one is left out.
func secrets(bindings ...*record.Binding) (names []string) {
	for _, b := range bindings {
		if b != nil {
			names = append(names, strings.TrimPrefix(string(b.Settings.Secret), "kv-prod/"))
		}
	}
	return names
}

// ids names some rotations by the order in which the scene made them, from 1. A nil one is left out.
func ids(rotations ...*rotation) (names []string) {
	for _, r := range rotations {
		if r != nil {
			names = append(names, strings.TrimPrefix(r.ID, "id-00"))
		}
	}
	return names
}

func (s *scene) api() *record.Binding { return s.Bind("api", "api_version") }

// bindAll binds several secrets to db's counter.
func (s *scene) bindAll(names ...string) {
	for _, name := range names {
		s.Bind(name, "db_version")
	}
}

func TestConfigured(t *testing.T) {
	lookUp(t, func(s *scene) []string { return secrets(s.Configured()...) }, []lookup{
		{"they are sorted", func(s *scene) { s.bindAll("z", "a", "m", "b") }, []string{"a", "b", "db", "m", "z"}},
		{"a removed one is left out", func(s *scene) { s.api().RemovedAt = now }, []string{"db"}},
	})
}

func TestBinding(t *testing.T) {
	lookUp(t, func(s *scene) []string { return secrets(s.Binding(s.db.ID)) }, []lookup{
		{"it is configured", func(*scene) {}, []string{"db"}},
		{"it was removed", func(s *scene) { s.db.RemovedAt = now }, nil},
		{"it was not loaded", func(s *scene) { clear(s.Bindings) }, nil},
	})
}

func TestLiveOf(t *testing.T) {
	lookUp(t, func(s *scene) []string { return ids(s.LiveOf(s.db.ID)...) }, []lookup{
		{"failed and open ones are live", func(s *scene) { s.Open(s.db).State = record.Failed; s.Open(s.db) }, []string{"1", "2"}},
		{"one that has ended is not", func(s *scene) { s.Open(s.db).State = record.Applied }, nil},
		{"another binding's is left out", func(s *scene) { s.Open(s.api()) }, nil},
	})
}

func TestUnbumpedOf(t *testing.T) {
	lookUp(t, func(s *scene) []string { return ids(s.UnbumpedOf(s.db.ID)) }, []lookup{
		{"the newest without a target counts", func(s *scene) { s.Open(s.db); s.Open(s.db); s.Bump(s.db, 8) }, []string{"2"}},
		{"another binding's is left out", func(s *scene) { s.Open(s.api()) }, nil},
	})
}

// The newest version is a day old.
func TestDueAt(t *testing.T) {
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		want    time.Time
	}{
		{"a version falls due by its age", func(*scene) {}, now.Add(time.Hour)},
		{"or by its expiry", func(s *scene) { s.EditSecret(s.db, func(v *record.SecretStatus) { v.Expires = now }) }, now.Add(-time.Minute)},
		{"a secret without a version never does", func(s *scene) { clear(s.Secrets) }, time.Time{}},
		{"an empty schedule never does", func(s *scene) { s.Produce(s.db, schedule.Schedule{}) }, time.Time{}},
		{"a consumer never does", func(s *scene) { s.db.Settings.Renew = nil }, time.Time{}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			s.Produce(s.db, schedule.Schedule{Every: 25 * time.Hour, BeforeExpiry: time.Minute})
			tt.prepare(s)
			if got := s.ReadOnly(t).DueAt(s.db); !got.Equal(tt.want) {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func TestResolved(t *testing.T) {
	key := recordtest.Home.Key
	lookUp(t, func(s *scene) []string { return []string{s.Resolved().Key, s.Resolved().Name} }, []lookup{
		{"a binding's name comes first", func(s *scene) { s.Open(s.db).Workspace.Name = "old" }, []string{key, "db-prod"}},
		{"any binding may know it", func(s *scene) { s.api().Workspace.Name, s.Bind("z", "z").Workspace.Name = "", "" }, []string{key, "db-prod"}},
		{"a rotation knows it too", func(s *scene) { s.Open(s.db); s.db.RemovedAt = now }, []string{key, "db-prod"}},
		{"a removed binding does not count", func(s *scene) { s.db.RemovedAt = now }, []string{key, ""}},
	})
}

func TestUndeliveredHere(t *testing.T) {
	lookUp(t, func(s *scene) []string { return ids(s.Undelivered()...) }, []lookup{
		{"only a bump is carried", func(s *scene) { s.Bump(s.db, 8); s.Open(s.db) }, []string{"1"}},
		{"one that has moved to another workspace is not", func(s *scene) { s.Bump(s.db, 8).Workspace.Key = "other" }, nil},
	})
}

func TestMembers(t *testing.T) {
	lookUp(t, func(s *scene) []string { return ids(s.Members()...) }, []lookup{
		{"without a run there are none", func(s *scene) { s.Bump(s.db, 8) }, nil},
		{"an earlier bump is no member", func(s *scene) { s.Bump(s.db, 8); s.StartRun(s.Bump(s.api(), 4)) }, []string{"2"}},
		{"one that has landed is none any more", func(s *scene) { s.StartRun(s.Bump(s.db, 8)); s.Rotations[0].State = record.Applied }, nil},
	})
}

// Our run was made for the second of two bumps.
func TestCounted(t *testing.T) {
	plan := func(d record.Deliveries) func(*scene) {
		return func(s *scene) {
			s.Bump(s.db, 8)
			s.StartRun(s.Bump(s.api(), 4)).Verdict = &record.Verdict{Deliveries: d}
			s.Open(s.db)
		}
	}
	lookUp(t, func(s *scene) []string { return ids(s.Counted(s.Run.Verdict.Deliveries)...) }, []lookup{
		{"a member always counts", plan(record.Deliveries{}), []string{"2"}},
		{"an earlier bump counts where it is delivered", plan(record.Deliveries{To: map[string][]string{"id-001": {"a.b"}}}), []string{"1", "2"}},
		{"every bump counts if the plan is unreadable", plan(record.Deliveries{Unreadable: true}), []string{"1", "2"}},
	})
}

func TestRotationsOn(t *testing.T) {
	lookUp(t, func(s *scene) []string { return ids(s.RotationsOn(s.db.Settings.Counter)...) }, []lookup{
		{"those of all its bindings count", func(s *scene) { s.Open(s.db).State = record.Failed; s.Open(s.Bind("smtp", "db_version")) }, []string{"1", "2"}},
		{"one that has ended does not", func(s *scene) { s.Open(s.db).State = record.Applied }, nil},
		{"one on another counter does not", func(s *scene) { s.Open(s.api()) }, nil},
		{"one in another workspace does not", func(s *scene) { s.Open(s.db).Workspace.Key = "other" }, nil},
	})
}

func TestSentBy(t *testing.T) {
	unresolved := func(s *scene, b *record.Binding) { delete(s.Bindings, b.ID); s.Unresolved = append(s.Unresolved, b) }
	sent := func(s *scene) []string {
		bump := &record.Rotation{BindingID: s.db.ID, Settings: s.db.Settings}
		return secrets(s.SentBy(func(b *record.Binding) bool { return b.Fault == nil }, bump)...)
	}
	lookUp(t, sent, []lookup{
		{"one that fails the test is left out", func(s *scene) { s.db.Fault = &reason.Fault{} }, nil},
		{"its secret's other binding is left out", func(s *scene) { s.Bind("db", "renamed") }, []string{"db"}},
		{"unless that may be its own under a new name", func(s *scene) { s.Bind("db", "renamed"); s.api(); s.db.RemovedAt = now }, []string{"db"}},
		{"all that share it are sorted", func(s *scene) { s.bindAll("z", "a", "m", "b") }, []string{"a", "b", "db", "m", "z"}},
		{"one on another counter is left out", func(s *scene) { s.api() }, []string{"db"}},
		{"a removed one is left out", func(s *scene) { s.db.RemovedAt = now }, nil},
		{"one that has yet to be looked up counts", func(s *scene) { unresolved(s, s.Bind("smtp", "db_version")); unresolved(s, s.api()) }, []string{"db", "smtp"}},
	})
}
