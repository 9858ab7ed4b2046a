package evidence_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/record/recordtest"
)

func TestRecreated(t *testing.T) {
	const recreated, sound = "1 read, resource_recreated, next -1h0m0s", "1 read, next -1h0m0s"
	written := change{Address: "secret.db", Version: 7, Secret: "db"}
	stranger := change{Address: "role.other", Version: 7, Replaced: true}
	producer := func() *scene { s := newScene(); s.produces(); return s }
	recordtest.Decides(t, producer, inquire, []decision{
		{"a resource at the counter's number is replaced", func(s *scene) { s.ran(time.Hour, replaced) }, recreated, "role.db without"},
		{"the message links to the run", func(s *scene) { s.ran(time.Hour, replaced) }, recreated, "/runs/run-0"},
		{"along with the secret", func(s *scene) { s.ran(time.Hour, replaced, written) }, sound, ""},
		{"along with another secret", func(s *scene) { s.ran(time.Hour, replaced, change{Address: "secret.api", Version: 2, Secret: "api"}) }, recreated, ""},
		{"before a run that wrote the secret", func(s *scene) { s.ran(time.Hour, bumped, written); s.ran(2*time.Hour, replaced) }, sound, ""},
		{"before a run that did not", func(s *scene) { s.ran(time.Hour, drifted); s.ran(2*time.Hour, replaced) }, "2 read, resource_recreated, next -1h0m0s", ""},
		{"before the runs were last looked at", func(s *scene) { s.db.Renewal.RunsSince = s.Now; s.ran(time.Hour, replaced) }, "0 read, next 0s", ""},
		{"in an apply that failed", func(s *scene) { fail(s.ran(time.Hour, replaced)) }, recreated, ""},
		{"even if that was to write the secret too", func(s *scene) { fail(s.ran(time.Hour, replaced, written)) }, recreated, ""},
		{"before one that failed to write the secret", func(s *scene) {
			fail(s.ran(time.Hour, bumped, written))
			s.ran(2*time.Hour, replaced)
		}, "2 read, resource_recreated, next -1h0m0s", ""},
		{"an unreadable plan is asked for again", func(s *scene) { s.ran(0); s.plans[s.ran(time.Minute).ID] = plan.Source{} }, "2 read, again, next -1m0s", ""},
		{"for an hour", func(s *scene) { s.plans[s.ran(time.Hour).ID] = plan.Source{} }, sound, ""},
		{"an update is no replacement", func(s *scene) { s.ran(time.Hour, bumped) }, sound, ""},
		{"another counter's resource", func(s *scene) { s.ran(time.Hour, change{Address: "role.other", Version: 3, Replaced: true}) }, sound, ""},
		{"the code tells its resources from strangers", func(s *scene) { s.Verified(s.db, "", "role.db"); s.ran(time.Hour, stranger) }, sound, ""},
		{"and shows its own", func(s *scene) { s.Verified(s.db, "", "role.db"); s.ran(time.Hour, replaced) }, recreated, ""},
		{"one that reads the secret back gets the vault's", func(s *scene) {
			s.Verified(s.db, "", "role.db")
			s.db.Code.ReadBack = []string{"role.db"}
			s.ran(time.Hour, replaced)
		}, sound, ""},
		{"resources tell them too", func(s *scene) {
			s.db.Settings.Resources = []plan.Pattern{"role.db"}
			s.ran(time.Hour, stranger, replaced)
		}, recreated, "created or replaced role.db without"},
	})
}
