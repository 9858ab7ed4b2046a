package app_test

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// setting breaks a workspace, and mends it by going back to healthy settings.
func setting(broken sim.Settings) func(*binding) func() {
	return func(b *binding) func() {
		b.ws.Configure(func(c *sim.Settings) { *c = broken })
		return func() { b.ws.Configure(func(c *sim.Settings) { *c = sim.Settings{} }) }
	}
}

// variable replaces the counter's variable, and mends it by making it 7 again.
func variable(broken sim.Variable) func(*binding) func() {
	return func(b *binding) func() {
		b.ws.DeleteVariable(b.variable)
		broken.Key = cmp.Or(broken.Key, b.variable)
		b.ws.SetVariable(broken)
		return func() { b.setCounter(7) }
	}
}

// Each name begins with the reason.
var faults = map[string]func(*binding) (mend func()){
	"workspace_not_found":               setting(sim.Settings{Hidden: true}),
	"permission_denied to write":        setting(sim.Settings{Denied: sim.WriteVariables}),
	"permission_denied to read, unsaid": setting(sim.Settings{Denied: sim.ReadVariables, Flags: sim.FlagsNull}),
	"terraform_too_old":                 setting(sim.Settings{TerraformVersion: "~> 1.9.0"}),
	"variable_missing":                  variable(sim.Variable{Key: "other", Value: "7"}),
	"variable_sensitive":                variable(sim.Variable{Value: "7", Sensitive: true}),
	"variable_not_integer":              variable(sim.Variable{Value: "planted-not-a-number"}),
	"permission_denied by a 401": func(b *binding) func() {
		b.world.SetTerraformToken("planted-newer-token")
		return func() { b.world.SetTerraformToken(sim.TerraformToken) }
	},
	"variable_shadowed": func(b *binding) func() {
		b.ws.AttachSet(sim.VariableSet{Name: "global", Priority: true, Variables: []sim.Variable{{Key: b.variable, Value: "7"}}})
		return func() { b.ws.DetachSet("global") }
	},
}

func TestFaultShowsThenBlocksThenClears(t *testing.T) {
	for name, breakIt := range faults {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				reason, _, _ := strings.Cut(name, " ")
				b := s.db()
				mend := breakIt(b)
				s.start()
				b.wantStatus("broken/" + reason)

				b.rotate()
				s.pass(aSweep)
				b.want("blocked/" + reason)
				b.wantStatus("behind/" + reason)
				s.wantNoWrites()
				equal(s.t, "a quoted value", strings.Contains(s.output.String(), "planted-"), false)

				mend()
				s.pass(aSweep)
				b.wantOnce(8)
			})
		})
	}
}

func TestFaultOfTheSecretShowsThenBlocksThenClears(t *testing.T) {
	tests := map[string]func(*scene, sim.Version, bool){
		"secret_disabled": func(s *scene, newest sim.Version, broken bool) { s.vault.SetEnabled(newest, !broken) },
		"secret_not_found": func(s *scene, _ sim.Version, broken bool) {
			map[bool]func(string){true: s.vault.Delete, false: s.vault.Recover}[broken]("db")
		},
		"permission_denied": func(s *scene, _ sim.Version, broken bool) {
			s.vault.Configure(func(c *sim.VaultSettings) { c.Forbidden = broken })
		},
	}
	for reason, set := range tests {
		t.Run(reason, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db("debounce: 10m")
				first := s.vault.Versions("db")[0]
				set(s, first, true)
				s.start()
				b.wantStatus("broken/" + reason)
				set(s, first, false)
				s.pass(aSweep)
				if reason != "secret_not_found" { // Its recovered version is one not seen before.
					b.wantStatus("adopted")
				}

				second := s.vault.Set("db")
				s.deliver(second.Event())
				s.pass(time.Second)
				set(s, second, true)
				s.pass(2 * aSweep)
				b.want("blocked/" + reason)
				s.wantNoWrites()

				set(s, second, false)
				s.pass(aSweep)
				b.wantOnce(8)
			})
		})
	}
}

func TestHealthyWorkspaceIsCheckedEveryCheckInterval(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		atStart := s.calls(sim.OpListVariables)
		faults["variable_sensitive"](b)
		s.pass(55 * time.Minute)
		b.wantStatus("adopted")
		equal(s.t, "reads of the variables", s.calls(sim.OpListVariables), atStart)
		s.pass(5 * time.Minute)
		b.wantStatus("broken/variable_sensitive")
	})
}

// With no flags to say so, a missing permission shows only at the call that needs it.
func TestPermissionThatIsMissedHalfway(t *testing.T) {
	for name, denied := range map[string]sim.Permission{"write": sim.WriteVariables, "queue": sim.QueueRuns, "apply": sim.ApplyRuns} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				mend := setting(sim.Settings{Denied: denied, Flags: sim.FlagsNull})(b)
				s.start()
				b.rotate()
				s.pass(aSweep)
				b.want("blocked/permission_denied 8")
				if tries := s.calls(sim.OpUpdateVariable, sim.OpCreateRun, sim.OpApplyRun); tries > 20 {
					s.t.Errorf("%d refused calls in nine minutes", tries)
				}
				mend()
				s.pass(aSweep)
				b.wantOnce(8)
			})
		})
	}
}

func TestVaultOutage(t *testing.T) {
	play(t, func(s *scene) {
		waiting, idle := s.db("debounce: 10m"), s.bind("api", "app-prod", 3)
		s.start()
		waiting.rotate()
		heal := s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: sim.Status(500)})
		s.pass(10 * time.Minute)
		waiting.want("pending/vault_unavailable")
		idle.wantStatus("adopted")
		s.pass(5 * time.Minute)
		idle.wantStatus("unknown/vault_unavailable")
		heal()
		s.pass(aWhile)
		waiting.wantOnce(8)
		idle.wantStatus("adopted")
	})
}

func TestFormsOfACounter(t *testing.T) {
	tests := map[string]struct {
		variable sim.Variable
		key      []string
	}{
		"environment": {sim.Variable{Key: "TF_VAR_db_version", Value: "%d", Env: true}, nil},
		"HCL map":     {sim.Variable{Value: "{\r\n  # db = 7\r\n  old_db = 7\r\n  db     = %d // keep\r\n}", HCL: true}, []string{"db"}},
		"nested JSON": {sim.Variable{Value: `{"note": "planted-neighbour", "db": {"on": true, "version": "%d"}}`, HCL: true}, []string{"db", "version"}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				if tt.key != nil {
					b.settings = []string{"key: [" + strings.Join(tt.key, ", ") + "]"}
				}
				at := func(n int) sim.Variable {
					v := tt.variable
					v.Key, v.Value = cmp.Or(v.Key, b.variable), fmt.Sprintf(v.Value, n)
					return v
				}
				variable(at(7))(b)
				b.edit(func(r *sim.Resource) { r.Key = tt.key })
				s.start()
				b.rotate()
				b.wantLanded(8)
				equal(s.t, "variable", b.ws.Variable(at(8).Key), at(8))
				equal(s.t, "leaks", leaks(s.places(), []string{"planted-neighbour"}), nil)
			})
		})
	}
}

func TestKeysOfOneMapShareAWrite(t *testing.T) {
	play(t, func(s *scene) {
		all := []*binding{s.db("key: db"), s.sibling(3, "key: api"), s.bind("smtp", "db-prod", 1, "key: smtp")}
		for _, b := range all {
			b.variable = "versions"
			b.edit(func(r *sim.Resource) { r.Variable, r.Key = "versions", []string{b.name} })
		}
		all[2].unwire()
		all[0].ws.SetVariable(sim.Variable{Key: "versions", Value: "{db = 7, api = 3}", HCL: true})
		s.start()
		s.deliver(all[0].change(), all[1].change(), all[2].change())
		s.pass(aWhile)
		all[0].wantLanded(8)
		all[1].wantLanded(4)
		all[2].want("blocked/variable_missing")
		equal(s.t, "the map", all[0].ws.Variable("versions").Value, "{db = 8, api = 4}")
		equal(s.t, "writes", s.calls(sim.OpUpdateVariable), 1)
	})
}

func TestLoweredCounter(t *testing.T) {
	play(t, func(s *scene) {
		b, sibling := s.db(), s.sibling(3)
		s.start()
		b.rotate()
		b.setCounter(7)
		b.ws.QueueRun(sim.RunSpec{AutoApply: true})
		s.pass(time.Hour)
		b.wantStatus("behind/counter_lowered")
		b.wantRuns(7, sim.RunApplied)

		sibling.rotate()
		b.want("applied 8", "applied 9")
		b.wantRuns(9, sim.RunApplied, sim.RunApplied)
		b.wantLanded(9)
	})
}

func TestWorkspaceThatIsReplaced(t *testing.T) {
	tests := map[string]func(*sim.Workspace){
		"deleted": (*sim.Workspace).Delete,
		"renamed": func(ws *sim.Workspace) { ws.Rename("db-old") },
	}
	for name, remove := range tests {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				old := s.db("hold_timeout: 3h")
				old.drift(true)
				s.start()
				old.rotate()
				remove(old.ws)
				s.pass(aSweep)
				if name == "deleted" {
					old.want("blocked/workspace_not_found 8")
					// Whoever waits for a retry takes the first reason that blocks it.
					old.post("retry", "", http.StatusOK)
					s.pass(100 * time.Millisecond)
					old.want("blocked/workspace_not_found 8")
				}

				s.bindings = nil
				b := s.bind("db", "db-prod", 1)
				s.pass(time.Hour)
				b.wantOnce(2)
				if name == "renamed" {
					old.wantRuns(8, sim.RunDiscarded)
				}
				calls := s.calls(sim.OpReadRun)
				s.pass(aSweep)
				equal(s.t, "reads of the old run", s.calls(sim.OpReadRun), calls)
			})
		})
	}
}

// With no poll while our run is pending, only its own times tell that another went first.
func TestUnseenWaitBehindAFailedApplySpoilsTheProof(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.also(sim.Resource{Address: replica, Secret: b.secret()})
		b.ws.FailApplies(sim.ApplyFailure{Times: 1, SaveVersion: true})
		s.before(sim.OpCreateRun, func() { b.ws.QueueRun(sim.RunSpec{AutoApply: true, Targets: []string{replica}}) })
		s.world.Inject(sim.Fault{Op: sim.OpReadRun, Times: 4, Hook: sim.Status(http.StatusBadGateway)})
		s.start()
		b.rotate()
		s.pass(aSweep)
		b.want("applied 9")
		equal(s.t, "number sent to the replica", b.ws.LastSend(replica).Version, 9)
	})
}

func TestLockIsNamedBeforeARunThatWaitsForItToo(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.drift(true)
		check(s.t, b.ws.Lock())
		b.ws.QueueRun(sim.RunSpec{})
		s.start()
		b.rotate()
		b.want("running/workspace_locked 8")
		b.ws.Unlock()
		s.pass(aWhile)
		b.want("running/behind_run 8")
	})
}

func TestARunBehindAnotherNeedsAPersonOnlyOnceThatOneDoes(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		b.drift(true)
		b.ws.Configure(func(settings *sim.Settings) { settings.AutoApply, settings.PlanDuration = false, 5*time.Minute })
		b.ws.QueueRun(sim.RunSpec{})
		s.deliver(b.change())
		s.pass(time.Minute)
		b.want("running/behind_run 8")
		equal(t, "needs a person while the other run plans", b.shown().NeedsPerson, false)
		s.pass(5 * time.Minute)
		b.want("running/behind_run 8")
		equal(t, "needs a person once the other run waits", b.shown().NeedsPerson, true)
	})
}

func TestEmptyPlanThatAPolicyStopsIsNotHeld(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		b.unwire()
		setting(sim.Settings{CostEstimation: true, Policy: sim.PolicySoftFails})(b)
		s.start()
		b.rotate()
		b.want("failed/no_effect 8")
		b.wantRuns(8, sim.RunDiscarded)
	})
}
