package record_test

import (
	"slices"
	"testing"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
)

var now = recordtest.Now

// A scene starts as a healthy binding of db, with no rotation.
type scene struct {
	*recordtest.Workspace
	db *record.Binding
}

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace()}
	s.db = s.Bind("db", "db_version")
	return s
}

// An answer is a row for a question that takes one record.
type answer[Record any, Answer comparable] struct {
	name string
	of   Record
	want Answer
}

// ask puts a question to the record of each row.
func ask[Record any, Answer comparable](t *testing.T, question func(Record) Answer, rows []answer[Record, Answer]) {
	t.Helper()
	for _, tt := range rows {
		if got := question(tt.of); got != tt.want {
			t.Errorf("%s: got %+v, want %+v", tt.name, got, tt.want)
		}
	}
}

// A lookup is a row for a question that picks some of a scene's records.
type lookup struct {
	name    string
	prepare func(*scene)
	want    []string
}

// lookUp puts a question to the scene of each row.
func lookUp(t *testing.T, question func(*scene) []string, rows []lookup) {
	t.Helper()
	for _, tt := range rows {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			tt.prepare(s)
			s.ReadOnly(t)
			if got := question(s); !slices.Equal(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}
