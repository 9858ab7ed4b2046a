//go:build full

package lab

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

const (
	neighbour = "postgresql_role.reports"
	drift     = "ALTER ROLE reports CONNECTION LIMIT 50"
)

// wantLimit checks the neighbour's limit, which is 5 in the configuration and 50 after the drift.
func (s *scene) wantLimit(want string) {
	s.t.Helper()
	equal(s.t, "the limit", s.sql("SELECT rolconnlimit FROM pg_roles WHERE rolname = 'reports'"), want)
}

func TestDriftIsHeldUntilAPersonConfirms(t *testing.T) {
	s := play(t, setup{extra: "neighbour.tf"})
	s.sql(drift)

	version := s.change(role)
	rotation := s.wantOutcome(role, api.StateHeld, "unrelated_changes")
	if want := neighbour + " (connection_limit)"; !strings.Contains(rotation.Message, want) {
		t.Errorf("the message lacks %q: %s", want, rotation.Message)
	}
	s.wantRuns(sim.RunPlanned)
	equal(t, "the calls to apply", s.World.Calls(sim.OpApplyRun), nil)
	s.wantPassword("app", s.first[role], version)
	s.wantLimit("50")

	must(t, s.ws.Confirm(rotation.RunID))
	s.await("the rotation to land", func() bool { return s.newest(role).State == api.StateApplied })
	s.wantPassword("app", version, s.first[role])
	s.wantLimit("5")
}

func TestTargetingRotatesAndLeavesTheDrift(t *testing.T) {
	t.Parallel()
	for targeted, wantRuns := range map[string][]sim.RunStatus{
		"on_drift": {sim.RunDiscarded, sim.RunApplied},
		"always":   {sim.RunApplied},
	} {
		t.Run(targeted, func(t *testing.T) {
			s := play(t, setup{extra: "neighbour.tf", defaults: "targeted: " + targeted})
			s.sql(drift)

			version := s.change(role)
			s.wantApplied(role)
			s.wantPassword("app", version, s.first[role])
			s.wantLimit("50")
			runs := s.wantRuns(wantRuns...)
			equal(t, "the targets", runs[len(runs)-1].Targets, []string{role.Address})
			equal(t, "the counter", s.ws.Variable(role.Variable).Value, "2")
		})
	}
}
