//go:build full

package lab

import (
	"path"
	"slices"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// control is the value for the variable of testdata/control.tf.
const control = "merely-sensitive-7f3a"

func TestNoPasswordIsWrittenDown(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		workspace sim.Settings
		fullPlans bool
	}{
		"redacted plan": {},
		// With full plans, the server itself receives the sensitive variable's value in clear.
		"full plan": {sim.Settings{RedactedPlan: sim.NeverServed, Admin: true}, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := play(t, setup{
				files: files(t, "control.tf"), workspace: tc.workspace, fullPlans: tc.fullPlans,
				variables: counterAtOne(role, sim.Variable{Key: "control", Value: control, Sensitive: true}),
			})
			version := s.change(role)
			rotation := s.wantApplied(role)
			s.wantPassword("app", version, s.first[role])
			equal(t, "whether the full plan was read", len(s.World.Calls(sim.OpReadFullPlan)) > 0, tc.fullPlans)

			evidence := s.gather()
			s.wantUnwritten(evidence, s.first[role].Value, version.Value, s.Database.Password)
			s.wantControlFound(evidence, rotation)
		})
	}
}

func (s *scene) gather() sandbox.Evidence {
	s.t.Helper()
	evidence, err := s.Gather(s.t.Context(), s.server)
	must(s.t, err)
	return evidence
}

// wantUnwritten looks for some passwords, and for every other secret that the stand-ins know of.
func (s *scene) wantUnwritten(evidence sandbox.Evidence, passwords ...string) {
	s.t.Helper()
	for _, secret := range append(passwords, s.World.Planted()...) {
		equal(s.t, "the places that hold "+secret, evidence.Holding(secret), nil)
	}
}

// wantControlFound shows that the search can find things, after a workspace's first run.
func (s *scene) wantControlFound(evidence sandbox.Evidence, rotation api.Rotation) {
	s.t.Helper()
	// It finds a value that is only sensitive, in all that Terraform keeps and nowhere else.
	run, state := rotation.Workspace+"/"+rotation.RunID, rotation.Workspace+"/terraform.tfstate"
	equal(s.t, "the places that hold the control", evidence.Holding(control), []string{
		run + ".json", run + ".tfplan/tfplan", run + ".tfplan/tfstate", run + ".tfplan/tfstate-prev", state, state + ".backup",
	})
	// Finding the rotation's id shows that the search also reads the server's log, replies and database.
	places := evidence.Holding(rotation.ID)
	for _, pattern := range []string{"server-*.log", "wobump.db*", "GET /v1/rotations", "GET /v1/rotations/*"} {
		if !slices.ContainsFunc(places, func(place string) bool { ok, _ := path.Match(pattern, place); return ok }) {
			s.t.Errorf("the rotation's id is in %q, and none of those is %s", places, pattern)
		}
	}
}
