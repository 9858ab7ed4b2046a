package sim_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/sim"
)

// A versionChange is what a plan does to a resource and its version attribute.
type versionChange struct {
	Actions       []string
	Before, After *versioned
}

type versioned struct {
	Version int `json:"password_wo_version"`
}

func (s *scene) versionChanges(runID string) (changes []versionChange) {
	var plan struct {
		Resources []struct{ Change versionChange } `json:"resource_changes"`
	}
	link := s.get("plans/" + s.readRun(runID).Plan.ID + "/json-output-redacted").Header.Get("Location")
	succeeds(s.t, json.Unmarshal(s.fetch(link, nil).Body, &plan))
	for _, r := range plan.Resources {
		changes = append(changes, r.Change)
	}
	return changes
}

func TestPastRunCreatedTheResources(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		past := s.workspace().CurrentRun.ID
		equal(t, "additions", s.readRun(past).Plan.ResourceAdditions, 1)
		settle()
		s.ws.AddResource(sim.Resource{Address: "postgresql_role.reports", Version: 4})
		s.ws.AddResource(sim.Resource{Address: "postgresql_role.new", Absent: true})
		equal(t, "applied", s.readRun(past).StatusTimestamps.AppliedAt, time.Now())
		equal(t, "changes", s.versionChanges(past), []versionChange{{[]string{"create"}, nil, &versioned{1}}, {[]string{"create"}, nil, &versioned{4}}})
		equal(t, "a test's runs", s.ws.Runs(), nil)

		s.ws.CreatedAgo(time.Hour)
		equal(t, "applied earlier", s.readRun(past).StatusTimestamps.AppliedAt, time.Now().Add(-time.Hour))

		s.ws.QueueRun(sim.RunSpec{})
		listed := must(s.tfe.Runs.List(t.Context(), s.ws.ID(), &tfe.RunListOptions{Status: "applied,planned_and_finished"})).Items
		equal(t, "the runs that ended well", len(listed) == 1 && listed[0].ID == past, true)

		fresh := s.world.AddWorkspace(sim.WorkspaceSpec{Name: "fresh", NoHistory: true})
		equal(t, "without history", must(s.tfe.Workspaces.ReadByID(t.Context(), fresh.ID())).CurrentRun, nil)
	})
}

func TestPeoplesRuns(t *testing.T) {
	one := &versioned{1}
	for name, tc := range map[string]struct {
		edit   func(*sim.Resource)
		run    sim.RunSpec
		want   []versionChange
		sends  int
		absent bool
	}{
		"create":       {edit: func(r *sim.Resource) { r.Absent = true }, want: []versionChange{{[]string{"create"}, nil, one}}, sends: 1},
		"replace":      {run: sim.RunSpec{Replace: []string{role}}, want: []versionChange{{[]string{"delete", "create"}, one, one}}, sends: 1},
		"destroy":      {run: sim.RunSpec{Destroy: true}, want: []versionChange{{[]string{"delete"}, one, nil}}, absent: true},
		"refresh only": {edit: func(r *sim.Resource) { r.Version, r.Drift = 0, "login" }, run: sim.RunSpec{RefreshOnly: true}},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				if tc.edit != nil {
					s.ws.EditResource(role, tc.edit)
				}
				tc.run.AutoApply, tc.run.Variables = true, []sim.Variable{{Key: "env", Value: "prod"}}
				id := s.ws.QueueRun(tc.run)
				settle()
				run := s.readRun(id)
				equal(t, "status", run.Status, tfe.RunApplied)
				equal(t, "kind", []bool{run.RefreshOnly, run.IsDestroy}, []bool{tc.run.RefreshOnly, tc.run.Destroy})
				equal(t, "variables", run.Variables, []*tfe.RunVariableAttr{{Key: "env", Value: `"prod"`}})
				equal(t, "changes", s.versionChanges(id), tc.want)
				equal(t, "sends", len(s.ws.Sends()), tc.sends)
				equal(t, "absent", s.ws.Resource(role).Absent, tc.absent)
			})
		})
	}
}

func TestRestoreDropsTheLaterVersions(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		backup := s.vault.Set("db-password")
		s.vault.Set("db-password")
		s.vault.Restore(backup)
		equal(t, "listed", len(must(s.versions(s.secrets(s.credential(sim.ClientSecret)), "db-password"))), 2)
		s.bump("2")
		s.settledRun(tfe.RunCreateOptions{AutoApply: new(true)})
		equal(t, "sent", s.ws.LastSend(role).SecretVersion, backup.ID)
	})
}
