package follow_test

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/follow"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

var marker = record.Marker{Text: "marker", Creator: "user-wobump"}

func marked(id string) remote.Run {
	return remote.Run{ID: id, Message: "wobump marker: rotate kv-prod/db", Creator: marker.Creator, Phase: remote.PhaseWaiting}
}

func TestNewRunIsStoredWithItsMarker(t *testing.T) {
	s := newScene()
	api, again := s.member(), s.Bump(s.Bind("db", "replica_version"), 2)
	run, request := follow.NewRun(s.ReadOnly(t), s.Rotations, marker)
	want := &record.Run{
		Marker: marker, MarkedAt: s.Now, Members: []string{s.rotation.ID, api.ID, again.ID}, PollAt: s.Now.Add(5 * time.Second), Progress: follow.Queued,
	}
	if !reflect.DeepEqual(run, want) {
		t.Errorf("got %+v, want %+v", run, want)
	}
	if want := "wobump marker: rotate kv-prod/api, kv-prod/db"; request.Message != want {
		t.Errorf("the message is %q, want %q", request.Message, want)
	}
}

func TestNewRun(t *testing.T) {
	newRun := func(_ *scene, ws *record.WorkspaceRows) string {
		run, request := follow.NewRun(ws, ws.Members(), marker)
		switch {
		case !slices.Equal(run.Targets, request.Targets):
			return "other targets are stored than requested"
		case run.Waited:
			return "behind another"
		}
		return cmp.Or(strings.Join(run.Targets, " "), "whole")
	}
	targeted := func(r *record.Rotation, mode binding.TargetedMode, resources ...plan.Pattern) {
		r.Settings.Targeted, r.Settings.Resources = mode, resources
	}
	const always = binding.TargetedAlways
	recordtest.Answers(t, newScene, newRun, []row[string]{
		{"a run plans the whole workspace", asItIs, "whole"},
		{"on_drift does so at first", func(s *scene) { targeted(s.rotation, binding.TargetedOnDrift, "a") }, "whole"},
		{"after drift it targets the deliveries", func(s *scene) { s.rotation.Bump.Replan = []string{"a"} }, "a"},
		{"always targets the resources", func(s *scene) { targeted(s.rotation, always, "a", "b") }, "a b"},
		{"the deliveries come before the resources", func(s *scene) { targeted(s.rotation, always, "a"); s.rotation.Bump.Replan = []string{"b"} }, "b"},
		{"a producer begins with a whole plan", func(s *scene) { targeted(s.rotation, always, "a"); s.rotation.Settings.Renew = &schedule.Schedule{} }, "whole"},
		{"the members' targets add up", func(s *scene) { targeted(s.rotation, always, "b", "c"); s.member().Bump.Replan = []string{"a", "b"} }, "a b c"},
		{"every member must allow it", func(s *scene) { targeted(s.rotation, always, "a"); s.member() }, "whole"},
		{"somebody's run was in the queue", func(s *scene) { s.Reviewed.Unfinished = "run-0" }, "behind another"},
	})
}

func TestCreated(t *testing.T) {
	created := func(s *scene, ws *record.WorkspaceRows) string {
		run := follow.Created(ws, remote.Run{ID: "run-2", AutoApply: s.seen.AutoApply})
		answer := run.ID + ", read in " + in(run.PollAt)
		if run.Waited {
			answer += ", waited"
		}
		if run.Unwanted != "" {
			answer += ", " + string(run.Unwanted)
		}
		return answer
	}
	recordtest.Answers(t, newScene, created, []row[string]{
		{"the run is polled by its id", asItIs, "run-2, read in 1s"},
		{"a quick start leaves no time for another run", func(s *scene) { s.LookedAt = s.Now.Add(-20 * time.Second) }, "run-2, read in 1s"},
		{"a slower one does", func(s *scene) { s.LookedAt = s.Now.Add(-20*time.Second - 1) }, "run-2, read in 1s, waited"},
		{"a known wait is not forgotten", func(s *scene) { s.Run.Waited = true }, "run-2, read in 1s, waited"},
		{"a run that would apply itself is discarded at once", func(s *scene) { s.seen.AutoApply = true }, "run-2, read in 0s, run_refused"},
	})
}

// In these rows, the scene's seen run is the oldest of the list.
func TestSearchedEnough(t *testing.T) {
	enough := func(s *scene, ws *record.WorkspaceRows) bool {
		return follow.SearchedEnough(ws.Run, []remote.Run{{CreatedAt: ws.Now}, s.seen})
	}
	recordtest.Answers(t, newScene, enough, []row[bool]{
		{"it is older than the clocks can differ", func(s *scene) { s.seen.CreatedAt = s.Now.Add(-5*time.Minute - 1) }, true},
		{"it is not quite so old", func(s *scene) { s.seen.CreatedAt = s.Now.Add(-5 * time.Minute) }, false},
		{"its age counts from the request", func(s *scene) { s.seen.CreatedAt, s.Run.MarkedAt = s.Now.Add(-time.Hour), s.Now.Add(-time.Hour) }, false},
	})
}

func TestFind(t *testing.T) {
	by := func(creator string) remote.Run { run := marked("run-2"); run.Creator = creator; return run }
	for _, tt := range []struct {
		name, creator string
		runs          []remote.Run
		want          string
	}{
		{"the run has our marker", marker.Creator, []remote.Run{marked("run-2"), {ID: "run-0"}}, "run-2"},
		{"no run has it", marker.Creator, []remote.Run{{ID: "run-0", Creator: marker.Creator}}, ""},
		{"of two, the older is ours", marker.Creator, []remote.Run{marked("run-3"), marked("run-2")}, "run-2"},
		{"somebody has copied the message", marker.Creator, []remote.Run{by("user-ann")}, ""},
		{"the run names no creator", marker.Creator, []remote.Run{by("")}, "run-2"},
		{"wobump does not know its own user", "", []remote.Run{by("user-ann")}, "run-2"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			run, found := follow.Find(&record.Run{Marker: record.Marker{Text: marker.Text, Creator: tt.creator}}, tt.runs)
			if run.ID != tt.want || found != (tt.want != "") {
				t.Errorf("got %q and %t, want %q", run.ID, found, tt.want)
			}
		})
	}
}

func TestMayHaveTwin(t *testing.T) {
	mayHave := func(s *scene, ws *record.WorkspaceRows) bool {
		return follow.MayHaveTwin(ws, &remote.Workspace{LockedByRun: s.ahead.Holder})
	}
	markers := []record.Marker{marker}
	recordtest.Answers(t, newScene, mayHave, []row[bool]{
		{"a run holds the workspace after ours has ended", func(s *scene) { s.Run, s.Markers, s.ahead.Holder = nil, markers, "run-2" }, true},
		{"ours has not ended", func(s *scene) { s.Markers, s.ahead.Holder = markers, "run-2" }, false},
		{"no run holds it", func(s *scene) { s.Run, s.Markers = nil, markers }, false},
		{"wobump has never asked for one", func(s *scene) { s.Run, s.ahead.Holder = nil, "run-2" }, false},
	})
}

func TestIsTwin(t *testing.T) {
	twin := func(s *scene) { s.seen, s.Markers = marked("run-2"), []record.Marker{marker} }
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) bool { return follow.IsTwin(ws, s.seen) }, []row[bool]{
		{"a second run has our marker", twin, true},
		{"also after ours has ended", func(s *scene) { twin(s); s.Run = nil }, true},
		{"a request without an answer lands late", func(s *scene) { twin(s); s.Markers, s.Unanswered = nil, s.Markers }, true},
		{"our run is not its own twin", func(s *scene) { twin(s); s.seen.ID = s.Run.ID }, false},
		{"one that has ended is left alone", func(s *scene) { twin(s); s.seen.Phase = remote.PhaseDiscarded }, false},
		{"so is another's with a copied message", func(s *scene) { twin(s); s.seen.Creator = "user-ann" }, false},
		{"and one without the marker", func(s *scene) { twin(s); s.seen.Message = "Deploy" }, false},
	})
}

func TestRefused(t *testing.T) {
	for _, tt := range []struct {
		name          string
		earlier, kind remote.FailureKind
		ago           time.Duration
		want          bool
	}{
		{"a refusal stands", remote.Unclear, remote.Refused, 0, true},
		{"one that usually passes is waited for", remote.NotReady, remote.NotReady, 10*time.Minute - 1, false},
		{"for ten minutes", remote.NotReady, remote.NotReady, 10 * time.Minute, true},
		{"an outage before it does not count", remote.Unclear, remote.NotReady, time.Hour, false},
		{"nor is an outage after it a refusal", remote.NotReady, remote.Throttled, time.Hour, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			s.Outage = s.Outage.Extended(s.Now.Add(-tt.ago), &remote.Failure{Kind: tt.earlier})
			if got := follow.Refused(s.ReadOnly(t), &remote.Failure{Kind: tt.kind}); got != tt.want {
				t.Errorf("got %t, want %t", got, tt.want)
			}
		})
	}
}
