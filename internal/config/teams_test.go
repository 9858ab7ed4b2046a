package config_test

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/ref"
)

func TestFaultsOfFurtherOrganizations(t *testing.T) {
	t.Parallel()
	const at = "1: terraform.organizations[0]."
	wantOneFaultEach(t, "terraform: ", map[string]string{
		"{organizations: [{name: dev}]}":                                               at + "token: the key is missing",
		"{organizations: [{name: ACME, token: {env: TOKEN_A}}]}":                       at + "name: the organization is named twice",
		"{organizations: [{name: a/b, token: {env: TOKEN_A}}]}":                        at + "name: the value is not an organization's name",
		"{organizations: [{name: dev, token: {env: TFE_TOKEN}}]}":                      at + "token: the token has the same value",
		"{organizations: [{name: dev, token: {env: TOKEN_A}, address: 'http://tfe'}]}": at + "address: the value is not an https URL",
	})
}

// A template gives an empty list or null for an unset value, and neither may come to mean every workspace.
func TestAScopeThatIsEmptyOrWrongIsRefused(t *testing.T) {
	t.Parallel()
	for scope, want := range map[string]string{
		"[]": "workspaces: ", "null": "workspaces: ", "pay-*": "workspaces: ", `[""]`: "workspaces[0]: it is not a workspace", "[other/*]": "workspaces[0]: it is not in the organization",
	} {
		for text, at := range map[string]string{
			"api: {tokens: [{name: a, role: viewer, env: TOKEN_A, workspaces: SCOPE}]}":              "api.tokens[0].",
			"api: {entra: {" + someEntra + ", roles: [{name: a, role: viewer, workspaces: SCOPE}]}}": "api.entra.roles[0].",
			"notifications: [{type: slack, url: {env: CHAT_URL}, workspaces: SCOPE}]":                "notifications[0].",
		} {
			wantFaults(t, folder(t, files{mainFile: strings.Replace(text, "SCOPE", scope, 1)}), channelEnv, "1: "+at+want)
		}
	}
}

const someEntra = "tenant_id: 7d1e4c52-90ab-4f36-8c07-5be2a9d31f64, audience: c3a8f0d6-41be-4e97-a5d2-6f08b7e19c34"

func TestAppRoles(t *testing.T) {
	t.Parallel()
	const api = "api: {entra: {" + someEntra + ", roles: "
	cfg := mustLoad(t, folder(t, files{mainFile: api + "[{name: Pay, role: operator, workspaces: [pay-*]}, {name: sre, role: admin}]}}"}), nil)
	wantEqual(t, map[string]auth.Grant{
		"Pay": {Role: auth.Operator, Workspaces: ref.Scope{"pay-*"}}, "sre": {Role: auth.Admin, Workspaces: ref.Everywhere()},
	}, cfg.APIEntra.Roles)
	wantOneFaultEach(t, api, map[string]string{
		"[{name: a, role: viewer}, {name: a, role: admin}]}}": "1: api.entra.roles[1].name: the app role is named twice",
		"[{name: Payments on call, role: viewer}]}}":          "1: api.entra.roles[0].name: this is not the value of an app role",
	})
}

func TestChannelsThatAllHaveWorkspacesGetAWarning(t *testing.T) {
	t.Parallel()
	cfg := mustLoad(t, folder(t, files{mainFile: oneBinding + "notifications: [{type: slack, url: {env: CHAT_URL}, workspaces: [pay-*]}]"}), channelEnv)
	wantEqual(t, 1, len(cfg.Warnings))
	wantEqual(t, "notifications", cfg.Warnings[0].Key)
}

func TestTheExampleOfTeamsLoads(t *testing.T) {
	t.Parallel()
	tokens := env{"TFE_DEV_TOKEN": "a", "WOBUMP_ADMIN_TOKEN": "b", "PAYMENTS_TOKEN": "c", "SLACK_URL": "https://chat.example", "PAYMENTS_SLACK": "https://chat.example"}
	cfg := mustLoad(t, folder(t, files{mainFile: exampleOn(t, "teams.md")}), tokens)
	wantEqual(t, ref.Workspace("acme-dev/pay-api"), cfg.Bindings[1].Workspace)
}
