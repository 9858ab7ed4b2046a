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
		s.rotation.PlanErrored, s.rotation.Request.Targeted, s.db.LastPlan.Addresses = true, true, []string{"last.plan"}
	}
	verified := func(s *scene) { errored(s); s.Verified(s.db, "", "the.code") }
	replan := func(s *scene, ws *record.WorkspaceRows) string {
		return strings.Join(proof.Replan(ws, s.rotation), " ")
	}
	recordtest.Answers(t, newScene, replan, []row[string]{
		{"a run plans everything", asItIs, ""},
		{"after drift it targets the deliveries", func(s *scene) { s.rotation.Bump.Replan = []string{role} }, role},
		{"after an errored plan, the resources", func(s *scene) { verified(s); s.resources(role, replica) }, role + " " + replica},
		{"else what the code shows", verified, "the.code"},
		{"which also stands in for a wildcard", func(s *scene) { verified(s); s.resources(role, "module.*") }, "the.code"},
		{"else what our last plan delivered to", errored, "last.plan"},
		{"also if the code may not show all", func(s *scene) { verified(s); s.db.Code.Incomplete = true }, "last.plan"},
		{"but other code or variables may give more resources", func(s *scene) { errored(s); s.Code.Inputs = "other" }, ""},
		{"a person's retry then keeps the addresses that it had", func(s *scene) { errored(s); s.Code.Inputs = "other"; s.rotation.Bump.Replan = []string{role} }, role},
		{"only if targeting is allowed", func(s *scene) { errored(s); s.rotation.Request.Targeted = false }, ""},
		{"never for a renewal", func(s *scene) { errored(s); s.renews() }, ""},
		{"nor for a removed binding", func(s *scene) { errored(s); s.db.RemovedAt = s.Now }, ""},
		{"nor once the bump has been taken back", func(s *scene) { errored(s); s.rotation.Bump = nil }, ""},
	})
}

// Each row starts from our applied run, which was targeted, made for no rotation, and delivered the number to role.
func TestATargetedRunProvesNoRotationThatItMayHaveLeftOut(t *testing.T) {
	bystanding := func() *scene {
		s := newScene()
		s.seen.Targeted, s.Run.Members = true, nil
		return s
	}
	shared := func(s *scene) { s.Bind("smtp", "db_version") }
	recordtest.Answers(t, bystanding, func(s *scene, ws *record.WorkspaceRows) bool { return proof.Ours(ws, s.seen).Lands(s.rotation) }, []row[bool]{
		{"the delivery can only be its own", asItIs, true},
		{"on a shared counter it may be another's", shared, false},
		{"unless the run was made for it", func(s *scene) { shared(s); s.StartRun(s.rotation).Verdict = &record.Verdict{}; s.delivers(role) }, true},
		{"or was not targeted", func(s *scene) { shared(s); s.seen.Targeted = false }, true},
		{"or its resources say so", func(s *scene) { shared(s); s.resources(role) }, true},
		{"or the code", func(s *scene) { shared(s); s.Verified(s.db, "", role) }, true},
		{"the code may show one more", func(s *scene) { s.Verified(s.db, "", role, replica) }, false},
		{"a whole plan for the same number knows better", func(s *scene) { s.Verified(s.db, "", role, replica); s.db.LastPlan.Target = 8 }, true},
	})
}
