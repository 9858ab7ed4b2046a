package app_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

func TestTargeting(t *testing.T) {
	tests := map[string][]sim.RunStatus{
		"targeted: on_drift": {sim.RunDiscarded, sim.RunApplied},
		"targeted: always":   {sim.RunApplied},
	}
	for setting, runs := range tests {
		t.Run(setting, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db(setting, "resources: [postgresql_role.db]")
				b.drift(true)
				s.start()
				b.rotate()
				b.wantLanded(8)
				b.wantRuns(8, runs...)
				equal(s.t, "targets", b.lastRun().Targets, []string{b.address})
				equal(s.t, "the drift", b.ws.Resource(bystander).Drift, "connection_limit")
			})
		})
	}
}

func TestTargetedPlanIsJudgedToo(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("targeted: on_drift")
		b.drift(true)
		b.edit(func(r *sim.Resource) { r.Drift = "zone" })
		s.start()
		b.rotate()
		b.want("held/unrelated_changes 8")
		b.wantRuns(8, sim.RunDiscarded, sim.RunPlanned)
		b.post("retry", `{"targeted": true}`, http.StatusConflict)
	})
}

func TestChangeDuringAReplanWaitsForTheTargetedRun(t *testing.T) {
	play(t, func(s *scene) {
		s.defaults = []string{"targeted: on_drift", "debounce: 0"}
		first, second := s.db(), s.sibling(3)
		first.drift(true)
		s.start()
		s.deliver(first.change())
		s.pass(time.Second)
		second.rotate()
		first.wantLanded(8)
		second.wantLanded(4)
		first.wantRuns(8, sim.RunDiscarded, sim.RunApplied, sim.RunDiscarded, sim.RunApplied)
	})
}

// Terraform refuses a targeted plan that leaves a move out, so discarding the run would only lose it.
func TestPendingMoveIsHeldAndNotTargeted(t *testing.T) {
	for _, moved := range []string{bystander, "postgresql_role.db"} {
		t.Run(moved, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db("targeted: on_drift")
				b.drift(true)
				b.ws.EditResource(moved, func(r *sim.Resource) { r.MovedFrom = "postgresql_role.old" })
				s.start()
				b.rotate()
				b.want("held/unrelated_changes 8")
				b.wantRuns(8, sim.RunPlanned)
				contains(s.t, "the message", b.last().Message, "cannot leave out a moved resource")
				equal(s.t, "whether it recommends ignore_changes", strings.Contains(b.last().Message, "ignore_changes"), false)
				b.post("retry", `{"targeted": true}`, http.StatusConflict)
			})
		})
	}
}
