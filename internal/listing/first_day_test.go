package listing_test

import (
	"testing"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/schedule"
)

func TestFirstDay(t *testing.T) {
	type scene struct {
		*recordtest.Workspace
		db     *record.Binding
		listed versions
	}
	newScene := func() *scene {
		w := recordtest.NewWorkspace()
		return &scene{w, w.Bind("db", "db_version"), versions{version("b", -9), version("a", -60)}}
	}
	ask := func(s *scene, ws *record.WorkspaceRows) record.FirstDay {
		return *listing.New(known(), s.listed, now).FirstDay(ws.Rows, s.db)
	}
	look, none := record.FirstDay{RunsSince: at(-9)}, record.FirstDay{}
	recordtest.Answers(t, newScene, ask, []recordtest.Row[*scene, record.FirstDay]{
		{"a secret that has changed needs a run since", func(*scene) {}, look},
		{"one that never has needs none", func(s *scene) { s.listed = s.listed[:1] }, none},
		{"unless its version is disabled", func(s *scene) { s.listed = versions{{ID: "b", Created: at(-9)}} }, look},
		{"a missing secret needs none", func(s *scene) { s.listed = nil }, none},
		{"a producer is exempt", func(s *scene) { s.Produce(s.db, schedule.Schedule{}) }, none},
		{"a rotation that has landed says enough", func(s *scene) { s.db.Landed = true }, none},
		{"so does a live one", func(s *scene) { s.Open(s.db) }, none},
		{"so does a canceled one", func(s *scene) { s.db.Canceled = &record.CanceledChange{} }, none},
	})
}
