package discover_test

import (
	"testing"

	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/migrate"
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
		{remote.Workspace{TerraformVersion: "~> 1.9.0"}, "First set the workspace's Terraform version to 1.11 or later. Write-only arguments need it. " + anywhere + "." + flags},
	} {
		equal(t, scene{Workspace: tt.Workspace, source: data, use: plainRole, migration: movedRole}.reported().Uses[0].NextStep, tt.want)
	}
}

func TestTheCommandNamesAnotherHost(t *testing.T) {
	enterprise := discover.Scope{Organization: "acme", Address: "https://tfe.example:8443"}
	w := scene{migration: movedRole}.judged()
	discover.NewReport(enterprise, []*discover.Workspace{w})
	equal(t, w.Command, "wobump migrate . --address https://tfe.example:8443 --organization acme --workspace orders --write")
}

func TestRootsThatShareAModuleAreMigratedTogether(t *testing.T) {
	sharing := func(name, repository, dir string, with ...string) *discover.Workspace {
		shared := finding(migrate.Left, "postgresql_role.app", "use.tf", 1)
		shared.Reason, shared.With = migrate.ModuleShared, with
		return scene{Workspace: remote.Workspace{Name: name, Repository: repository, Directory: dir}, migration: migrate.Findings{shared}}.judged()
	}
	report := discover.NewReport(scope, []*discover.Workspace{
		sharing("a-elsewhere", "acme/other", "dev", "prod"),
		sharing("dev", "acme/shop", "/dev/", "prod", "test"),
		sharing("prod", "acme/shop", "prod", "example", "dev"),
		sharing("test", "acme/shop", "test", "dev"),
		sharing("uploaded-dev", "", "dev", "prod"),
		sharing("uploaded-prod", "", "prod", "dev"),
	})
	for i, want := range []string{
		"./dev ./prod --organization acme --workspace a-elsewhere",
		"./dev ./prod ./test ./example --organization acme --workspace dev --workspace prod --workspace test",
		"./prod ./dev ./test ./example --organization acme --workspace prod --workspace dev --workspace test",
		"./test ./dev ./prod ./example --organization acme --workspace test --workspace dev --workspace prod",
		"./dev ./prod --organization acme --workspace uploaded-dev",
	} {
		equal(t, report.Workspaces[i].Command, "wobump migrate "+want+" --write")
	}
}
