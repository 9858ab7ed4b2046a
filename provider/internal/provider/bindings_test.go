//go:build full

package provider_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

func TestListingHasEveryPageAndEachStatus(t *testing.T) {
	t.Parallel()
	var many []string
	for i := range 500 {
		many = append(many, fmt.Sprintf("  - {secret: kv-prod/many, workspace: many, variable: v, key: k%d}\n", i))
	}
	s := newScene(t, many...)
	s.World.Workspace(filed.Workspace).EditResource(filed.Address, func(r *sim.Resource) { r.Variable = "" })
	_, err := api.Answer[api.RotationList](s.server.Client.CreateRotations(t.Context(), nil, api.RotateRequest{Secret: new(filed.Secret()), Reason: "drill"}))
	must(t, err)
	failed, err := s.server.AwaitOutcome(t.Context(), filed)
	must(t, err)

	const lists = `
data "wobump_bindings" "all" {}
data "wobump_bindings" "behind" { status = ["behind", "current"] }
data "wobump_bindings" "none" {
  secret    = "kv-prod/many"
  workspace = "app-prod"
}`
	checks := []resource.TestCheckFunc{
		resource.TestCheckResourceAttr("data.wobump_bindings.all", "bindings.#", "501"),
		resource.TestCheckResourceAttr("data.wobump_bindings.none", "bindings.#", "0"),
		resource.TestCheckResourceAttr("data.wobump_bindings.behind", "bindings.#", "1"),
		resource.TestMatchResourceAttr("data.wobump_bindings.behind", "bindings.0.since", regexp.MustCompile(`^\d{4}-.*:\d\dZ$`)),
		resource.TestMatchResourceAttr("data.wobump_bindings.behind", "bindings.0.code_message", regexp.MustCompile(`\w`)),
	}
	for name, want := range map[string]string{
		"id": failed.BindingID, "source": "file", "secret": filed.Secret(), "workspace": filed.Workspace, "workspace_id": failed.WorkspaceID,
		"variable": filed.Variable, "key.#": "0", "producer": "false", "status": "behind", "reason": "no_effect", "message": failed.Message, "rotation_id": failed.ID,
		"code": "unread", "missed_count": "0",
	} {
		checks = append(checks, resource.TestCheckResourceAttr("data.wobump_bindings.behind", "bindings.0."+name, want))
	}
	s.run(
		resource.TestStep{Config: s.as(s.ViewerToken) + `data "wobump_bindings" "it" { secret = "db" }`, ExpectError: saying("secret: it names no vault")},
		resource.TestStep{Config: s.as(s.ViewerToken) + lists, Check: resource.ComposeAggregateTestCheckFunc(checks...)},
	)
}

func TestATeamBindsAndListsOnlyInItsWorkspaces(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	const list = `data "wobump_bindings" "own" { depends_on = [wobump_binding.it] }`
	own := api.BindingSettings{Secret: filed.Secret(), Workspace: "acme-dev/db-prod", Variable: db.Variable}
	s.run(
		resource.TestStep{Config: s.as(s.TeamToken) + binding(), ExpectError: saying("The token is not an admin of this workspace")},
		resource.TestStep{
			Config: s.as(s.TeamToken) + binding(`secret = "kv-prod/filed"`, `workspace = "ACME-DEV/db-prod"`) + list,
			Check: resource.ComposeAggregateTestCheckFunc(
				s.wantStored(own),
				resource.TestCheckResourceAttr("data.wobump_bindings.own", "bindings.#", "1"),
				resource.TestCheckResourceAttr("data.wobump_bindings.own", "bindings.0.workspace", own.Workspace),
				resource.TestCheckResourceAttr("data.wobump_bindings.own", "bindings.0.out_of_scope", "1"),
			),
		},
	)
}
