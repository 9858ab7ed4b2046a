package proof_test

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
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
		{"unless that is stale", func(s *scene) { errored(s); s.db.LastPlan.Stale = true }, ""},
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
		{"it may have reached only a dependency of its targets", asItIs, false},
		{"or another's resource, which a wildcard does not rule out", func(s *scene) { shared(s); s.resources("postgresql_role.*") }, false},
		{"unless the run was made for it", func(s *scene) { shared(s); s.StartRun(s.rotation).Verdict = &record.Verdict{}; s.delivers(role) }, true},
		{"or was not targeted", func(s *scene) { shared(s); s.seen.Targeted = false }, true},
		{"or its resources say so", func(s *scene) { shared(s); s.resources(role) }, true},
		{"or the code", func(s *scene) { shared(s); s.Verified(s.db, "", role) }, true},
		{"the code may show one more", func(s *scene) { s.Verified(s.db, "", role, replica) }, false},
		{"also under one entry of its resources", func(s *scene) {
			s.resources(role)
			s.delivers(role + "[0]")
			s.Verified(s.db, "", role+"[0]", role+"[1]")
		}, false},
		{"which without the code may cover more", func(s *scene) { s.resources(role); s.delivers(role + "[0]") }, false},
		{"a whole plan for the same number knows better", func(s *scene) { s.Verified(s.db, "", role, replica); s.db.LastPlan.Target = 8 }, true},
	})
}

func TestWhatAPersonsTargetedRunProves(t *testing.T) {
	lands := func(s *scene, ws *record.WorkspaceRows) bool {
		theirs := remote.Run{ID: "run-2", Phase: remote.PhaseApplied, Targeted: true, CreatedAt: ws.Now}
		h := proof.History{Runs: []remote.Run{theirs}, Plans: map[string]proof.Reading{theirs.ID: proof.Read(s.plan, ws.Rotations)}}
		return proof.Outcomes(ws, h)[0].Lands(s.rotation)
	}
	recordtest.Answers(t, newScene, lands, []row[bool]{
		{"the delivery can only be its own", asItIs, true},
		{"a stale plan still shows what it has missed", func(s *scene) { s.db.LastPlan = record.LastPlan{Addresses: []string{role, replica}, Stale: true} }, false},
		{"it may be another's", func(s *scene) { s.Bind("smtp", "db_version") }, false},
	})
}

func TestSendsPart(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) bool { return proof.Ours(ws, s.seen).SendsPart(s.rotation) }, []row[bool]{
		{"a targeted run has missed an address", func(s *scene) { s.targeted(role, replica) }, true},
		{"it has reached all", func(s *scene) { s.targeted(role) }, false},
		{"or none", func(s *scene) { s.targeted(role); s.delivers() }, false},
		{"it was discarded", func(s *scene) { s.targeted(role, replica); s.discardedFor("") }, false},
	})
}
