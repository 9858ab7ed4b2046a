package agenda_test

import (
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
)

// A scene starts as an idle workspace with one binding, db, which has just been checked.
type scene struct {
	*recordtest.Workspace
	db       *record.Binding
	decideAt time.Time
}

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace()}
	s.db = s.Bind("db", "db_version")
	return s
}

func (s *scene) checked(ago time.Duration) { s.db.CheckedAt = s.Now.Add(-ago) }

func (s *scene) removed() { s.db.RemovedAt = s.Now }

// running gives the workspace our run, which is due to be read after some time, and returns its member.
func (s *scene) running(pollIn time.Duration) *record.Rotation {
	r := s.Bump(s.db, 8)
	s.StartRun(r).PollAt = s.Now.Add(pollIn)
	return r
}

// failed leaves a bump that anybody's run may deliver.
func (s *scene) failed() *record.Rotation {
	r := s.Bump(s.db, 8)
	r.State = record.Failed
	return r
}

// down has a call fail now, and forbids the next for some time.
func (s *scene) down(d time.Duration) { s.Outage = &record.Outage{At: s.Now, Until: s.Now.Add(d)} }

type row[T comparable] = recordtest.Row[*scene, T]

func asItIs(*scene) {}
