package proof_test

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
)

func TestReplan(t *testing.T) {
	errored := func(s *scene) {
		s.rotation.PlanErrored, s.rotation.Request.Targeted, s.db.Planned = true, true, []string{"last.plan"}
	}
	verified := func(s *scene) { errored(s); s.Verified(s.db, "", "the.code") }
	replan := func(s *scene, ws *record.WorkspaceRows) string {
		return strings.Join(proof.Replan(ws.Rows, s.rotation), " ")
	}
	recordtest.Answers(t, newScene, replan, []row[string]{
		{"a run plans everything", asItIs, ""},
		{"after drift it targets the deliveries", func(s *scene) { s.rotation.Bump.Replan = []string{role} }, role},
		{"after an errored plan, the resources", func(s *scene) { verified(s); s.resources(role, replica) }, role + " " + replica},
		{"else what the code shows", verified, "the.code"},
		{"which also stands in for a wildcard", func(s *scene) { verified(s); s.resources(role, "module.*") }, "the.code"},
		{"else what our last plan delivered to", errored, "last.plan"},
		{"only if targeting is allowed", func(s *scene) { errored(s); s.rotation.Request.Targeted = false }, ""},
		{"never for a renewal", func(s *scene) { errored(s); s.renews() }, ""},
		{"nor for a removed binding", func(s *scene) { errored(s); s.db.RemovedAt = s.Now }, ""},
		{"nor once the bump has been taken back", func(s *scene) { errored(s); s.rotation.Bump = nil }, ""},
	})
}
