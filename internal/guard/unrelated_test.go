package guard_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
)

func TestAHoldAdvisesOnlyWhatWouldWork(t *testing.T) {
	edit := func(old, with string) func(*scene) {
		return func(s *scene) { s.plan.JSON = []byte(strings.Replace(string(s.plan.JSON), old, with, 1)) }
	}
	differs, isReplaced, isNew := edit(`"after":{`, `"after":{"zone":"b",`), edit(`"update"`, `"delete","create"`), edit(`version":7`, `version":0`)
	hides := func(s *scene) {
		edit(`"before":{`, `"after_sensitive":{"key":true},"before":{"key":"X",`)(s)
		edit(`"after":{`, `"after":{"key":"X",`)(s)
		s.plan.OwnKey = true
	}
	moves := func(s *scene) {
		s.plansBeside(`{"address":"job.new","previous_address":"job.old","mode":"managed","change":{"actions":["no-op"]}}`)
	}
	shownEarlier := func(s *scene) {
		s.drifts()
		s.Run.Configuration, s.Dependencies = "cv-1", record.Dependencies{Configuration: "cv-1", Of: []string{delivery.Address}, On: []string{drift.Address}}
	}
	advice := func(s *scene, ws *record.WorkspaceRows) string {
		_, message := judge(s, ws)
		remedies := []string{"depends on", "ignore_changes", "allow_replace", "allow_changes", "on_drift", "a move"}
		return strings.Join(lists.Keep(remedies, func(remedy string) bool { return strings.Contains(message, remedy) }), ", ")
	}
	const dependency = "depends on, ignore_changes"
	recordtest.Answers(t, newScene, advice, []row[string]{
		{"targeting leaves out drift elsewhere", (*scene).drifts, "on_drift"},
		{"it cannot avoid the rotated resource", differs, "ignore_changes"},
		{"so it does not land a plan with drift on both", func(s *scene) { s.drifts(); differs(s) }, "ignore_changes"},
		{"nor one with a move", func(s *scene) { s.drifts(); moves(s) }, "a move"},
		{"a replacement of the rotated resource", isReplaced, "allow_replace"},
		{"a replacement elsewhere", func(s *scene) { s.plans(delivery, recordtest.Change{Address: "job.restart", Replaced: true}) }, "allow_replace, on_drift"},
		{"ignoring a first version would stop all rotations", isNew, ""},
		{"ignoring a redacted value would not show it unchanged", hides, "allow_changes"},
		{"a targeted plan shows a dependency", func(s *scene) { s.drifts(); s.targeted() }, dependency},
		{"so does an earlier one", shownEarlier, dependency},
		{"unless the code has changed since", func(s *scene) { shownEarlier(s); s.Run.Configuration = "cv-2" }, "on_drift"},
		{"or it had other targets", func(s *scene) { shownEarlier(s); s.Dependencies.Of = []string{apiDelivery.Address} }, "on_drift"},
		{"the code shows a dependency", func(s *scene) { s.drifts(); s.db.Code.DependsOn = []plan.Pattern{"postgresql_role.other"} }, dependency},
		{"one that does not drift is no matter", func(s *scene) { s.drifts(); s.db.Code.DependsOn = []plan.Pattern{"postgresql_database.db"} }, "on_drift"},
	})
}

func TestDescribe(t *testing.T) {
	zone := plan.Unrelated{Address: "db", Details: []string{"zone"}}
	for _, tt := range []struct {
		name    string
		changes []plan.Unrelated
		want    string
	}{
		{"each change comes with what differs", []plan.Unrelated{zone, {Address: "job", Details: []string{"replace"}}}, "db (zone), job (replace)"},
		{"five details are named", []plan.Unrelated{{Address: "db", Details: strings.Fields("a b c d e f")}}, "db (a, b, c, d, e and 1 more)"},
		{"ten changes are named", slices.Repeat([]plan.Unrelated{zone}, 11), strings.Repeat("db (zone), ", 9) + "db (zone) and 1 more"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := guard.Describe(tt.changes); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}
