package evidence_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

func TestFirstDay(t *testing.T) {
	const (
		noRun     = "0 read, never_delivered, next -24h0m0s"
		behind    = "1 read, never_delivered, next -1h0m0s"
		partly    = "1 read, never_delivered, next -24h0m0s"
		delivered = "1 read, delivered -1h0m0s"
		untold    = "1 read, inconclusive"
	)
	api := change{Address: "role.api", Version: 7}
	resources := func(s *scene, patterns ...plan.Pattern) { s.db.Settings.Resources = patterns }
	recordtest.Decides(t, newScene, inquire, []decision{
		{"no run at all", asItIs, noRun, "changed at 2030-01-06T12:00:00Z, and no run has sent the new value to any resource"},
		{"a bump from before the version", func(s *scene) { s.ran(day+time.Second, bumped) }, noRun, "wobump rotate --behind"},
		{"a bump from after it", func(s *scene) { s.ran(time.Hour, bumped); s.ran(2*time.Hour, drifted) }, delivered, ""},
		{"a run that changed something else", func(s *scene) { s.ran(time.Hour, drifted) }, behind, ""},
		{"a bump to another number", func(s *scene) { s.ran(time.Hour, change{Address: "role.db", Version: 6}) }, behind, ""},
		{"a run that errored is no evidence", func(s *scene) { s.ran(time.Hour, bumped).Phase = remote.PhaseErrored }, noRun, ""},
		{"even one that had begun", func(s *scene) { fail(s.ran(time.Hour, bumped)) }, behind, ""},
		{"a replacement at the counter's number", func(s *scene) { s.ran(time.Hour, replaced) }, delivered, ""},
		{"a stranger's replacement", func(s *scene) { s.ran(time.Hour, change{Address: "role.api", Version: 3, Replaced: true}) }, behind, ""},
		{"a known resource's, at any number", func(s *scene) {
			s.Verified(s.db, "", "role.db")
			s.ran(time.Hour, change{Address: "role.db", Version: 3, Replaced: true})
		}, delivered, ""},
		{"our own undelivered bump is left out of the number", func(s *scene) {
			s.Bump(s.Bind("api", "db_version"), 8)
			s.variables[0].Value = "8"
			s.ran(time.Hour, bumped)
		}, delivered, ""},

		{"every address that the code shows is needed", func(s *scene) { s.Verified(s.db, "", "role.db", "role.api"); s.ran(time.Hour, bumped) }, partly, "to role.api. To fix"},
		{"several runs add up", func(s *scene) {
			s.Verified(s.db, "", "role.db", "role.api")
			s.ran(time.Hour, bumped)
			s.ran(2*time.Hour, api)
		}, "2 read, delivered -1h0m0s", ""},
		{"a resource is followed through its moves", func(s *scene) {
			s.Verified(s.db, "", "role.main")
			s.moved("role.old", "role.main")
			s.moved("role.db", "role.old")
			s.ran(2*time.Hour, bumped)
		}, "3 read, delivered -2h0m0s", ""},
		{"every entry of resources is needed", func(s *scene) { resources(s, "role.db", "module.app"); s.ran(time.Hour, bumped, api) }, partly, "to module.app. To fix"},
		{"resources come before the code", func(s *scene) {
			s.Verified(s.db, "", "role.db", "role.api")
			resources(s, "role.d*")
			s.ran(time.Hour, bumped)
		}, delivered, ""},

		{"an apply that ended in the version's second cannot tell", func(s *scene) { s.ran(day, bumped) }, untold, ""},
		{"nor one that was under way", func(s *scene) { s.ran(day-time.Second, bumped) }, untold, ""},
		{"unless it sent nothing", func(s *scene) { s.ran(day, drifted) }, "1 read, never_delivered, next -24h0m0s", ""},
		{"an unreadable plan cannot tell", func(s *scene) { s.plans[s.ran(time.Hour).ID] = plan.Source{} }, untold, ""},
		{"fifty runs can", func(s *scene) { s.ranOften(50) }, "50 read, never_delivered, next -1h0m0s", ""},
		{"more cannot", func(s *scene) { s.ranOften(51) }, "50 read, inconclusive", ""},
		{"unless the newest show it delivered", func(s *scene) { s.ran(time.Hour, bumped); s.ranOften(51) }, delivered, ""},
		{"a list that is cut short cannot tell", func(s *scene) { s.ran(time.Hour, drifted); s.cut = true }, untold, ""},
		{"unless it goes back far enough", func(s *scene) { s.ran(time.Hour, drifted); s.ran(2 * day); s.cut = true }, behind, ""},

		{"a later bump mends it", func(s *scene) { s.wasBehind(); s.ran(time.Hour, bumped) }, delivered, ""},
		{"a later run that cannot tell does not", func(s *scene) { s.wasBehind(); s.plans[s.ran(time.Hour).ID] = plan.Source{} }, behind, "As before."},
		{"without the counter there is no answer", func(s *scene) { s.variables = nil }, "incomplete", ""},
	})
}
