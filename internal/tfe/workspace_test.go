package tfe_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/tfe"
)

func TestWorkspaceByNameAndByID(t *testing.T) {
	play(t, func(s *scene) {
		s.ws.Configure(func(settings *sim.Settings) { settings.WorkingDirectory = "envs/prod" })
		run := s.settled(s.ws.QueueRun(sim.RunSpec{Variables: []sim.Variable{{Key: "region", Value: `"planted-region"`}}}))
		equal(s, run.Configuration, s.ws.Configuration())
		run.Counts = plan.Counts{}
		for _, name := range []string{"db-prod", "DB-Prod", s.ws.ID()} {
			equal(s, must(s.client.Workspace(s.Context(), ref.Workspace(name))), &remote.Workspace{
				ID: s.ws.ID(), Name: "db-prod", URL: "https://app.terraform.io/app/acme/workspaces/db-prod",
				TerraformVersion: "1.11.4", Configuration: s.ws.Configuration(), Directory: "envs/prod", Hosted: true,
				CurrentRun: run.ID, Locked: true, LockedByRun: run.ID, Current: run, PassedToRun: []string{"region"},
			})
		}
		s.fails(errOf(s.client.Workspace(s.Context(), "absent")), remote.Forbidden)
	})
}

func TestWorkspacesAreListedWithTheirCurrentRuns(t *testing.T) {
	play(t, func(s *scene) {
		for n := range 100 {
			s.world.AddWorkspace(sim.WorkspaceSpec{Name: fmt.Sprint("app-", n)})
		}
		first, more, err := s.client.Workspaces(s.Context(), 1)
		equal(s, fmt.Sprint(len(first), more, err), "100 true <nil>")
		second, more, err := s.client.Workspaces(s.Context(), 2)
		equal(s, fmt.Sprint(more, err), "false <nil>")
		equal(s, second, []*remote.Workspace{must(s.client.Workspace(s.Context(), "db-prod"))})
		equal(s, second[0].Current.Phase, remote.PhaseApplied)
	})
}

const workspaceID = "ws-0123456789abcdef"

func (s *scene) workspaceWith(attributes, relations string) (*remote.Workspace, error) {
	s.inject(sim.OpReadWorkspace, sim.Answer(http.StatusOK, `{"data": {"id": "`+workspaceID+`", "attributes": {`+attributes+`}, "relationships": {`+relations+`}}}`))
	return s.client.Workspace(s.Context(), workspaceID)
}

func TestOnlyADefiniteAnswerSetsAFlag(t *testing.T) {
	type flags = remote.Workspace
	tests := []struct {
		name, attributes, relations string
		want                        flags
	}{
		{"all missing", ``, ``, flags{}},
		{"null permissions", `"permissions": null`, ``, flags{}},
		{"null and true permissions", `"permissions": {"can-queue-run": null, "can-queue-apply": true, "can-update": false}`, ``, flags{}},
		{"may not read", `"permissions": {"can-read-variable": false}`, ``, flags{MayNotEditVariables: true}},
		{"not allowed to write", `"permissions": {"can-update-variable": false}`, ``, flags{MayNotEditVariables: true}},
		{"not allowed to queue", `"permissions": {"can-queue-run": false}`, ``, flags{MayNotQueue: true}},
		{"not allowed to apply", `"permissions": {"can-queue-apply": false}`, ``, flags{MayNotApply: true}},
		{"agent", `"execution-mode": "agent"`, ``, flags{OnAgent: true, Pool: "unnamed"}},
		{"agent pool", `"execution-mode": "agent"`, `"agent-pool": {"data": {"id": "apool-1"}}`, flags{OnAgent: true, Pool: "apool-1"}},
		{"a pool that is not used", `"execution-mode": "remote"`, `"agent-pool": {"data": {"id": "apool-1"}}`, flags{}},
		{"local", `"execution-mode": "local"`, ``, flags{Local: true}},
		{"no configuration", ``, `"current-configuration-version": {"data": null}`, flags{NoConfiguration: true}},
		{"only a link to it", ``, `"current-configuration-version": {"links": {}}`, flags{}},
		{"a null relation", ``, `"current-configuration-version": null`, flags{}},
		{"locked by a person", `"locked": true`, `"locked-by": {"data": {"id": "user-1", "type": "users"}}`, flags{Locked: true}},
		{"the organization in capitals", ``, `"organization": {"data": {"id": "ACME"}}`, flags{}},
	}
	for _, tt := range tests {
		playAs(t, tt.name, func(s *scene) {
			got := must(s.workspaceWith(tt.attributes, tt.relations))
			tt.want.ID, tt.want.URL, tt.want.Hosted = workspaceID, got.URL, true
			equal(s, *got, tt.want)
		})
	}
}

func TestAnotherHostIsNotHashiCorpsOwn(t *testing.T) {
	play(t, func(s *scene) {
		s.connect(func(o *tfe.Options) {
			o.Address, o.Transport = "https://terraform.example", transport(func(*http.Request) (*http.Response, error) {
				return response(http.StatusOK, strings.NewReader(`{"data": {"id": "`+workspaceID+`"}}`), nil), nil
			})
		})
		equal(s, must(s.client.Workspace(s.Context(), workspaceID)).Hosted, false)
	})
}

func TestAWorkspaceOfAnotherOrganizationIsNotFound(t *testing.T) {
	play(t, func(s *scene) {
		s.fails(errOf(s.workspaceWith(``, `"organization": {"data": {"id": "other"}}`)), remote.Forbidden)
	})
}
