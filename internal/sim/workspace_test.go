package sim_test

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/sim"
)

func TestWorkspacesByNameAndID(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		byName := func(name string) (*tfe.Workspace, error) { return s.tfe.Workspaces.Read(t.Context(), "ACME", name) }
		ws := must(byName("db-prod"))
		equal(t, "id is well formed", regexp.MustCompile(`^ws-[a-zA-Z0-9]{16}$`).MatchString(ws.ID), true)
		equal(t, "mode", ws.ExecutionMode, "remote")
		equal(t, "configured", ws.CurrentConfigurationVersion != nil, true)

		s.ws.Rename("db-old")
		_, err := byName("db-prod")
		equal(t, "old name", err, tfe.ErrResourceNotFound)
		equal(t, "new name", s.workspace().Name, "db-old")

		s.ws.Delete()
		again := s.world.AddWorkspace(sim.WorkspaceSpec{Name: "db-old"})
		_, err = s.tfe.Workspaces.ReadByID(t.Context(), ws.ID)
		equal(t, "deleted", err, tfe.ErrResourceNotFound)
		equal(t, "made again", must(byName("db-old")).ID, again.ID())

		again.Configure(func(s *sim.Settings) { s.Hidden = true })
		_, err = byName("db-old")
		equal(t, "hidden", err, tfe.ErrResourceNotFound)
	})
}

func TestNoPermissionIsNotFound(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.ws.Configure(func(s *sim.Settings) { s.Denied = sim.WriteVariables | sim.QueueRuns })
		equal(t, "flags", *s.workspace().Permissions, tfe.WorkspacePermissions{CanReadVariable: true, CanQueueApply: true})
		_, err := s.tfe.Variables.Update(t.Context(), s.ws.ID(), s.variables()[0].ID, tfe.VariableUpdateOptions{Value: new("2")})
		equal(t, "write", err, tfe.ErrResourceNotFound)
		_, err = s.createRun(tfe.RunCreateOptions{})
		equal(t, "run", err, tfe.ErrResourceNotFound)

		s.ws.Configure(func(s *sim.Settings) { s.Flags = sim.FlagsMissing })
		equal(t, "missing flags", *s.workspace().Permissions, tfe.WorkspacePermissions{})
		s.ws.Configure(func(s *sim.Settings) { s.Flags = sim.FlagsNull })
		equal(t, "null flags", s.workspace().Permissions, nil)
	})
}

func TestOnlyTheCurrentTokenIsTaken(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		equal(t, "user", must(s.tfe.Users.ReadCurrent(t.Context())).ID, sim.ServerUserID)
		s.world.SetTerraformToken("another")
		_, err := s.tfe.Users.ReadCurrent(t.Context())
		equal(t, "old token", err, tfe.ErrUnauthorized)
		equal(t, "ping", s.get("ping").Status, http.StatusNoContent)
		equal(t, "environment", s.world.Env()["TFE_TOKEN"], "another")
	})
}

func TestVariables(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		before := s.variables()[0]
		s.bump("2")
		equal(t, "variable", s.ws.Variable("v"), sim.Variable{Key: "v", Value: "2", Description: "raised by wobump"})
		equal(t, "version-id moved", s.variables()[0].VersionID != before.VersionID, true)

		s.ws.SetVariable(sim.Variable{Key: "v", Value: "7", Env: true, Sensitive: true})
		equal(t, "category", s.variables()[1].Category, tfe.CategoryEnv)
		equal(t, "sensitive is null", strings.Contains(string(s.get("workspaces/"+s.ws.ID()+"/vars").Body), `"value":null`), true)

		s.ws.DeleteVariable("v")
		equal(t, "left", len(s.variables()), 0)
	})
}

func TestVariableSetsArePagedAndMayBeUnreadable(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		for i := range 22 {
			s.ws.AttachSet(sim.VariableSet{
				Name: fmt.Sprintf("set-%02d", i), Priority: i == 20, Unreadable: i == 21,
				Variables: []sim.Variable{{Key: "v", Value: "9"}},
			})
		}
		first := must(s.tfe.VariableSets.ListForWorkspace(t.Context(), s.ws.ID(), nil))
		equal(t, "first page", *first.Pagination, tfe.Pagination{CurrentPage: 1, NextPage: 2, TotalCount: 22, TotalPages: 2})
		rest := must(s.tfe.VariableSets.ListForWorkspace(t.Context(), s.ws.ID(),
			&tfe.VariableSetListOptions{ListOptions: tfe.ListOptions{PageNumber: 2}})).Items
		equal(t, "priority", rest[0].Priority, true)
		equal(t, "key", must(s.tfe.VariableSetVariables.List(t.Context(), rest[0].ID, nil)).Items[0].Key, "v")
		_, err := s.tfe.VariableSetVariables.List(t.Context(), rest[1].ID, nil)
		equal(t, "unreadable", errors.Is(err, tfe.ErrResourceNotFound), true)
	})
}

func TestRateLimits(t *testing.T) {
	for name, tc := range map[string]struct {
		path  string
		pause time.Duration
		reset string
	}{
		"any call": {"", 10 * time.Millisecond, "0.7"},
		"run list": {"/runs", time.Second, "30"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				path := "workspaces/" + s.ws.ID() + tc.path
				for range 30 {
					equal(t, "within the limit", s.get(path).Status, http.StatusOK)
					time.Sleep(tc.pause)
				}
				refused := s.get(path)
				equal(t, "status", refused.Status, http.StatusTooManyRequests)
				equal(t, "reset", refused.Header.Get("X-RateLimit-Reset"), tc.reset)
				time.Sleep(must(time.ParseDuration(tc.reset + "s")))
				equal(t, "after the reset", s.get(path).Status, http.StatusOK)
			})
		})
	}
}
