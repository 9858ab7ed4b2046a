package sim_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/sim"
)

func TestRotationLands(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.bump("2")
		created := must(s.createRun(tfe.RunCreateOptions{Message: new("marker")}))
		equal(t, "status", created.Status, tfe.RunPending)
		s.bump("3") // Too late for this run.
		settle()

		run := s.readRun(created.ID)
		equal(t, "actions", *run.Actions, tfe.RunActions{IsConfirmable: true, IsDiscardable: true})
		equal(t, "message", run.Message, "marker")
		equal(t, "creator", run.CreatedBy.ID, sim.ServerUserID)
		equal(t, "changes", run.Plan.ResourceChanges, 1)
		equal(t, "locked by", s.workspace().LockedBy.Run.ID, run.ID)

		latest := s.vault.Set("db-password") // Not too late: the apply reads it again.
		succeeds(t, s.tfe.Runs.Apply(t.Context(), run.ID, tfe.RunApplyOptions{}))
		equal(t, "right after the 202", s.readRun(run.ID).Status, tfe.RunPlanned)
		if err := s.tfe.Runs.Apply(t.Context(), run.ID, tfe.RunApplyOptions{}); err == nil {
			t.Error("a second apply was taken")
		}
		settle()

		run = s.readRun(run.ID)
		equal(t, "status", run.Status, tfe.RunApplied)
		equal(t, "apply took", run.StatusTimestamps.AppliedAt.Sub(run.StatusTimestamps.ApplyingAt), 2*time.Second)
		sent := s.ws.LastSend(role)
		equal(t, "sent", sent, sim.Send{
			Address: role, RunID: run.ID, Time: sent.Time, Version: 2, SecretVersion: latest.ID, Value: latest.Value,
		})
		equal(t, "current run", s.workspace().CurrentRun.ID, run.ID)
		equal(t, "locked", s.workspace().Locked, false)
		equal(t, "violations", s.world.Violations(), nil)
	})
}

func TestAutoApplyDefaultsToTheWorkspace(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.ws.Configure(func(s *sim.Settings) { s.AutoApply = true })
		s.bump("2")
		equal(t, "unset", s.settledRun(tfe.RunCreateOptions{}).Status, tfe.RunApplied)
		equal(t, "nothing left", s.settledRun(tfe.RunCreateOptions{}).Status, tfe.RunPlannedAndFinished)
		s.bump("3")
		equal(t, "false", s.settledRun(tfe.RunCreateOptions{AutoApply: new(false)}).Status, tfe.RunPlanned)
	})
}

func TestRunNeedsAConfiguration(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.ws.Configure(func(s *sim.Settings) { s.NoConfiguration = true })
		equal(t, "configuration", s.workspace().CurrentConfigurationVersion, nil)
		_, err := s.createRun(tfe.RunCreateOptions{})
		equal(t, "error", fmt.Sprint(err), "unprocessable entity\n\nConfiguration version is missing")
	})
}

func TestRunWaitsBehindALockAndAnotherRun(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.bump("2")
		succeeds(t, s.ws.Lock())
		theirs := s.ws.QueueRun(sim.RunSpec{})
		ours := s.settledRun(tfe.RunCreateOptions{})
		equal(t, "theirs", s.ws.Run(theirs).Status, sim.RunPending)
		equal(t, "locked by", s.workspace().LockedBy.User.ID, sim.PersonUserID)
		equal(t, "current run under the lock", s.workspace().CurrentRun.ID, theirs)

		s.ws.Unlock()
		settle()
		equal(t, "ours", s.readRun(ours.ID).Status, tfe.RunPending)
		equal(t, "current run", s.workspace().CurrentRun.ID, theirs)
		equal(t, "lock refused", s.ws.Lock() != nil, true)

		succeeds(t, s.ws.Confirm(theirs))
		settle()
		ours = s.readRun(ours.ID)
		equal(t, "ours", ours.Status, tfe.RunPlannedAndFinished)
		equal(t, "queueable", ours.StatusTimestamps.PlanQueueableAt, ours.CreatedAt)
		equal(t, "left the queue", ours.StatusTimestamps.PlanQueuedAt, s.readRun(theirs).StatusTimestamps.AppliedAt)
	})
}

func TestRunSlotsAreShared(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		for i := range 3 {
			s.world.AddWorkspace(sim.WorkspaceSpec{Name: fmt.Sprint("other-", i)}).QueueRun(sim.RunSpec{})
		}
		id := must(s.createRun(tfe.RunCreateOptions{})).ID
		equal(t, "status", s.readRun(id).Status, tfe.RunPlanQueued)
		settle()
		run := s.readRun(id)
		equal(t, "waited", run.StatusTimestamps.PlanningAt.Sub(run.CreatedAt), 3*time.Second)
	})
}

func TestStagesAfterThePlan(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.ws.Configure(func(s *sim.Settings) { s.CostEstimation, s.Policy = true, sim.PolicySoftFails })
		s.bump("2")
		id := must(s.createRun(tfe.RunCreateOptions{})).ID
		var seen []tfe.RunStatus
		for range 50 {
			run := s.readRun(id)
			equal(t, "confirmable in "+string(run.Status), run.Actions.IsConfirmable, false)
			seen = append(seen, run.Status)
			time.Sleep(100 * time.Millisecond)
		}
		equal(t, "statuses", slices.Compact(seen), []tfe.RunStatus{
			"planning", "planned", "cost_estimating", "cost_estimated", "policy_checking", "policy_override",
		})
		succeeds(t, s.ws.OverridePolicy(id))
		run := s.readRun(id)
		equal(t, "status", run.Status, tfe.RunPolicyChecked)
		equal(t, "confirmable", run.Actions.IsConfirmable, true)
	})
}

func TestEmptyPlanGoesThroughThePolicyCheck(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.ws.Configure(func(s *sim.Settings) { s.Policy = sim.PolicySoftFails })
		run := s.settledRun(tfe.RunCreateOptions{})
		equal(t, "status", run.Status, tfe.RunPolicyOverride)
		succeeds(t, s.ws.OverridePolicy(run.ID))
		equal(t, "after the override", s.readRun(run.ID).Status, tfe.RunPlannedAndFinished)
	})
}

func TestDiscardAndCancelNeedTheRightState(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.bump("2")
		first, second := must(s.createRun(tfe.RunCreateOptions{})).ID, must(s.createRun(tfe.RunCreateOptions{})).ID
		for _, err := range []error{
			s.tfe.Runs.Discard(t.Context(), first, tfe.RunDiscardOptions{}),
			s.tfe.Runs.Cancel(t.Context(), second, tfe.RunCancelOptions{}),
		} {
			equal(t, "conflict", strings.HasPrefix(fmt.Sprint(err), "conflict"), true)
		}
		succeeds(t, s.tfe.Runs.Cancel(t.Context(), first, tfe.RunCancelOptions{}))
		succeeds(t, s.tfe.Runs.Discard(t.Context(), second, tfe.RunDiscardOptions{}))
		settle()
		equal(t, "first", s.readRun(first).Status, tfe.RunCanceled)
		equal(t, "second", s.readRun(second).Status, tfe.RunDiscarded)
	})
}

func TestRunListIsNewestFirstAndPaged(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		for range 25 {
			s.ws.QueueRun(sim.RunSpec{})
		}
		runs := s.ws.Runs()
		page := must(s.tfe.Runs.List(t.Context(), s.ws.ID(), &tfe.RunListOptions{ListOptions: tfe.ListOptions{PageNumber: 2}}))
		equal(t, "size, with the past run", len(page.Items), 6)
		equal(t, "last", page.Items[4].ID, runs[0].ID)
		equal(t, "creator", page.Items[4].CreatedBy.ID, sim.PersonUserID)
		equal(t, "next page", page.NextPage, 0)
	})
}

func TestFailedApplyCanSaveANumberItNeverSent(t *testing.T) {
	const replica = "postgresql_role.replica"
	for name, tc := range map[string]struct {
		failure sim.ApplyFailure
		sends   int
		left    []string // what the next plan changes
	}{
		"nothing saved": {sim.ApplyFailure{}, 0, []string{role, replica}},
		"all saved":     {sim.ApplyFailure{SaveVersion: true}, 0, nil},
		"one fails":     {sim.ApplyFailure{Addresses: []string{replica}}, 1, []string{replica}},
		"one saved":     {sim.ApplyFailure{Addresses: []string{replica}, SaveVersion: true}, 1, nil},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				s.ws.AddResource(sim.Resource{Address: replica, Variable: "v", Version: 1})
				tc.failure.Times = 1
				s.ws.FailApplies(tc.failure)
				s.bump("2")
				run := s.settledRun(tfe.RunCreateOptions{AutoApply: new(true)})
				equal(t, "status", run.Status, tfe.RunErrored)
				equal(t, "apply began", run.StatusTimestamps.ApplyingAt.IsZero(), false)
				equal(t, "sends", len(s.ws.Sends()), tc.sends)
				equal(t, "next plan", s.ws.Run(s.settledRun(tfe.RunCreateOptions{}).ID).Changed, tc.left)
			})
		})
	}
}

func TestCanceledApplySavesWithoutSending(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.ws.Configure(func(s *sim.Settings) { s.ApplyDuration = time.Hour })
		s.bump("2")
		succeeds(t, s.ws.Cancel(s.settledRun(tfe.RunCreateOptions{AutoApply: new(true)}).ID))
		equal(t, "state", s.ws.Resource(role).Version, 2)
		equal(t, "sends", s.ws.Sends(), nil)
	})
}

func TestApplyWritesASecret(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.ws.AddResource(sim.Resource{Address: "azurerm_key_vault_secret.copy", Variable: "v", Version: 1, Writes: "kv-prod/copy"})
		s.bump("2")
		s.settledRun(tfe.RunCreateOptions{AutoApply: new(true)})
		equal(t, "value", s.vault.Versions("copy")[0].Value, s.ws.LastSend("azurerm_key_vault_secret.copy").Value)
	})
}
