//go:build full

package lab

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

func TestMisspeltVariableHasNoEffect(t *testing.T) {
	// The typo is in the workspace and in the binding alike, so no check can see it.
	s := play(t, setup{
		variables: counterAtOne(role, sim.Variable{Key: "db_pasword_version", Value: "1"}),
		bindings:  "bindings: [{secret: kv-prod/db-password, workspace: db-prod, variable: db_pasword_version}]",
	})
	version := s.change(role)
	s.wantOutcome(role, api.StateFailed, "no_effect")
	s.wantPassword("app", s.first[role], version)
	s.wantRuns(sim.RunPlannedAndFinished)
	equal(t, "the counter", s.ws.Variable("db_pasword_version").Value, "2")
}

func TestUnusedKeyHasNoEffect(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		files   map[string]string
		wantRun sim.RunStatus
	}{
		"no changes": {nil, sim.RunPlannedAndFinished},
		// The plan is then not empty, and could be applied.
		"an output shows the map": {files(t, "versions_output.tf"), sim.RunDiscarded},
	} {
		t.Run(name, func(t *testing.T) {
			set := manySecrets("{billing = 1, orders = 1, order = 1, search = 1}")
			set.files = tc.files
			set.bindings = "bindings: [{secret: kv-prod/orders-password, workspace: db-shared, variable: password_versions, key: order}]"
			s := play(t, set)

			version := s.change(orders)
			s.wantOutcome(orders, api.StateFailed, "no_effect")
			s.wantPassword("orders", s.first[orders], version)
			s.wantRuns(tc.wantRun)
			equal(t, "the map", s.ws.Variable("password_versions").Value, "{billing = 1, orders = 1, order = 2, search = 1}")
		})
	}
}

func TestFailedApplyIsTriedAgainUnderANewNumber(t *testing.T) {
	// This user may change the role only while it has CREATEROLE.
	s := play(t, setup{})
	s.sql("CREATE ROLE deployer LOGIN CREATEROLE PASSWORD 'deployer'")
	s.sql("GRANT app TO deployer WITH ADMIN OPTION")
	s.sql("ALTER ROLE deployer NOCREATEROLE")
	for name, value := range map[string]string{"PGUSER": "deployer", "PGPASSWORD": "deployer", "PGSUPERUSER": "false"} {
		s.ws.SetVariable(sim.Variable{Key: name, Value: value, Env: true})
	}
	// The retry waits at its bump, so that what the failure has left can be looked at.
	hang, release := sim.Hang()
	s.World.Inject(sim.Fault{Op: sim.OpUpdateVariable, Skip: 1, Times: 1, Hook: hang})

	version := s.change(role)
	s.await("the retry's bump", func() bool { return len(s.World.Calls(sim.OpUpdateVariable)) == 2 })
	if failed := s.wantRuns(sim.RunErrored)[0]; !strings.Contains(failed.Err.Error(), "terraform apply") {
		t.Fatalf("the run failed before its apply: %v", failed.Err)
	}
	if state := string(s.gather()["db-prod/terraform.tfstate"]); !strings.Contains(state, `"password_wo_version": "2"`) {
		t.Fatalf("the failed apply did not save the number:\n%s", state)
	}
	s.wantPassword("app", s.first[role], version)
	equal(t, "the state meanwhile", s.newest(role).State, api.StateRunning)

	s.sql("ALTER ROLE deployer CREATEROLE")
	release()
	equal(t, "the target", s.wantApplied(role).To, new(int64(3)))
	s.wantPassword("app", version, s.first[role])
	s.wantRuns(sim.RunErrored, sim.RunApplied)
}

func TestBumpThatWouldWriteItsOwnSecretIsTakenBack(t *testing.T) {
	s := play(t, setup{source: "testdata/own-secret", unseeded: true})
	vault := s.World.Vault(role.Vault)
	version := s.change(role)
	before := vault.Versions(role.Name)

	s.wantOutcome(role, api.StateBlocked, "writes_own_secret")
	s.await("the counter to be restored", func() bool { return s.ws.Variable(role.Variable).Value == "1" })
	equal(t, "the writes of the counter", s.Writes(role), 2)
	s.wantRuns(sim.RunDiscarded)

	s.runByHand()
	equal(t, "the versions after a person's apply", len(vault.Versions(role.Name)), len(before))
	s.wantPassword("app", before[0], version)

	// The control: had the bump been left, that same apply would have written the secret.
	s.ws.SetVariable(sim.Variable{Key: role.Variable, Value: "2"})
	s.runByHand()
	equal(t, "the versions after an apply with the bump", len(vault.Versions(role.Name)), len(before)+1)
}
