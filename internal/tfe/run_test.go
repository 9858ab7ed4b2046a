package tfe_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
)

// runWith reads a run that has these attributes.
func (s *scene) runWith(attributes string) remote.Run {
	defer s.world.Inject(sim.Fault{Hook: sim.Answer(http.StatusOK, `{"data": {"id": "run-1", "attributes": {`+attributes+`}}}`)})()
	return must(s.client.Run(s.Context(), "run-1"))
}

func TestPhases(t *testing.T) {
	tests := []struct {
		statuses    string
		confirmable bool
		want        remote.Phase
	}{
		{"pending", false, remote.PhaseWaiting},
		{"fetching fetching_completed pre_plan_running pre_plan_completed queuing plan_queued planning", false, remote.PhasePlanning},
		{"post_plan_running cost_estimating policy_checking assessing assessed", false, remote.PhasePlanning},
		{"planned cost_estimated policy_checked post_plan_completed tf_policy_checked novel", false, remote.PhasePlanning},
		{"planned cost_estimated policy_checked post_plan_completed tf_policy_checked novel", true, remote.PhaseConfirmable},
		{"policy_override tf_policy_override pre_plan_awaiting_decision post_plan_awaiting_decision pre_apply_awaiting_decision", false, remote.PhaseDecision},
		{"policy_override post_plan_awaiting_decision", true, remote.PhaseDecision},
		{"planned_and_saved", true, remote.PhaseSaved},
		{"confirmed pre_apply_running pre_apply_completed queuing_apply apply_queued applying post_apply_running post_apply_completed", false, remote.PhaseApplying},
		{"applied", false, remote.PhaseApplied},
		{"planned_and_finished", false, remote.PhaseNoChanges},
		{"errored policy_soft_failed", false, remote.PhaseErrored},
		{"discarded", false, remote.PhaseDiscarded},
		{"canceled force_canceled", false, remote.PhaseCanceled},
	}
	for _, tt := range tests {
		for status := range strings.FieldsSeq(tt.statuses) {
			playAs(t, status, func(s *scene) {
				equal(s, s.runWith(fmt.Sprintf(`"status": %q, "actions": {"is-confirmable": %t}`, status, tt.confirmable)).Phase, tt.want)
			})
		}
	}
	for _, status := range []string{"fetching", "fetching_completed", "queuing", "novel"} {
		playAs(t, status+" once confirmed", func(s *scene) {
			st := s.runWith(fmt.Sprintf(`"status": %q, "status-timestamps": {"confirmed-at": "2026-01-05T10:00:00+00:00"}`, status))
			equal(s, st.Phase, remote.PhaseApplying)
		})
	}
	playAs(t, "without actions", func(s *scene) { equal(s, s.runWith(`"status": "planned"`).Phase, remote.PhasePlanning) })
}

func TestARunIsUnstartedUntilItHasARunSlot(t *testing.T) {
	for attributes, want := range map[string][2]bool{
		`"status": "pending"`:          {true, false},
		`"status": "pre_plan_running"`: {true, false},
		`"status": "plan_queued"`:      {true, true},
		`"status": "planning"`:         {},
		`"status": "apply_queued"`:     {},
		`"status": "queuing", "status-timestamps": {"confirmed-at": "2030-01-07T12:00:00Z"}`: {},
	} {
		playAs(t, attributes, func(s *scene) {
			run := s.runWith(attributes)
			equal(s, [2]bool{!run.Started, run.Queued}, want)
		})
	}
}

func TestARunFromCreationToApply(t *testing.T) {
	play(t, func(s *scene) {
		s.ws.Configure(func(c *sim.Settings) { c.AutoApply = true })
		start, targets := time.Now(), []string{"postgresql_role.app"}
		created := must(s.client.CreateRun(s.Context(), s.ws.ID(), remote.RunRequest{Message: "marker", Targets: targets}))
		id := s.ws.Runs()[0].ID
		equal(s, created, remote.Run{ID: id, Phase: remote.PhaseWaiting})
		equal(s, s.ws.Run(id).RunSpec, sim.RunSpec{Message: "marker", Targets: targets})
		equal(s, must(s.client.Run(s.Context(), id)).Planned, false)
		s.fails(s.client.Apply(s.Context(), id, "too early"), remote.Conflict)

		want := remote.Run{
			ID: id, Message: "marker", Creator: sim.ServerUserID, CreatedAt: start, Phase: remote.PhaseConfirmable,
			PlanID: strings.Replace(id, "run-", "plan-", 1), ApplyID: strings.Replace(id, "run-", "apply-", 1),
			Started: true, QueuedAt: start, PlanningAt: start,
			Planned: true, Targeted: true, Configuration: s.ws.Configuration(),
			Counts: plan.Counts{Add: new(0), Change: new(1), Destroy: new(0), Import: new(0)},
		}
		equal(s, s.settled(id), want)

		equal(s, s.client.Apply(s.Context(), id, "go"), nil)
		want.Phase, want.Confirmed, want.Confirmer.ID = remote.PhaseApplied, true, sim.ServerUserID
		want.ApplyingAt, want.AppliedAt = start.Add(time.Minute), start.Add(time.Minute+2*time.Second)
		equal(s, s.settled(id), want)
	})
}

func TestHowFarAnEndedRunGot(t *testing.T) {
	type progress struct {
		Phase                                  remote.Phase
		ErroredIn                              remote.Stage
		Delayed, Planned, Confirmed, AutoApply bool
	}
	queue := func(s *scene) string { return s.ws.QueueRun(sim.RunSpec{AutoApply: true}) }
	tests := []struct {
		name string
		run  func(*scene) string
		want progress
	}{
		{"its plan failed", func(s *scene) string {
			s.ws.FailPlans(1)
			return s.createRun()
		}, progress{Phase: remote.PhaseErrored, ErroredIn: remote.StagePlan}},
		{"a policy failed it", func(s *scene) string {
			s.ws.Configure(func(c *sim.Settings) { c.Policy = sim.PolicyHardFails })
			return s.createRun()
		}, progress{Phase: remote.PhaseErrored, ErroredIn: remote.StageOther, Planned: true}},
		{"its apply failed", func(s *scene) string {
			s.ws.FailApplies(sim.ApplyFailure{Times: 1})
			return queue(s)
		}, progress{Phase: remote.PhaseErrored, ErroredIn: remote.StageApply, Planned: true, Confirmed: true, AutoApply: true}},
		{"we discarded it", func(s *scene) string {
			id := s.settled(s.createRun()).ID
			equal(s, s.client.Discard(s.Context(), id, "no"), nil)
			return id
		}, progress{Phase: remote.PhaseDiscarded, Planned: true}},
		{"it waited behind another", func(s *scene) string {
			queue(s)
			return s.createRun()
		}, progress{Phase: remote.PhaseNoChanges, Planned: true, Delayed: true}},
	}
	for _, tt := range tests {
		playAs(t, tt.name, func(s *scene) {
			st := s.settled(tt.run(s))
			equal(s, progress{st.Phase, st.ErroredIn, st.Delayed, st.Planned, st.Confirmed, st.AutoApply}, tt.want)
		})
	}
}

func TestCountsComeFromTheRunsOwnPlan(t *testing.T) {
	play(t, func(s *scene) {
		s.inject(sim.OpReadRun, sim.Answer(http.StatusOK, `{
			"data": {"id": "run-1", "relationships": {"plan": {"data": {"id": "plan-1", "type": "plans"}}}},
			"included": [
				{"id": "plan-1", "attributes": {"resource-additions": 1, "resource-changes": null, "action-invocations": 2}},
				{"id": "plan-2", "attributes": {"resource-additions": 9}}]}`))
		equal(s, must(s.client.Run(s.Context(), "run-1")).Counts, plan.Counts{Add: new(1), Invoke: new(2)})
	})
}

func TestCreateRunReportsAutoApply(t *testing.T) {
	play(t, func(s *scene) {
		s.inject(sim.OpCreateRun, sim.Answer(http.StatusCreated, `{"data": {"id": "run-1", "type": "runs", "attributes": {"auto-apply": true}}}`))
		equal(s, must(s.client.CreateRun(s.Context(), s.ws.ID(), remote.RunRequest{})).AutoApply, true)
	})
}

func TestRunsArePagedNewestFirst(t *testing.T) {
	play(t, func(s *scene) {
		var got []string
		want := []string{must(s.client.Workspace(s.Context(), "db-prod")).CurrentRun}
		for range 100 {
			want = append(want, s.ws.QueueRun(sim.RunSpec{}))
		}
		slices.Reverse(want)
		for page := 1; page <= 2; page++ {
			runs, more, err := s.client.Runs(s.Context(), s.ws.ID(), page)
			equal(s, err, nil)
			equal(s, more, page == 1)
			for _, run := range runs {
				got = append(got, run.ID)
				equal(s, run.Creator, sim.PersonUserID)
			}
		}
		equal(s, got, want)
	})
}

func TestOnlyARunOfEverythingIsOrdinary(t *testing.T) {
	for attributes, want := range map[string]bool{
		`"target-addrs": null`: true, `"target-addrs": ["role.db"]`: false, `"plan-only": true`: false, `"refresh-only": true`: false, `"is-destroy": true`: false,
	} {
		playAs(t, attributes, func(s *scene) { equal(s, s.runWith(attributes).Ordinary, want) })
	}
}
