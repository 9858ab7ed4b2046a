package sim_test

import (
	"testing"

	"github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/sim"
)

func planOnly(value string) tfe.RunCreateOptions {
	return tfe.RunCreateOptions{PlanOnly: new(true), AutoApply: new(true), Variables: []*tfe.RunVariable{{Key: "v", Value: value}}}
}

func TestPlanOnlyRunPassesTheQueueAndLeavesNoTrace(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.bump("2")
		waiting := s.settledRun(tfe.RunCreateOptions{})
		run := s.settledRun(planOnly("7"))
		equal(t, "the status", run.Status, tfe.RunPlannedAndFinished)
		equal(t, "whether it is plan-only, with changes", run.PlanOnly && run.HasChanges, true)
		equal(t, "the current run", s.workspace().CurrentRun.ID, waiting.ID)
		equal(t, "the runs listed, with the past one", len(must(s.tfe.Runs.List(t.Context(), s.ws.ID(), nil)).Items), 2)
		equal(t, "the sends", s.ws.Sends(), nil)

		succeeds(t, s.ws.Confirm(waiting.ID))
		settle()
		equal(t, "what the waiting run sent", s.ws.LastSend(role).Version, 2)
	})
}

func TestRunSpecificValuesAreHCLAndYieldToPrioritySets(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		equal(t, "whether 3 - 2 changes it", s.settledRun(planOnly("3 - 2")).HasChanges, false)
		equal(t, "the status with a bare word", s.settledRun(planOnly("two")).Status, tfe.RunErrored)
		s.ws.AttachSet(sim.VariableSet{Name: "strong", Priority: true, Variables: []sim.Variable{{Key: "v", Value: "1"}}})
		equal(t, "whether 7 changes it", s.settledRun(planOnly("7")).HasChanges, false)
	})
}

func TestPlanOnlyRunEndsAtASoftPolicy(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.ws.Configure(func(set *sim.Settings) { set.Policy = sim.PolicySoftFails })
		equal(t, "the status", s.settledRun(planOnly("7")).Status, tfe.RunPolicySoftFailed)
	})
}

func TestCreatingAVariable(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		create := func(key string, category tfe.CategoryType) bool {
			_, err := s.tfe.Variables.Create(t.Context(), s.ws.ID(), tfe.VariableCreateOptions{Key: &key, Value: new("5"), Category: &category})
			return err == nil
		}
		create("unasked", tfe.CategoryTerraform)
		s.world.ExpectNewVariables()
		equal(t, "whether a taken key is accepted", create("v", tfe.CategoryTerraform), false)
		equal(t, "whether it is in the other category", create("v", tfe.CategoryEnv), true)
		equal(t, "the value", s.ws.Variable("v").Value, "1")
		equal(t, "the violations", s.world.Violations(), []string{"tried to create variable unasked in workspace db-prod"})
	})
}
