//go:build full

package lab

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// These are the claims that docs/reference/migrating.md makes of Terraform.

// plain is a scene without azurerm, in which the password does not follow the vault.
func plain(files map[string]string) setup {
	// The code is not verified, since its password does not come from the vault.
	return setup{source: "testdata/plain", files: files, unverified: true, variables: []sim.Variable{
		{Key: role.Variable, Value: "1"}, {Key: "password", Value: "from-a-variable", Sensitive: true},
	}}
}

func TestCounterThatStartsAtZeroIsHeld(t *testing.T) {
	set := plain(nil)
	set.variables[0].Value = "0"
	s := play(t, set)
	s.change(role)
	s.wantHeld("password_wo_version set for the first time")
}

func TestCounterDeclaredSensitiveIsUnreadable(t *testing.T) {
	s := play(t, plain(map[string]string{"override.tf": `variable "db_password_version" { sensitive = true }`}))
	s.change(role)
	s.wantOutcome(role, api.StateHeld, "plan_unreadable")
}

func TestCounterCannotLiveInAnEphemeralVariable(t *testing.T) {
	t.Parallel()
	folder := initExample(t, "mssql-server-object")
	must(t, folder.Write("override.tf", `variable "admin_password" { ephemeral = true }`))
	if err := folder.Validate(t.Context()); err == nil || !strings.Contains(err.Error(), "Invalid use of ephemeral value") {
		t.Errorf("validate = %v, want it to refuse the ephemeral value", err)
	}
}

func TestWorkspaceVariableOutranksTheCode(t *testing.T) {
	s := play(t, plain(nil))
	s.write("override.tf", `variable "db_password_version" { default = 7 }`)
	s.write("counter.auto.tfvars", "db_password_version = 8")
	equal(t, "a run after raising it in the code", s.runByHand().Status, sim.RunPlannedAndFinished)

	s.ws.DeleteVariable(role.Variable)
	equal(t, "a run without the workspace's variable", s.runByHand().Changed, []string{role.Address})
}

func TestDataSourceThatDependsOnTheRoleHoldsUnlessTargeted(t *testing.T) {
	s := play(t, plain(files(t, "deferred_read.tf")))
	s.change(role)
	rotation := s.wantHeld("terraform_data.by_depends_on (input), terraform_data.by_reference (input)")

	must(t, s.server.Retry(t.Context(), rotation.ID, api.RetryRequest{Targeted: true}))
	s.awaitApplied()
	s.wantRuns(sim.RunDiscarded, sim.RunApplied)
}
