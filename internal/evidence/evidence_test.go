package evidence_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/evidence"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

// A scene starts as the binding db, whose counter stands at 7 and whose code is unread. It adopted a version that is a day
// old, and the workspace has had no run.
type scene struct {
	*recordtest.Workspace
	db        *record.Binding
	variables remote.Variables
	// runs are newest first.
	runs  []remote.Run
	plans map[string]plan.Source
	cut   bool
}

type (
	row[T comparable] = recordtest.Row[*scene, T]
	decision          = recordtest.Decision[*scene]
	change            = recordtest.Change
)

const day = 24 * time.Hour

var (
	bumped   = change{Address: "role.db", Version: 7}
	replaced = change{Address: "role.db", Version: 7, Replaced: true}
	drifted  = change{Address: "role.db"}
)

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace(), variables: remote.Variables{{Name: "db_version", Value: "7"}}, plans: map[string]plan.Source{}}
	s.db = s.Bind("db", "db_version")
	s.db.FirstDay, s.db.Code.ReadingID = &record.FirstDay{RunsSince: s.Now.Add(-day)}, "reading-1"
	return s
}

func asItIs(*scene) {}

func (s *scene) produces() {
	s.Produce(s.db, schedule.Schedule{})
	s.db.Renewal.Since, s.db.FirstDay = s.Now.Add(-day), &record.FirstDay{InquiredAtRun: &record.RunStatus{}}
}

func (s *scene) wasBehind() {
	s.db.FirstDay.InquiredAtRun = &record.RunStatus{}
	s.db.FirstDay.Fault = &reason.Fault{Reason: reason.NeverDelivered, Message: "As before."}
}

// ran adds a run that is older than the others, and whose apply took a minute.
func (s *scene) ran(endedAgo time.Duration, changes ...change) *remote.Run {
	id, ended := fmt.Sprint("run-", len(s.runs)), s.Now.Add(-endedAgo)
	s.runs = append(s.runs, remote.Run{ID: id, Phase: remote.PhaseApplied, CreatedAt: ended.Add(-day), ApplyingAt: ended.Add(-time.Minute), AppliedAt: ended})
	s.plans[id] = recordtest.Plan(changes...)
	return &s.runs[len(s.runs)-1]
}

func (s *scene) moved(from, to string) {
	const text = `{"format_version":"1.2","resource_changes":[{"previous_address":%q,"address":%q,"mode":"managed","change":{"actions":["no-op"]}}]}`
	s.plans[s.ran(time.Hour).ID] = plan.Source{JSON: fmt.Appendf(nil, text, from, to)}
}

func fail(run *remote.Run) { run.Phase, run.Confirmed = remote.PhaseErrored, true }

func (s *scene) ranOften(times int) {
	for range times {
		s.ran(time.Hour, drifted)
	}
}

// inquire sums up the finding for db, and how many plans it took.
func inquire(s *scene, ws *record.WorkspaceRows) (answer, message string) {
	inquiry, read := evidence.Ask(ws, s.variables), 0
	for _, run := range inquiry.Listed(s.runs, s.cut) {
		if inquiry.Wants(run) {
			p, _ := plan.Read(s.plans[run.ID], inquiry.Attributes())
			inquiry.Take(run, p)
			read++
		}
	}
	findings := inquiry.Findings(ws)
	if inquiry.Incomplete && len(findings) == 0 {
		return "incomplete", ""
	}
	f, parts := findings[0], []string{fmt.Sprint(read, " read")}
	if inquiry.Incomplete && f.InquiredAtRun == nil {
		parts = append(parts, "again")
	}
	if f.Fault != nil {
		parts, message = append(parts, string(f.Fault.Reason)), f.Fault.Message
	}
	if !f.DeliveredAt.IsZero() {
		parts = append(parts, fmt.Sprint("delivered ", f.DeliveredAt.Sub(s.Now)))
	}
	if f.Inconclusive {
		parts = append(parts, "inconclusive")
	}
	if !f.RunsSince.IsZero() {
		parts = append(parts, fmt.Sprint("next ", f.RunsSince.Sub(s.Now)))
	}
	return strings.Join(parts, ", "), message
}

func TestDue(t *testing.T) {
	newRun := func(s *scene) { s.Sighting.Run = record.RunStatus{ID: "run-9", Ended: true} }
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) bool { return evidence.Due(ws) }, []row[bool]{
		{"a first-day look is due", asItIs, true},
		{"once the secret has been listed", func(s *scene) { s.db.FirstDay = nil }, false},
		{"and the code read", func(s *scene) { s.db.Code.ReadingID = "" }, false},
		{"under the present settings", func(s *scene) { s.db.Code.SettingsChanged = true }, false},
		{"and the check passes", func(s *scene) { s.db.Fault = &reason.Fault{} }, false},
		{"a rotation will answer it", func(s *scene) { s.Open(s.db) }, false},
		{"it is made once", func(s *scene) { s.db.FirstDay = &record.FirstDay{}; newRun(s) }, false},
		{"one that is behind waits for another run", (*scene).wasBehind, false},
		{"and then looks again", func(s *scene) { s.wasBehind(); newRun(s) }, true},
		{"a producer waits for a run too", (*scene).produces, false},
		{"and looks at each", func(s *scene) { s.produces(); newRun(s) }, true},
		{"even while a renewal waits", func(s *scene) { s.produces(); s.Open(s.db); newRun(s) }, true},
		{"until it is behind", func(s *scene) { s.produces(); s.db.Renewal.Recreated = &reason.Fault{}; newRun(s) }, false},
	})
}

func TestReaches(t *testing.T) {
	reaches := func(s *scene, ws *record.WorkspaceRows) bool { return evidence.Ask(ws, s.variables).Reaches(s.runs) }
	recordtest.Answers(t, newScene, reaches, []row[bool]{
		{"a run that was applied before the version", func(s *scene) { s.ran(2 * day) }, true},
		{"not one that was only created before", func(s *scene) { s.ran(time.Hour) }, false},
		{"nor one that was discarded", func(s *scene) { s.ran(2 * day).Phase = remote.PhaseDiscarded }, false},
		{"more than can be read", func(s *scene) { s.ranOften(51) }, true},
	})
}
