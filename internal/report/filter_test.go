package report_test

import (
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/ref"
)

func TestFilter(t *testing.T) {
	secrets := func(patterns ...string) func(*scene) {
		return func(s *scene) { s.bind("dev/db", "db-dev").Status, s.Filter.Secrets = api.StatusBehind, patterns }
	}
	workspaces := func(patterns ...ref.Workspace) func(*scene) {
		return func(s *scene) {
			s.bind("dev/db", "db-dev").Status, s.Filter.Workspaces, s.Caller.Organizations = api.StatusBehind, patterns, []string{"acme", "live"}
		}
	}
	inProd := func(more func(*scene)) func(*scene) { return func(s *scene) { workspaces("*-prod")(s); more(s) } }
	const both = "short: dev/db db-dev behind; kv/db db-prod ok"
	table(t, []row{
		{"without one, all are judged", secrets(), both},
		{"a vault's secrets", secrets("kv/*"), passed},
		{"patterns add up", secrets("kv/db", "dev/*"), both},
		{"a workspace's secrets, in any case", workspaces("*-PROD"), passed},
		{"a consumer elsewhere still counts", inProd(func(s *scene) { s.bind("kv/db", "web").Status = api.StatusBehind }), "short: kv/db db-prod ok; kv/db web behind"},
		{"so does a use elsewhere", inProd(func(s *scene) { s.use("kv/db", "web", api.UseStatusInState) }), "short: kv/db db-prod ok; kv/db web not_covered"},
		{"a use picks its secret", inProd(func(s *scene) { s.use("dev/db", "web-prod", api.UseStatusUnbound) }), "short: dev/db db-dev behind; dev/db web-prod not_covered; kv/db db-prod ok"},
		{"a binding by id goes by its workspace's name", inProd(func(s *scene) { s.db.Workspace = "ws-0123456789abcdef" }), passed},
		{"one whose name is not known may be meant", inProd(func(s *scene) {
			lost := s.bind("kv/api", "ws-0123456789abcdef")
			lost.WorkspaceName, lost.Status = "", api.StatusBroken
		}), "short: kv/api ws-0123456789abcdef broken; kv/db db-prod ok"},
		{"a workspace by id", func(s *scene) { workspaces("ws-0123456789abcdef")(s); s.db.WorkspaceID = "ws-0123456789abcdef" }, passed},
		{"a further organization's workspace", func(s *scene) { workspaces("live/*")(s); s.bind("kv/api", "live/web") }, "passed: kv/api live/web ok"},
		{"all of the first organization", func(s *scene) { workspaces("ACME/*")(s); s.bind("kv/api", "live/web") }, both},
		{"an organization that could not be listed may hold any workspace", inProd(func(s *scene) { s.use("", "*", api.UseStatusUnread) }), "short: kv/db db-prod ok; * unread"},
		{"unread code in a chosen workspace counts", inProd(func(s *scene) { s.use("", "web-prod", api.UseStatusUnread) }), "short: kv/db db-prod ok; web-prod unread"},
		{"even if that is all that the workspace shows", func(s *scene) { workspaces("web")(s); s.use("", "web", api.UseStatusUnread) }, "short: web unread"},
		{"in another it does not", inProd(func(s *scene) { s.use("", "web", api.UseStatusUnread) }), passed},
		{"unread code may hide any secret", func(s *scene) { secrets("kv/*")(s); s.use("", "web", api.UseStatusUnread) }, "short: kv/db db-prod ok; web unread"},

		{"one misspelt secret spoils the rest", secrets("kv/*", "prd/*"), `the report would be empty for --secret "prd/*"`},
		{"so does one misspelt workspace", workspaces("*-prod", "*-prd"), `the report would be empty for --workspace "*-prd"`},
		{"or a misspelt organization", workspaces("life/*"), `the workspace "life/*": it is in none of the organizations that this server serves: acme, live`},
		{"both kinds must match the same secret", inProd(func(s *scene) { s.Filter.Secrets = []string{"kv/*", "dev/*"} }), `the report would be empty for --secret "dev/*"`},
		{"an ignored use is no match", func(s *scene) { secrets("kv/demo")(s); s.use("kv/demo", "app", api.UseStatusIgnored) }, `the report would be empty for --secret "kv/demo"`},
		{"a server without secrets does not pass", func(s *scene) { s.bindings = nil }, "your token sees no secret that is bound or used, so there is nothing to report"},
	})
}
