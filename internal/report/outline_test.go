package report_test

import (
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/report"
)

func TestWhatAReportSaysOfItself(t *testing.T) {
	covers := func(r *report.Report) string { return r.Covers.String() }
	dates := func(r *report.Report) string { return r.Secrets[0].Dates() }
	advice := func(r *report.Report) string { return r.Rows()[0].Shortfalls().Messages() }
	run := func(r *report.Report) string { return r.Rows()[0].DeliveryOfNewest().RunID }
	asIs := func(*scene) {}
	for _, tt := range []struct {
		prepare func(*scene)
		says    func(*report.Report) string
		want    string
	}{
		{asIs, (*report.Report).Question, "Was every secret rotated in the last 90d, and did every consumer get it?"},
		{asIs, (*report.Report).Answer, "Passed. Secrets that pass: 1 of 1."},
		{func(s *scene) { s.bind("kv/api", "app").OutOfScope = 2 }, (*report.Report).Answer, "Failed. Secrets that pass: 1 of 2."},
		{
			func(s *scene) { s.use("", "app", api.UseStatusUnread); s.use("", "demo", api.UseStatusIgnored) }, (*report.Report).Answer,
			"Failed. Secrets that pass: 1 of 1. Places where the code could not be read, which may hide a consumer: 1. Uses that ignore_uses exempts: 1.",
		},
		{func(s *scene) { s.use("kv/db", "demo", api.UseStatusIgnored) }, (*report.Report).Answer, "Passed. Secrets that pass: 1 of 1. Uses that ignore_uses exempts: 1."},
		{asIs, covers, "Every secret that is bound or used, with its consumers in any workspace."},
		{
			func(s *scene) {
				s.Filter = report.Filter{Secrets: []string{"kv/*", "*/db"}, Workspaces: []ref.Workspace{"*-prod"}}
				s.use("", "app", api.UseStatusUnread)
			}, covers,
			"Every secret that is bound or used in *-prod and matches kv/* or */db, with its consumers in any workspace. " +
				"Other workspaces have code that wobump could not read (places: 1). That code might use these secrets, but the report does not count it as a failure.",
		},
		{
			func(s *scene) { s.Caller.Workspaces = []string{"db-*", "live/db-*"} }, covers,
			"Every secret that is bound or used, but only within the workspaces that the token can see: db-*, live/db-*.",
		},
		{asIs, run, "run-1"},
		{func(s *scene) { s.db.SecretVersion = "v3" }, run, ""},
		{asIs, dates, "10d old: version v2, created 2029-12-28T12:00:00Z, no expiry"},
		{func(s *scene) { s.db.SecretVersionExpiresAt = now }, dates, "10d old: version v2, created 2029-12-28T12:00:00Z, expires 2030-01-07T12:00:00Z"},
		{func(s *scene) { s.use("kv/api", "app", api.UseStatusInState) }, dates, "Its age is not known."},
		{
			func(s *scene) { s.db.Producer, s.db.LastDelivery = true, nil }, advice,
			"wobump knows of no run that sent the newest version to this consumer. " +
				"This is the producer, so a rotation creates a new password: wobump rotate kv/db --workspace db-prod --reason audit",
		},
	} {
		s := newScene()
		tt.prepare(s)
		r, err := s.report()
		if err != nil {
			t.Fatal(err)
		}
		if got := tt.says(r); got != tt.want {
			t.Errorf("\n got %s\nwant %s", got, tt.want)
		}
	}
}
