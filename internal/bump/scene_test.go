package bump_test

import (
	"fmt"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
)

// A scene starts as a workspace whose counter db_version holds 7, and has no rotation.
type scene struct {
	*recordtest.Workspace
	db       *record.Binding
	value    int64
	starters []*record.Rotation
	targeted bool
}

var dbVersion = ref.Counter{Variable: "db_version"}

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace(), value: 7}
	s.db = s.Bind("db", dbVersion.Variable)
	s.remember(record.CounterHistory{Highest: 7, Floor: 7})
	return s
}

func (s *scene) remember(h record.CounterHistory) { s.Counters[dbVersion.String()] = h }

// start makes a rotation one of those for which the next run is made.
func (s *scene) start(r *record.Rotation) *record.Rotation {
	s.starters = append(s.starters, r)
	return r
}

// changed starts a rotation of db that has no target.
func (s *scene) changed() { s.start(s.Open(s.db)) }

// bumped adds a rotation of db that has written 8.
func (s *scene) bumped() *record.Rotation {
	s.value = 8
	return s.Bump(s.db, 8)
}

// other adds a rotation of api that has written a target to api_version.
func (s *scene) other(target int64) *record.Rotation {
	return s.Bump(s.Bind("api", "api_version"), target)
}

// neighbour binds another secret to db's counter.
func (s *scene) neighbour() *record.Binding { return s.Bind("smtp", dbVersion.Variable) }

func brief(h record.CounterHistory) string {
	return fmt.Sprintf("highest %d, base %d, in flight %v", h.Highest, h.Base, h.InFlight)
}

type row[T comparable] = recordtest.Row[*scene, T]

func asItIs(*scene) {}
