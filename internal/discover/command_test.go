package discover_test

import (
	"testing"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/remote"
)

func TestTheStepOfAMendableUse(t *testing.T) {
	const anywhere, flags = "At the top of the workspace's code, run: wobump migrate ", " --organization acme --workspace orders --write"
	for _, tt := range []struct {
		remote.Workspace
		want string
	}{
		{remote.Workspace{}, anywhere + "." + flags},
		{remote.Workspace{Directory: "/envs/prod/"}, anywhere + "./envs/prod" + flags},
		{remote.Workspace{Directory: "--help"}, anywhere + "./--help" + flags},
		{remote.Workspace{Directory: "it's $HOME"}, anywhere + `'./it'\''s $HOME'` + flags},
		{remote.Workspace{Repository: "acme/shop"}, "In acme/shop, run: wobump migrate ." + flags},
		{remote.Workspace{Repository: "acme/shop", Branch: "prod"}, "In acme/shop, branch prod, run: wobump migrate ." + flags},
		{remote.Workspace{TerraformVersion: "~> 1.9.0"}, "First raise the workspace's Terraform version to 1.11 or later, which has write-only arguments. " + anywhere + "." + flags},
	} {
		equal(t, scene{Workspace: tt.Workspace, source: data, use: plainRole, migration: movedRole}.judged().Uses[0].NextStep, tt.want)
	}
}

func TestTheCommandNamesAnotherHost(t *testing.T) {
	enterprise := discover.Scope{Organization: "acme", Address: "https://tfe.example:8443"}
	w := discover.NewWorkspace(enterprise, &remote.Workspace{Name: "orders"}, discover.Evidence{Reading: &code.Reading{}, Migration: movedRole}, discover.Configured{})
	equal(t, w.Command, "wobump migrate . --address https://tfe.example:8443 --organization acme --workspace orders --write")
}
