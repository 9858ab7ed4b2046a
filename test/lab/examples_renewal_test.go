//go:build full

package lab

import (
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

func TestGeneratedPasswordReachesVaultAndServerWithANewExpiry(t *testing.T) {
	b := sandbox.Binding{Vault: "kv-prod", Name: "orders-admin-password", Workspace: "sql-orders", Variable: "admin_password_version"}
	s := play(t, producing(examples+"/generated-password", b))

	asked := time.Now().Truncate(time.Second)
	s.renewByHand(b)
	rotation := s.wantNth(1, b, api.StateApplied, "")
	equal(t, "the resources delivered to", rotation.Resources, []string{"azurerm_key_vault_secret.admin_password", "azurerm_mssql_server.main"})
	versions := s.wantVersions(b, 2)
	old, renewed := versions[0], versions[1]
	if old.Value == renewed.Value {
		t.Error("the password is the same")
	}
	planned := renewed.Expires.Add(-120 * day)
	if !renewed.Expires.After(old.Expires) || planned.Before(asked) || planned.After(renewed.Created) {
		t.Errorf("the expiry went from %s to %s, want 120 days from a plan after %s", old.Expires, renewed.Expires, asked)
	}
	s.wantUnwritten(s.gather(), old.Value, renewed.Value)

	// Had the expiry followed the clock, this later apply would not move it by exactly a day.
	s.ws.SetVariable(sim.Variable{Key: "lifetime_days", Value: "121"})
	s.apply()
	equal(t, "the expiry after a longer lifetime", s.wantVersions(b, 2)[1].Expires, renewed.Expires.Add(day))
	equal(t, "the passwords sent", s.World.SQLPasswords("acme-sql-orders"), []string{old.Value, renewed.Value})
}

func TestSecretFromAnEphemeralVariableIsRotatedByHand(t *testing.T) {
	const old, renewed = "issued-first-91c4", "issued-next-5be0"
	key := func(value string) sim.Variable { return sim.Variable{Key: "api_key", Value: value, Sensitive: true} }
	b := sandbox.Binding{Vault: "kv-prod", Name: "payments-api-key", Workspace: "payments-secrets", Variable: "api_key_version"}
	set := producing(examples+"/secret-by-hand", b)
	set.variables = counterAtOne(b, key(old))
	s := play(t, set)

	s.ws.SetVariable(key(renewed))
	s.renewByHand(b)
	s.wantNth(1, b, api.StateApplied, "")
	versions := s.wantVersions(b, 2)
	equal(t, "the values stored", []string{versions[0].Value, versions[1].Value}, []string{old, renewed})
	s.wantUnwritten(s.gather(), old, renewed)
}
