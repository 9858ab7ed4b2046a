package app_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// These tests read the bubble's clock, on which only waiting takes time.

// fleet binds so many secrets in each of some workspaces, in a world with run slots for all.
func (s *scene) fleet(workspaces, secrets int) (all []*binding) {
	s.world = sim.New(sim.Options{RunSlots: 1000, PlanDuration: time.Second, ApplyDuration: time.Second})
	s.vault, s.terraform = s.world.Vault("kv-prod"), []string{"max_runs: 1000"}
	for i := range workspaces * secrets {
		all = append(all, s.bind(fmt.Sprint("s", i), fmt.Sprint("app-", i%workspaces), int64(10*(1+i/workspaces))))
	}
	return all
}

// storm changes all the secrets, and then announces them. It returns when that was.
func (s *scene) storm(all []*binding) time.Time {
	var events []sim.Event
	for _, b := range all {
		events = append(events, b.change())
	}
	s.deliver(events...)
	return time.Now()
}

// callsSince returns the calls about a subject, or about any, to HCP Terraform's API or for some operations.
func (s *scene) callsSince(since time.Time, subject string, ops ...sim.Op) []sim.Call {
	return slices.DeleteFunc(s.world.Calls(ops...), func(c sim.Call) bool {
		outsideAPI := slices.Contains([]sim.Op{sim.OpListSecrets, sim.OpListVersions, sim.OpListMoreVersions, sim.OpReadBlob, sim.OpReadArchive}, c.Op)
		return c.Time.Before(since) || subject != "" && c.Subject != subject || len(ops) == 0 && outsideAPI
	})
}

func atMost[T int | time.Duration](t tester, what string, got, limit T) {
	t.Helper()
	if got > limit {
		t.Errorf("%s: %v, want at most %v", what, got, limit)
	}
}

func TestStormLandsWorkspaceByWorkspace(t *testing.T) {
	for _, latency := range []time.Duration{0, 200 * time.Millisecond} {
		t.Run(fmt.Sprint("calls take ", latency), func(t *testing.T) {
			play(t, func(s *scene) {
				const workspaces, secrets = 40, 3
				all := s.fleet(workspaces, secrets)
				s.start()
				s.pass(10 * time.Second)
				s.world.Inject(sim.Fault{Hook: sim.Slow(latency)})
				began := s.storm(all)
				s.pass(time.Minute)

				equal(s.t, "statuses", s.statuses(), map[api.Status]int{api.StatusCurrent: len(all)})
				calls := s.callsSince(began, "")
				equal(s.t, "a 429", slices.ContainsFunc(calls, func(c sim.Call) bool { return c.Status == http.StatusTooManyRequests }), false)
				// The last runs find room under the rate limit for one more poll each.
				atMost(s.t, "calls", len(calls), workspaces*(secrets+9)+15)
				atMost(s.t, "time in which the rate limit was idle", calls[len(calls)-1].Time.Sub(calls[0].Time)-time.Duration(len(calls))*time.Second/28, 4*time.Second+10*latency)
				for _, b := range all[:workspaces] {
					equal(s.t, "runs in "+b.workspace, len(b.ourRuns()), 1)
					own := s.callsSince(began, b.workspace)
					atMost(s.t, "from the first call to the last in "+b.workspace, own[len(own)-1].Time.Sub(own[0].Time), 8*time.Second+16*latency)
				}
			})
		})
	}
}

func TestManualRotationJumpsTheQueueAndChecksYield(t *testing.T) {
	play(t, func(s *scene) {
		all := s.fleet(40, 3)
		manual, idle := s.db(), s.bind("idle", "idle-prod", 1)
		s.top = []string{"check_interval: 30s"}
		s.start()
		s.pass(15 * time.Second)
		began := s.storm(all)
		s.pass(4 * time.Second)
		equal(s.t, "waiting its turn", len(s.rotations(api.ListRotationsParams{State: []api.State{api.StatePending}})) > 60, true)
		for _, r := range s.rotations(api.ListRotationsParams{State: []api.State{api.StatePending}}) {
			equal(s.t, "waits for its turn", r.Reason == "checking" || r.Reason == "run_limit", true)
		}
		asked := time.Now()
		manual.ask(false)
		s.pass(time.Minute)

		manual.wantOnce(8)
		atMost(s.t, "time to its run", manual.lastRun().Created.Sub(asked), time.Second)
		writes := s.callsSince(began, "", sim.OpUpdateVariable)
		// The last workspaces had begun by the time that there was room.
		stormEnded := writes[len(writes)-4*3].Time
		equal(s.t, "the check fell due in the storm", idle.callsSince(time.Time{}, idle.workspace)[0].Time.Add(40*time.Second).Before(stormEnded), true)
		equal(s.t, "and came after it", s.callsSince(began, idle.workspace)[0].Time.After(stormEnded), true)
	})
}

func TestLoneRotationTakesTenCalls(t *testing.T) {
	play(t, func(s *scene) {
		b := s.fleet(1, 1)[0]
		b.ws.Configure(func(c *sim.Settings) { c.ApplyDuration = time.Second / 2 }) // Each phase ends before its first poll.
		s.start()
		began := time.Now()
		b.rotate()
		b.wantLanded(11)
		var ops []sim.Op
		for _, c := range s.callsSince(began, "") {
			ops = append(ops, c.Op)
		}
		equal(s.t, "calls", ops, []sim.Op{
			sim.OpReadWorkspace, sim.OpListVariableSets, sim.OpListVariables, sim.OpUpdateVariable, sim.OpListVariables,
			sim.OpCreateRun, sim.OpReadRun, sim.OpReadRedactedPlan, sim.OpApplyRun, sim.OpReadRun,
		})
	})
}

func TestSetThatShadowsIsSeenInAStormToo(t *testing.T) {
	play(t, func(s *scene) {
		all := s.fleet(10, 1)
		s.start()
		for _, b := range all {
			b.ws.AttachSet(sim.VariableSet{Name: "pinned", Priority: true, Variables: []sim.Variable{{Key: b.variable, Value: "10"}}})
		}
		s.storm(all)
		s.pass(aWhile)
		for _, b := range all {
			b.want("blocked/variable_shadowed")
		}
	})
}

func TestWorkspaceWaitsForItsOtherAnnouncedSecret(t *testing.T) {
	for delay, runs := range map[time.Duration]int{9 * time.Second: 1, 25 * time.Second: 2} {
		t.Run(delay.String(), func(t *testing.T) {
			play(t, func(s *scene) {
				b, slow := s.db(), s.sibling(20)
				s.start()
				s.world.Inject(sim.Fault{Op: sim.OpListVersions, Subject: slow.secret(), Times: 1, Hook: sim.Slow(delay)})
				s.deliver(b.change(), slow.change())
				s.pass(aWhile)
				b.wantLanded(8)
				slow.wantLanded(21)
				equal(s.t, "runs", len(b.ourRuns()), runs)
			})
		})
	}
}

func TestWhatHangsOrFailsDelaysNoOther(t *testing.T) {
	for name, hook := range map[string]sim.Hook{"hangs": sim.NeverAnswer, "fails": sim.Status(http.StatusServiceUnavailable)} {
		t.Run("each workspace but one "+name, func(t *testing.T) {
			play(t, func(s *scene) {
				broken, b := s.fleet(20, 1), s.db()
				s.start()
				for _, other := range broken {
					s.world.Inject(sim.Fault{Subject: other.workspace, Hook: hook})
				}
				s.storm(broken)
				s.pass(3 * time.Second)
				began := s.storm([]*binding{b})
				s.pass(10 * time.Second)
				b.wantOnce(8)
				atMost(s.t, "time to its run", b.lastRun().Created.Sub(began), 3*time.Second)
			})
		})
		t.Run("each vault but one "+name, func(t *testing.T) {
			play(t, func(s *scene) {
				// More secrets than there are steps, in the very workspace of the one that changes.
				b, included := s.db(), "bindings:\n"
				var events []sim.Event
				for i := range 200 {
					vault, name := fmt.Sprint("kv-broken-", i/20), fmt.Sprint("s", i)
					included += fmt.Sprintf("- {secret: %s/%s, workspace: db-prod, variable: db_version}\n", vault, name)
					events = append(events, s.world.Vault(vault).Set(name).Event())
					s.world.Inject(sim.Fault{Subject: vault + "/" + name, Hook: hook})
				}
				check(s.t, os.WriteFile(filepath.Join(s.dir, "broken.yaml"), []byte(included), 0o600))
				s.top = []string{"include: [broken.yaml]"}
				s.start()
				s.deliver(events...)
				s.pass(time.Second)
				began := s.storm([]*binding{b})
				s.pass(20 * time.Second)
				b.wantOnce(8)
				atMost(s.t, "time to its run", b.lastRun().Created.Sub(began), 3*time.Second)
			})
		})
	}
}

func TestRunThatCannotBeReadGivesUpItsSlot(t *testing.T) {
	play(t, func(s *scene) {
		broken, b := s.bind("api", "app-prod", 1), s.db()
		s.terraform = []string{"max_runs: 1"}
		s.start()
		heal := s.world.Inject(sim.Fault{Op: sim.OpReadRun, Subject: broken.workspace, Hook: sim.Status(http.StatusInternalServerError)})
		s.deliver(broken.change())
		s.pass(10 * time.Second)
		b.rotate()
		s.pass(aWhile)
		b.wantOnce(8)
		heal()
		s.pass(aWhile)
		broken.wantOnce(2)
	})
}

func TestSweepIsSpreadAndComesOnceAnInterval(t *testing.T) {
	play(t, func(s *scene) {
		all := s.fleet(1, 60)
		s.vault.Configure(func(v *sim.VaultSettings) { v.RoleBySecret = true })
		s.start()
		began := time.Now()
		s.pass(3*interval - 10*time.Second)
		inTenSeconds := map[time.Time]int{}
		for _, b := range all {
			listings := s.callsSince(began, b.secret(), sim.OpListVersions)
			equal(s.t, "listings of "+b.name, len(listings), 3)
			equal(s.t, "the time between two", listings[2].Time.Sub(listings[1].Time), interval)
			inTenSeconds[listings[0].Time.Truncate(10*time.Second)]++
		}
		for _, n := range inTenSeconds {
			atMost(s.t, "listings in ten seconds", n, len(all)/5)
		}
	})
}

func TestFloodOfEventsIsNoFloodOfListings(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		forged, began := s.vault.Versions("db")[0].Event(), time.Now()
		for i := range 200 {
			if forged.Version = fmt.Sprintf("%032x", i); i == 50 {
				s.deliver(b.change())
			}
			s.deliver(forged)
			s.pass(50 * time.Millisecond)
		}
		atMost(s.t, "listings for 200 events", len(s.callsSince(began, b.secret(), sim.OpListVersions)), 6)
		s.pass(aWhile)
		b.wantOnce(8)
	})
}

func TestStormListsOneWorkspacesSecretsTogether(t *testing.T) {
	play(t, func(s *scene) {
		// The vault takes 12 s for all, and each workspace has a secret among the last that are announced.
		all := s.fleet(32, 6)
		s.defaults = []string{"debounce: 3s"}
		s.start()
		s.pass(10 * time.Second)
		s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: sim.Slow(time.Second)})
		began := s.storm(all[:32])
		for rest := range slices.Chunk(all[32:], 32) {
			s.pass(100 * time.Millisecond)
			s.storm(rest)
		}
		s.until("the first run", func() bool { return s.calls(sim.OpCreateRun) > 0 })
		// On the simulated clock, the sixteen workspaces whose first secrets are listed together share one turn, which ends after 7 s.
		atMost(s.t, "time to the first run", time.Since(began), 11*time.Second)
	})
}
