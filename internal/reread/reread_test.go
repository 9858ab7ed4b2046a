package reread_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/reread"
)

// A scene starts as a workspace with the binding db, whose code has just been read.
type scene struct {
	*recordtest.Workspace
	db       *record.Binding
	home     remote.Workspace
	snapshot remote.WorkspaceSnapshot
}

type row[T comparable] = recordtest.Row[*scene, T]

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace(), home: remote.Workspace{Name: "db-prod", Configuration: "cv-1"}}
	s.snapshot.Variables = remote.Variables{{Name: "db_version", Value: "7"}, {Name: "spare_version", Value: "1"}, {Name: "env", Value: "prod"}}
	s.db, s.Sighting.Name = s.Bind("db", "db_version"), "db-prod"
	s.Verified(s.db, "")
	s.Code.Configuration, s.Code.ReadAt = "cv-1", s.Now
	s.Code.Counters = reread.Counters(s.WorkspaceRows, []ref.Counter{{Variable: "spare_version"}})
	s.Code.Inputs = reread.Digest(s.Limits, reread.Inputs(s.WorkspaceRows, &s.home, s.snapshot), s.Code.Counters)
	return s
}

func asItIs(*scene) {}

func (s *scene) set(name, value string) { s.snapshot.Variables.Feeding()[name].Value = value }

func (s *scene) unbound() { s.db.RemovedAt, s.Code.Bindings = s.Now, 0 }

func (s *scene) selected() { s.unbound(); s.Limits.Workspaces = []ref.Workspace{"app-*", "DB-*"} }

func (s *scene) hasModule(asked time.Duration) {
	s.Code.Modules, s.Code.ModulesAt = []code.Module{{Version: "1.0.0"}}, s.Now.Add(-asked)
}

func TestAt(t *testing.T) {
	at := func(s *scene, ws *record.WorkspaceRows) string {
		if at := reread.At(ws); !at.IsZero() {
			return fmt.Sprint(at.Sub(s.Now), reread.RetryDue(ws), reread.ModulesDue(ws))
		}
		return "never"
	}
	retry := func(kind remote.FailureKind) func(*scene) {
		return func(s *scene) {
			s.Limits.CheckInterval, s.Code.RetryAt = 2*time.Hour, reread.RetryAt(s.WorkspaceRows, &remote.Failure{Kind: kind})
		}
	}
	recordtest.Answers(t, newScene, at, []row[string]{
		{"at the next check", asItIs, "1h0m0s false false"},
		{"at once after news, by the age of its bindings", func(s *scene) { s.Code.CompareDue = true }, "-1h0m0s false false"},
		{"one without a binding comes after those", func(s *scene) { s.selected(); s.Code.CompareDue = true }, "0s false false"},
		{"never if no pattern names it", (*scene).unbound, "never"},
		{"never before its id is known", func(s *scene) { s.Key, s.db.Workspace.Key = "db-prod", "db-prod" }, "never"},
		{"never once it has gone", func(s *scene) {
			s.Bindings, s.Sighting, s.Limits.Workspaces = nil, record.Sighting{}, []ref.Workspace{"*"}
		}, "never"},
		{"a failing download at the next sweep", retry(remote.Unclear), "5m0s false false"},
		{"a 404 after check_interval", retry(remote.Forbidden), "1h0m0s false false"},
		{"either is then due", func(s *scene) { s.Code.RetryAt = s.Now }, "0s true false"},
		{"modules are looked at daily", func(s *scene) { s.hasModule(24 * time.Hour) }, "0s false true"},
		{"at each sweep while the code breaks a binding", func(s *scene) { s.hasModule(time.Minute); s.Verified(s.db, reason.WrongSecret) }, "4m0s false false"},
		{"and at once for a retry", func(s *scene) {
			s.hasModule(time.Minute)
			s.Verified(s.db, reason.WrongSecret)
			s.Open(s.db).Request.At = s.Now
		}, "0s false true"},
		{"otherwise no sooner", func(s *scene) { s.hasModule(23*time.Hour + 59*time.Minute) }, "1m0s false false"},
	})
}

func TestOutdated(t *testing.T) {
	outdated := func(s *scene, ws *record.WorkspaceRows) bool {
		return reread.Outdated(ws, reread.Inputs(ws, &s.home, s.snapshot))
	}
	starting := func(s *scene, since time.Duration) { s.Slot, s.SlotSince = record.SlotTaken, s.Now.Add(since) }
	recordtest.Answers(t, newScene, outdated, []row[bool]{
		{"nothing has changed", asItIs, false},
		{"never read", func(s *scene) { s.Code = record.Code{} }, true},
		{"another configuration", func(s *scene) { s.home.Configuration = "cv-2" }, true},
		{"not while our run has the one that was read", func(s *scene) { s.home.Configuration, s.StartRun().Configuration = "cv-2", "cv-1" }, false},
		{"another working directory", func(s *scene) { s.home.Directory = "prod" }, true},
		{"another value", func(s *scene) { s.set("env", "dev") }, true},
		{"another release", func(s *scene) { s.Limits.Release = "v2" }, true},
		{"a bump is no change", func(s *scene) { s.set("db_version", "8") }, false},
		{"nor is one of a counter that was bound later", func(s *scene) { s.set("spare_version", "2") }, false},
		{"a failing download is tried before a run", func(s *scene) { s.Code.Failing = true; starting(s, time.Second) }, true},
		{"but only once", func(s *scene) { s.Code.Failing = true; starting(s, -time.Second) }, false},
		{"a 404 costs a rotation nothing", func(s *scene) { s.Code.RetryAt = s.Now; starting(s, time.Second) }, false},
	})
}

func TestCountsAsUnread(t *testing.T) {
	for _, tt := range []struct {
		kind               remote.FailureKind
		urgent, hasReading bool
		want               bool
	}{
		{remote.Forbidden, false, true, true},
		{remote.Unclear, true, true, true},
		{remote.Unclear, false, false, true},
		{remote.Unclear, false, true, false},
		{remote.Throttled, true, false, false},
		{remote.Denied, true, false, false},
	} {
		s := newScene()
		if !tt.hasReading {
			s.Code = record.Code{}
		}
		if got := reread.CountsAsUnread(s.WorkspaceRows, &remote.Failure{Kind: tt.kind}, tt.urgent); got != tt.want {
			t.Errorf("%+v: got %t", tt, got)
		}
	}
}

func TestAReadingHoldsOnlyAsLongAsItsModules(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) time.Duration { return s.Now.Sub(reread.HeldUntil(ws)) }, []row[time.Duration]{
		{"while our run lasts, until that began", func(s *scene) { s.Run = &record.Run{MarkedAt: s.Now.Add(-48 * time.Hour)} }, 48 * time.Hour},
		{"without modules", asItIs, 0},
		{"with some", func(s *scene) { s.hasModule(time.Hour) }, time.Hour},
	})
}

func TestForRun(t *testing.T) {
	s := newScene()
	for configuration, want := range map[string]bool{"cv-1": false, "cv-2": true, "": false} {
		if got := reread.ForRun(s.WorkspaceRows, configuration); got != want {
			t.Errorf("for a run of %q: %t, want %t", configuration, got, want)
		}
	}
}

func TestUnverified(t *testing.T) {
	ask := func(_ *scene, ws *record.WorkspaceRows) string {
		return fmt.Sprint(reread.Unverified(ws), reread.Current(ws))
	}
	const current, unverified, unread = "false true", "true false", "false false"
	ignore := func(pattern ref.Workspace) func(*scene) {
		return func(s *scene) { s.Limits.IgnoreUses = []code.Ignore{{Workspace: pattern}} }
	}
	recordtest.Answers(t, newScene, ask, []row[string]{
		{"all is verified", asItIs, current},
		{"there is no reading to go by", func(s *scene) { s.Code = record.Code{} }, unread},
		{"a binding has changed", func(s *scene) { s.db.Code.SettingsChanged = true }, unverified},
		{"a binding was added", func(s *scene) { s.Bind("api", "api_version") }, unverified},
		{"a binding was removed", func(s *scene) { s.selected(); s.Code.Bindings = 1 }, unverified},
		{"the code is no longer wanted", (*scene).unbound, unverified},
		{"ignore_uses has changed", ignore("db-*"), unverified},
		{"for another workspace", ignore("app-*"), current},
	})
}
