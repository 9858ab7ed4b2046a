package follow_test

import (
	"time"

	"github.com/wobump/wobump/internal/follow"
	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

// A scene starts as our run for one rotation of db to 8. HCP Terraform has just shown it as
// confirmable, and the guard would apply its plan.
type scene struct {
	*recordtest.Workspace
	db       *record.Binding
	rotation *record.Rotation
	seen     remote.Run
	ahead    follow.Queue
	failure  remote.Failure
}

var (
	delivery = recordtest.Change{Address: "postgresql_role.db", Version: 8}
	drift    = recordtest.Change{Address: "postgresql_role.other"}
)

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace(), seen: remote.Run{ID: "run-1", Phase: remote.PhaseConfirmable, Planned: true}}
	s.db = s.Bind("db", "db_version")
	s.rotation = s.Bump(s.db, 8)
	s.StartRun(s.rotation)
	s.judge(delivery)
	return s
}

// judge stores the guard's verdict on a plan.
func (s *scene) judge(changes ...recordtest.Change) {
	s.Run.Verdict = guard.Judge(s.WorkspaceRows, proof.Read(recordtest.Plan(changes...), s.Undelivered()))
}

func (s *scene) drifts() { s.judge(delivery, drift) }

// member adds a rotation of api to 4, for which our run was made too.
func (s *scene) member() *record.Rotation {
	r := s.Bump(s.Bind("api", "api_version"), 4)
	s.Run.Members = append(s.Run.Members, r.ID)
	return r
}

func (s *scene) freeze() { s.Freeze(time.Time{}) }

// shows sets what the last poll found.
func (s *scene) shows(state record.State, why reason.Code) {
	s.Run.Progress = record.Progress{State: state, Reason: why}
}

func (s *scene) held() { s.shows(record.Held, reason.UnrelatedChanges) }

func (s *scene) failsFor(d time.Duration) {
	s.Run.Outage = &record.Outage{Message: "It is down.", Failures: 1, Since: s.Now.Add(-d)}
}

// in says how far from now a time is.
func in(t time.Time) string { return t.Sub(recordtest.Now).String() }

type row[T comparable] = recordtest.Row[*scene, T]

type decision = recordtest.Decision[*scene]

func asItIs(*scene) {}
