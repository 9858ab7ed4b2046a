package start_test

import (
	"fmt"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/schedule"
)

// A scene starts as one rotation of db, for an event of a minute ago, with nothing in its way.
type scene struct {
	*recordtest.Workspace
	db       *record.Binding
	rotation *record.Rotation
}

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace()}
	s.db = s.Bind("db", "db_version")
	s.rotation = s.Open(s.db)
	return s
}

func (s *scene) bumped() {
	s.rotation.State, s.rotation.Reason, s.rotation.Bump = record.Running, reason.Queued, &record.Bump{From: 7, To: 8, At: s.Now, Written: true}
}

// retried has a person retry the rotation, and the vault answer since.
func (s *scene) retried() { s.rotation.Request = record.ManualRequest{At: s.Now, Listed: true} }

// manual makes the rotation a manual one, for which the vault has answered.
func (s *scene) manual() {
	s.retried()
	s.rotation.Trigger, s.rotation.Request.Urgent = record.ByHand, true
}

// unanswered makes it a manual one from some time ago, for which the vault has not.
func (s *scene) unanswered(ago time.Duration) {
	s.manual()
	s.rotation.Request.At, s.rotation.Request.Listed = s.Now.Add(-ago), false
}

// renewal makes it a scheduled renewal.
func (s *scene) renewal() {
	s.Produce(s.db, schedule.Schedule{})
	s.rotation.Settings, s.rotation.Trigger = s.db.Settings, record.ByRenewal
}

// other adds a rotation of api, on a counter of its own.
func (s *scene) other() *record.Rotation { return s.Open(s.Bind("api", "api_version")) }

// neighbour binds another secret to db's counter.
func (s *scene) neighbour() *record.Binding { return s.Bind("smtp", "db_version") }

// shown words a delay, and the lack of one as "start".
func shown(d *record.Delay) (answer, message string) {
	if d == nil {
		return "start", ""
	}
	return fmt.Sprint(d.State, " ", d.Reason, lasting(d.Until)), d.Message
}

func lasting(until time.Time) string {
	if until.IsZero() {
		return ""
	}
	return " for " + until.Sub(recordtest.Now).String()
}

type row[T comparable] = recordtest.Row[*scene, T]

type decision = recordtest.Decision[*scene]

func asItIs(*scene) {}
