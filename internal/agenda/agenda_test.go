package agenda_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/agenda"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/schedule"
)

func TestNow(t *testing.T) {
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) agenda.Step { return agenda.Now(ws) }, []row[agenda.Step]{
		{"an idle workspace costs no call", asItIs, agenda.Rest},
		{"nor does one without bindings", (*scene).removed, agenda.Rest},
		{"a check is due", func(s *scene) { s.checked(time.Hour) }, agenda.Look},
		{"an outage puts it off", func(s *scene) { s.checked(time.Hour); s.down(1) }, agenda.Rest},
		{"our run is due to be read", func(s *scene) { s.running(0) }, agenda.Poll},
		{"it is not due yet", func(s *scene) { s.running(1) }, agenda.Rest},
		{"a run without an id is searched for", func(s *scene) { s.running(0); s.Run.ID = "" }, agenda.Find},
		{"once its request has had time to land", func(s *scene) { s.running(1); s.Run.ID = "" }, agenda.Rest},
		{"the run comes before a check", func(s *scene) { s.running(0); s.checked(time.Hour) }, agenda.Poll},
		{"checks go on between its polls", func(s *scene) { s.running(1); s.checked(time.Hour) }, agenda.Look},
	})
}

func TestWhatFailedIsTriedAgainWithANewCredential(t *testing.T) {
	changed := func() *scene {
		s := newScene()
		s.Limits.CredentialsSince = s.Now.Add(-time.Second)
		return s
	}
	outage := func(s *scene, ago time.Duration) *record.Outage {
		return &record.Outage{At: s.Now.Add(-ago), Until: s.Now.Add(time.Minute)}
	}
	broken := func(s *scene, ago time.Duration) { s.checked(ago); s.db.Fault = &reason.Fault{} }
	dueStep := func(s *scene, ws *record.WorkspaceRows) agenda.Step {
		step := agenda.Now(ws)
		if at, _ := agenda.Next(ws, s.decideAt); at.After(ws.Now) != (step == agenda.Rest) {
			t.Errorf("step %d is due, and the workspace comes back at %s", step, at)
		}
		return step
	}
	recordtest.Answers(t, changed, dueStep, []row[agenda.Step]{
		{"a healthy binding costs no call", func(s *scene) { s.checked(time.Minute) }, agenda.Rest},
		{"a broken one is checked", func(s *scene) { broken(s, time.Minute) }, agenda.Look},
		{"only once", func(s *scene) { broken(s, time.Second) }, agenda.Rest},
		{"also if the clock was set back", func(s *scene) { broken(s, 0); s.Limits.CredentialsSince = s.Now.Add(1) }, agenda.Rest},
		{"an outage puts no check off", func(s *scene) { s.checked(time.Hour); s.Outage = outage(s, time.Minute) }, agenda.Look},
		{"unless it goes on", func(s *scene) { s.checked(time.Hour); s.Outage = outage(s, 0) }, agenda.Rest},
		{"a run that could not be followed is read", func(s *scene) { s.running(time.Minute); s.Run.Outage = outage(s, time.Minute) }, agenda.Poll},
		{"only once too", func(s *scene) { s.running(time.Minute); s.Run.Outage = outage(s, 0) }, agenda.Rest},
		{"any other run keeps its pace", func(s *scene) { s.running(time.Minute) }, agenda.Rest},
	})
}

func TestNext(t *testing.T) {
	const never, second, minute = -1, time.Second, time.Minute
	next := func(s *scene, ws *record.WorkspaceRows) time.Duration {
		if at, _ := agenda.Next(ws, s.decideAt); !at.IsZero() {
			return at.Sub(ws.Now)
		}
		return never
	}
	// The vault has listed a version that somebody's run may have written with a renewal's bump.
	foreign := func(s *scene, ago time.Duration) {
		s.Produce(s.db, schedule.Schedule{})
		s.failed()
		s.db.Renewal.ForeignVersionAt = s.Now.Add(-ago)
	}
	recordtest.Answers(t, newScene, next, []row[time.Duration]{
		{"an idle workspace waits for its check", asItIs, time.Hour},
		{"the first binding's check counts", func(s *scene) { s.Bind("api", "api_version"); s.checked(59 * minute) }, minute},
		{"what is overdue is due now", func(s *scene) { s.checked(2 * time.Hour) }, 0},
		{"without bindings nothing falls due", (*scene).removed, never},
		{"not even in an outage", func(s *scene) { s.removed(); s.down(minute) }, never},
		{"but for the end of a delay", func(s *scene) { s.removed(); s.decideAt = s.Now.Add(minute) }, minute},
		{"a delay ends before the check", func(s *scene) { s.decideAt = s.Now.Add(minute) }, minute},
		{"it ends after it", func(s *scene) { s.decideAt = s.Now.Add(2 * time.Hour) }, time.Hour},
		{"an outage puts a check off", func(s *scene) { s.checked(time.Hour); s.down(minute) }, minute},
		{"and brings none forward", func(s *scene) { s.down(minute) }, time.Hour},
		{"our run is read when it is due", func(s *scene) { s.running(second); s.down(minute) }, second},
		{"a check may come sooner", func(s *scene) { s.running(2 * time.Hour) }, time.Hour},

		{"other runs are reviewed at each sweep for a bump", func(s *scene) { s.failed(); s.LookedAt = s.Now.Add(-minute) }, 4 * minute},
		{"also for a removed binding's", func(s *scene) { s.failed(); s.removed() }, 5 * minute},
		{"a check may come before that", func(s *scene) { s.failed(); s.checked(59 * minute) }, minute},
		{"no sooner for a run in the queue", func(s *scene) { s.failed(); s.Reviewed.Unfinished = "run-0" }, 5 * minute},
		{"not while we have a run", func(s *scene) { s.running(10 * minute) }, 10 * minute},
		{"at once if a new version suggests a renewal", func(s *scene) { foreign(s, 0); s.LookedAt = s.Now.Add(-second) }, 0},
		{"whatever is in the queue", func(s *scene) { foreign(s, 0); s.LookedAt, s.Reviewed.Unfinished = s.Now.Add(-1), "run-0" }, 0},
		{"only once for that version", func(s *scene) { foreign(s, 0) }, 5 * minute},
		{"but often while a run is unfinished", func(s *scene) { foreign(s, minute); s.Reviewed.Unfinished = "run-0" }, 15 * second},
		{"and at each sweep at least", func(s *scene) { foreign(s, minute); s.Reviewed.Unfinished, s.Limits.SweepInterval = "run-0", second }, second},

		{"a twin is watched for", func(s *scene) { s.TwinsSince = s.Now }, second},
		{"less and less often", func(s *scene) { s.TwinsSince = s.Now.Add(-10*minute + 1) }, 30 * second},
		{"for ten minutes", func(s *scene) { s.TwinsSince = s.Now.Add(-10 * minute) }, time.Hour},
		{"the watch delays no check", func(s *scene) { s.TwinsSince = s.Now; s.checked(time.Hour) }, 0},
		{"it pauses during our run", func(s *scene) { s.TwinsSince = s.Now; s.running(minute) }, minute},
	})
}

func TestNextHasAPriority(t *testing.T) {
	priority := func(s *scene, ws *record.WorkspaceRows) record.Priority {
		_, p := agenda.Next(ws, s.decideAt)
		return p
	}
	manual := func(r *record.Rotation) *record.Rotation { r.Request.Urgent = true; return r }
	recordtest.Answers(t, newScene, priority, []row[record.Priority]{
		{"a decision takes no call", func(s *scene) { s.decideAt = s.Now.Add(time.Minute) }, record.Deciding},
		{"it comes before a call at the same time", func(s *scene) { s.decideAt = s.Now.Add(time.Hour) }, record.Deciding},
		{"a manual rotation waits for its run", func(s *scene) { manual(s.Open(s.db)) }, record.Urgent},
		{"that comes before a run under way", func(s *scene) { s.running(0); manual(s.Open(s.db)) }, record.Urgent},
		{"it has its run", func(s *scene) { manual(s.running(0)) }, record.Begun},
		{"it is blocked", func(s *scene) { manual(s.Open(s.db)).State = record.Blocked }, record.Ready},
		{"it has failed", func(s *scene) { manual(s.failed()) }, record.Routine},
		{"a run has a slot, even without members", func(s *scene) { s.StartRun() }, record.Begun},
		{"a bump has a slot", func(s *scene) { s.Bump(s.db, 8); s.Slot = record.SlotTaken }, record.Begun},
		{"a slot alone has begun nothing", func(s *scene) { s.Open(s.db); s.Slot = record.SlotTaken }, record.Ready},
		{"a run has given its slot up", func(s *scene) { s.StartRun(); s.Slot = record.SlotNone }, record.Ready},
		{"a twin is watched for", func(s *scene) { s.TwinsSince = s.Now }, record.Ready},
		{"a check comes last", asItIs, record.Routine},
	})
}

func TestWantsCheck(t *testing.T) {
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) bool { return agenda.WantsCheck(ws) }, []row[bool]{
		{"a binding is due", func(s *scene) { s.checked(time.Hour) }, true},
		{"it is not due yet", func(s *scene) { s.checked(time.Hour - 1) }, false},
		{"it is removed", func(s *scene) { s.checked(time.Hour); s.removed() }, false},
		{"it has moved to another workspace", func(s *scene) { s.checked(time.Hour); s.db.Workspace.Key = "ws-other" }, false},
		{"a check comes before every bump", func(s *scene) { s.Slot = record.SlotTaken }, true},
		{"and not again while the run goes on", func(s *scene) { s.running(0) }, false},
	})
}

func TestCheckDue(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) time.Duration { return agenda.CheckDue(ws, s.db).Sub(ws.Now) }, []row[time.Duration]{
		{"a healthy binding waits for check_interval", func(s *scene) { s.checked(time.Minute) }, 59 * time.Minute},
		{"a broken one is tried at each sweep", func(s *scene) { s.checked(time.Minute); s.db.Fault = &reason.Fault{} }, 4 * time.Minute},
		{"so is a lowered counter", func(s *scene) { s.db.Lowered = &reason.Fault{} }, 5 * time.Minute},
		{"a later check of the whole workspace counts", func(s *scene) { s.checked(time.Hour); s.CheckedAt = s.Now }, time.Hour},
		{"but not for a check that was made due", func(s *scene) { s.db.CheckedAt, s.CheckedAt = time.Time{}, s.Now }, 0},
		{"one without a check is due now, broken or not", func(s *scene) { s.db.CheckedAt, s.db.Fault = time.Time{}, &reason.Fault{} }, 0},
	})
}

func TestBackingOff(t *testing.T) {
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) bool { return agenda.BackingOff(ws) }, []row[bool]{
		{"nothing has failed", asItIs, false},
		{"the next try lies ahead", func(s *scene) { s.down(1) }, true},
		{"it has come", func(s *scene) { s.down(0) }, false},
		{"a person's request gets a try at once", func(s *scene) { s.down(time.Minute); s.Open(s.db).Request.At = s.Now.Add(1) }, false},
		{"but only one", func(s *scene) { s.down(time.Minute); s.Open(s.db).Request.At = s.Now }, true},
		{"and none once its rotation has ended", func(s *scene) { s.down(time.Minute); s.failed().Request.At = s.Now.Add(1) }, true},
	})
}

func TestFailing(t *testing.T) {
	type steps struct{ look, find, poll bool }
	failing := func(_ *scene, ws *record.WorkspaceRows) steps {
		return steps{agenda.Failing(ws, agenda.Look), agenda.Failing(ws, agenda.Find), agenda.Failing(ws, agenda.Poll)}
	}
	recordtest.Answers(t, newScene, failing, []row[steps]{
		{"nothing has failed", asItIs, steps{}},
		{"the workspace's outage is a look's", func(s *scene) { s.running(0); s.down(0) }, steps{look: true}},
		{"the run's is the other steps'", func(s *scene) { s.running(0); s.Run.Outage = &record.Outage{} }, steps{find: true, poll: true}},
	})
}

func TestNames(t *testing.T) {
	const id = "ws-0123456789abcdef"
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) string { return fmt.Sprint(agenda.Names(ws)) }, []row[string]{
		{"the id comes first", asItIs, "[" + id + " db-prod]"},
		{"if it is known", func(s *scene) { s.Key = s.db.Settings.Workspace.Key(); s.db.Settings.Workspace = "DB-Prod" }, "[DB-Prod]"},
		{"each name is asked for once", func(s *scene) { s.Bind("api", "api_version"); s.Bind("smtp", "smtp_version").Settings.Workspace = id }, "[" + id + " db-prod]"},
		{"a removed binding's is not", (*scene).removed, "[" + id + "]"},
	})
}
