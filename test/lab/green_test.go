//go:build full

package lab

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// twin is the binding of a secret to one role of testdata/twins.
func twin(secret, name string) sandbox.Binding {
	return sandbox.Binding{
		Vault: role.Vault, Name: secret, Workspace: "db-twins", Variable: "versions", Address: fmt.Sprintf("module.role[%q].postgresql_role.this", name),
	}
}

var (
	byEnv, byEnvTwin       = twin("dev-orders", "by_env"), twin("prod-search", "by_env_twin")
	pinned, unpinned       = twin("pinned", "pinned"), twin("unpinned", "unpinned")
	halfBound, whollyBound = twin("shared", "first"), twin("shared-twin", "first_twin")
	stale, fresh           = twin("stale", "stale"), twin("fresh", "fresh")
	readByEnv              = twin("prod-orders", "by_env")
)

// The parts share a workspace, and the innocent twins a run, since each command with azurerm takes seconds.
func TestOnlyTheRightSecretIsGreen(t *testing.T) {
	newest := map[sandbox.Binding]sim.Version{}
	s := start(t, setup{
		source: "testdata/twins", sweepInterval: "1s", debounce: "3s", // Time to list all the secrets, on a busy machine too.
		secrets: []sandbox.Binding{byEnv, byEnvTwin, readByEnv, pinned, unpinned, halfBound, whollyBound, stale, fresh},
		variables: []sim.Variable{
			{Key: "key_vault_id", Value: vaultID},
			{Key: "env", Value: "prod"},
			{Key: "versions", HCL: true, Value: "{by_env = 1, by_env_twin = 1, pinned = 1, unpinned = 1, first = 1, second = 1, " +
				"first_twin = 1, second_twin = 1, stale = 1, fresh = 1}"},
		},
		provision: func(s *scene) {
			s.ws.SetVariable(sim.Variable{Key: "pinned_version", Value: s.first[pinned].ID})
			for _, b := range []sandbox.Binding{pinned, fresh} {
				newest[b] = s.World.Vault(b.Vault).SetWith(b.Name, sim.VersionSpec{Age: time.Hour})
			}
			applied := s.runByHand().Reached[sim.RunApplied]
			must(t, s.Await(t.Context(), "a later second", func() bool { return time.Now().Unix() > applied.Unix() }))
			newest[stale] = s.ChangeSecret(stale)
		},
	})

	// What the server says on its first day is what Terraform has done.
	s.wantPassword("by_env", s.first[readByEnv], s.first[byEnv])
	s.wantMessage(s.awaitStatus(byEnv, api.StatusBroken, "wrong_secret").Message, readByEnv.Secret())
	s.wantPassword("pinned", s.first[pinned], newest[pinned])
	s.awaitStatus(pinned, api.StatusBroken, "secret_pinned")
	s.wantPassword("stale", s.first[stale], newest[stale])
	s.awaitStatus(stale, api.StatusBehind, "never_delivered")
	s.wantPassword("fresh", newest[fresh], s.first[fresh])
	s.await("a run to show that fresh is current", func() bool { return !s.binding(fresh).DeliveredAt.IsZero() })
	equal(t, "the status of fresh", s.status(fresh), api.StatusAdopted)
	s.wantRuns(sim.RunApplied)

	s.landOnlyTheTwins()
	s.blockADiscardedChangeOfSecret()
	s.blockAMapThatIsText()
}

func (s *scene) landOnlyTheTwins() {
	newest := map[sandbox.Binding]sim.Version{}
	var versions []sim.Version
	for _, b := range []sandbox.Binding{byEnv, byEnvTwin, pinned, unpinned, halfBound, whollyBound, stale} {
		newest[b] = s.ChangeSecret(b)
		versions = append(versions, newest[b])
	}
	must(s.t, s.server.Announce(s.t.Context(), versions...))

	s.wantOutcome(byEnv, api.StateBlocked, "wrong_secret")
	s.wantOutcome(pinned, api.StateBlocked, "secret_pinned")
	for name, b := range map[string]sandbox.Binding{"by_env_twin": byEnvTwin, "unpinned": unpinned, "stale": stale} {
		s.wantApplied(b)
		s.wantPassword(name, newest[b], s.first[b])
		equal(s.t, "the code of "+name, s.binding(b).Code, api.CodeMatches)
	}

	missed := s.wantApplied(halfBound).Missed
	if len(missed) != 1 || missed[0].Address != twin("shared", "second").Address || missed[0].Status != api.UseStatusUnbound {
		s.t.Errorf("the rotation missed %+v, want the unbound role second", missed)
	}
	s.wantPassword("first", newest[halfBound], s.first[halfBound])
	s.wantPassword("second", s.first[halfBound], newest[halfBound])
	equal(s.t, "what the twin's rotation missed", s.wantOutcome(whollyBound, api.StateApplied, "").Missed, nil)
	s.wantPassword("first_twin", newest[whollyBound], s.first[whollyBound])
	s.wantPassword("second_twin", newest[whollyBound], s.first[whollyBound])
}

// blockADiscardedChangeOfSecret has a commit whose plan shows only an output.
func (s *scene) blockADiscardedChangeOfSecret() {
	s.write("main.tf", strings.Replace(s.ws.Files()["main.tf"], `"${var.env}-search"`, `"fresh"`, 1)+`output "env" { value = var.env }`)
	s.discardByHand()
	runs := s.ws.Runs()
	equal(s.t, "the resources that the commit changes", runs[len(runs)-1].Changed, nil)

	s.change(byEnvTwin)
	s.wantMessage(s.wantNth(2, byEnvTwin, api.StateBlocked, "wrong_secret").Message, fresh.Secret())
	equal(s.t, "the number of runs", len(s.ws.Runs()), len(runs))
}

// blockAMapThatIsText takes the HCL flag off the map through which the twins have landed.
func (s *scene) blockAMapThatIsText() {
	counters := s.ws.Variable(fresh.Variable)
	counters.HCL = false
	s.ws.SetVariable(counters)
	if _, err := s.RunByHand(inTime(s.t), s.ws); err == nil || !strings.Contains(err.Error(), "Invalid value for input variable") {
		s.t.Errorf("a person's run gave %v, want it to refuse the variable", err)
	}
	s.change(fresh)
	s.wantOutcome(fresh, api.StateBlocked, "variable_not_integer")
	equal(s.t, "the map", s.ws.Variable(counters.Key), counters)
}

func TestCodeThatNobodyHasAppliedIsHeld(t *testing.T) {
	s := play(t, plain(nil))
	output := func(text string) { s.write("output.tf", fmt.Sprintf("output \"note\" { value = %q }\n", text)) }

	output("reviewed")
	s.runByHand()
	s.change(role)
	s.wantNth(1, role, api.StateApplied, "")

	output("rejected")
	s.discardByHand()
	s.change(role)
	held := s.wantNth(2, role, api.StateHeld, "unapplied_code")
	s.wantRuns(sim.RunApplied, sim.RunApplied, sim.RunDiscarded, sim.RunPlanned)
	equal(t, "whether the state has the rejected output", strings.Contains(s.state(), "rejected"), false)

	must(t, s.ws.Confirm(held.RunID))
	s.awaitApplied()
}
