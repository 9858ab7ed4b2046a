//go:build full

package lab

import (
	"fmt"
	"testing"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

func TestNewPasswordLogsInAndOldDoesNot(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			s := play(t, setup{program: program})
			s.wantPassword("app", s.first[role])

			version := s.change(role)
			s.wantApplied(role)
			s.wantPassword("app", version, s.first[role])
			s.wantRuns(sim.RunApplied)
			equal(t, "the counter", s.ws.Variable(role.Variable).Value, "2")
		})
	}
}

func TestSQLServerIsSentTheNewPassword(t *testing.T) {
	t.Parallel()
	const address = "azurerm_mssql_server.main"
	object := func(version int) string {
		return fmt.Sprintf("{\n  name         = \"reports-admin-password\"\n  key_vault_id = %q\n  version      = %d # by wobump\n}", vaultID, version)
	}
	for _, tc := range []struct {
		example, server string
		binding         sandbox.Binding
		variables       []sim.Variable
		wantValue       string
	}{
		{
			example: "mssql-server", server: "acme-sql-prod", wantValue: "2",
			binding: sandbox.Binding{Vault: "kv-prod", Name: "sql-admin-password", Workspace: "sql-prod", Variable: "admin_password_version", Address: address},
		},
		{
			example: "mssql-server-object", server: "acme-sql-reports", wantValue: object(2),
			binding:   sandbox.Binding{Vault: "kv-prod", Name: "reports-admin-password", Workspace: "sql-reports", Variable: "admin_password", Address: address},
			variables: []sim.Variable{{Key: "admin_password", Value: object(1), HCL: true}},
		},
	} {
		t.Run(tc.example, func(t *testing.T) {
			b := tc.binding
			// Real servers have sensitive attributes that are null, and either form of those must pass.
			nulls := sim.Settings{DigestNulls: tc.variables != nil}
			s := play(t, setup{source: examples + "/" + tc.example, secrets: []sandbox.Binding{b}, variables: tc.variables, workspace: nulls})
			s.World.DefendSQLServer(tc.server)

			version := s.change(b)
			s.wantApplied(b)
			equal(t, "the passwords sent", s.World.SQLPasswords(tc.server), []string{s.first[b].Value, version.Value})
			equal(t, "the variable", s.ws.Variable(b.Variable).Value, tc.wantValue)
			s.wantRuns(sim.RunApplied)
			s.wantUnwritten(s.gather(), s.first[b].Value, version.Value)
		})
	}
}

// shared is a binding of the example many-secrets.
func shared(name string) sandbox.Binding {
	return sandbox.Binding{
		Vault: "kv-prod", Name: name + "-password", Workspace: "db-shared", Variable: "password_versions",
		Address: fmt.Sprintf("module.role[%q].postgresql_role.this", name),
	}
}

var billing, orders, search = shared("billing"), shared("orders"), shared("search")

func manySecrets(versions string) setup {
	return setup{source: examples + "/many-secrets", secrets: []sandbox.Binding{billing, orders, search}, variables: []sim.Variable{
		{Key: "key_vault_id", Value: vaultID}, {Key: "password_versions", Value: versions, HCL: true},
	}}
}

func TestKeysOfOneMapShareARunAndLeaveTheOthersAlone(t *testing.T) {
	set := manySecrets("{\n  billing = 1\n  orders  = 4 # moved here\n  search  = 1\n}")
	set.debounce = "5s" // Time to list both secrets, on a busy machine too.
	s := play(t, set)
	unannounced := s.ChangeSecret(search)

	newBilling, newOrders := s.ChangeSecret(billing), s.ChangeSecret(orders)
	must(t, s.server.Announce(t.Context(), newBilling, newOrders))
	s.wantApplied(billing)
	s.wantApplied(orders)

	s.wantPassword("billing", newBilling, s.first[billing])
	s.wantPassword("orders", newOrders, s.first[orders])
	s.wantPassword("search", s.first[search], unannounced)
	s.wantRuns(sim.RunApplied)
	equal(t, "the map", s.ws.Variable("password_versions").Value, "{\n  billing = 2\n  orders  = 5 # moved here\n  search  = 1\n}")
}
