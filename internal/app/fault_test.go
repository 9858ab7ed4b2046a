package app_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// A story is one way for a rotation to go. It must end the same wherever it is interrupted.
type story struct {
	arrange func(*scene) *binding
	ending  func(*binding)
}

// begin changes the secret, unless that falls due by itself.
func (b *binding) begin() {
	if !b.shown().Producer {
		b.deliver(b.change())
	}
}

var stories = map[string]story{
	"plain": {
		func(s *scene) *binding { return s.db() },
		func(b *binding) { b.wantOnce(8) },
	},
	"replanned": {
		func(s *scene) *binding { b := s.db("targeted: on_drift"); b.drift(true); return b },
		func(b *binding) { b.wantLanded(8); b.wantRuns(8, sim.RunDiscarded, sim.RunApplied) },
	},
	"taken back": {
		func(s *scene) *binding { b := s.db(); writesSecret("db")(b); return b },
		func(b *binding) {
			b.want("blocked/writes_own_secret")
			b.wantRuns(7, sim.RunDiscarded)
			equal(b.t, "lowerings", b.audit("binding.counter_lowered"), nil)
		},
	},
	"retried": {
		func(s *scene) *binding {
			b := s.db("retry_delay: 1s")
			b.ws.FailApplies(sim.ApplyFailure{Times: 1, SaveVersion: true})
			return b
		},
		func(b *binding) { b.wantLanded(9); b.wantRuns(9, sim.RunErrored, sim.RunApplied) },
	},
	"renewed at the second try": {
		func(s *scene) *binding {
			p := s.produce("db", "db-prod", 90*day-15*time.Second, "{every: 90d}", "retry_delay: 1s")
			p.ws.FailApplies(sim.ApplyFailure{Times: 1, Addresses: []string{p.address}})
			return p.binding
		},
		func(b *binding) { b.want("applied 9"); (&producer{binding: b}).wantRenewed(9, 3) },
	},
}

// atEveryCall plays a story once undisturbed, and then once for each call that it makes, with the
// fault that interrupt returns at that call. afterwards runs once the event has been acknowledged.
// A list of operations leaves the other calls out.
func atEveryCall(t *testing.T, st story, only []sim.Op, interrupt func(*scene) (hook sim.Hook, afterwards func())) {
	t.Helper()
	t.Parallel()
	var calls []sim.Call
	perform(t, func(s *scene) {
		b := st.arrange(s)
		s.start()
		before := s.calls()
		b.begin()
		s.pass(aWhile)
		st.ending(b)
		calls = s.world.Calls()[before:]
	})
	for n, call := range calls {
		if only != nil && !slices.Contains(only, call.Op) {
			continue
		}
		t.Run(fmt.Sprint(n, " ", call.Op), func(t *testing.T) {
			play(t, func(s *scene) {
				b := st.arrange(s)
				s.start()
				hook, afterwards := interrupt(s)
				s.world.Inject(sim.Fault{Skip: n, Times: 1, Hook: hook})
				b.begin()
				afterwards()
				s.pass(aWhile)
				st.ending(b)
			})
		})
	}
}

var writes = []sim.Op{sim.OpUpdateVariable, sim.OpCreateRun, sim.OpApplyRun, sim.OpDiscardRun}

func TestKillAtEveryCall(t *testing.T) {
	for name, st := range stories {
		// A call that only reads leaves the same behind, whether or not it has been served.
		for moment, only := range map[string][]sim.Op{"before": nil, "after": writes} {
			t.Run(name+" "+moment, func(t *testing.T) {
				atEveryCall(t, st, only, func(s *scene) (sim.Hook, func()) {
					reached := make(chan struct{})
					hook := func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
						if moment == "after" {
							act()
						}
						close(reached)
						<-ctx.Done()
						return sim.Reply{}, ctx.Err()
					}
					return hook, func() {
						<-reached
						s.kill()
						s.launch()
					}
				})
			})
		}
	}
}

func TestFaultAtEveryCall(t *testing.T) {
	hooks := map[string]func() sim.Hook{
		"lost reply":     func() sim.Hook { return sim.LoseReply },
		"500":            func() sim.Hook { return sim.Status(http.StatusInternalServerError) },
		"504 after it":   func() sim.Hook { return sim.ActThenStatus(http.StatusGatewayTimeout) },
		"429":            func() sim.Hook { return sim.Status(http.StatusTooManyRequests) },
		"no answer ever": func() sim.Hook { hook, _ := sim.Hang(); return hook },
	}
	for name, hook := range hooks {
		t.Run(name, func(t *testing.T) {
			atEveryCall(t, stories["plain"], nil, func(s *scene) (sim.Hook, func()) { return hook(), func() { s.pass(aWhile) } })
		})
	}
	t.Run("lost reply while taking back", func(t *testing.T) {
		atEveryCall(t, stories["taken back"], nil, func(*scene) (sim.Hook, func()) { return sim.LoseReply, func() {} })
	})
}

// Only the stored event can lead to this rotation: the version has been adopted.
func TestEventIsOnDiskBeforeItsAcknowledgement(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		event := s.vault.SetWith("db", sim.VersionSpec{Age: 20 * time.Second}).Event()
		s.start()
		hook, release := sim.Hang()
		s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: hook})
		event.Time = time.Now()
		s.deliver(event)
		s.kill()
		release()
		s.start()
		s.pass(aWhile)
		b.wantOnce(8)
	})
}

func TestLongOutageOfHCPTerraform(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		heal := s.world.Inject(sim.Fault{Op: sim.OpReadWorkspace, Hook: sim.Status(http.StatusServiceUnavailable)})
		b.rotate()
		s.pass(time.Hour)
		b.want("pending/terraform_unavailable")
		equal(s.t, "readiness", s.send(http.MethodGet, "/readyz", "").status, http.StatusOK)
		if tries, entries := s.calls(sim.OpReadWorkspace), len(s.audit()); tries > 80 || entries > 10 {
			s.t.Errorf("an hour's outage cost %d tries and %d audit entries", tries, entries)
		}

		heal()
		heal = s.world.Inject(sim.Fault{Op: sim.OpReadRun, Hook: sim.Status(http.StatusBadGateway)})
		s.pass(aSweep)
		b.want("running/terraform_unavailable 8")
		heal()
		s.pass(aWhile)
		b.wantOnce(8)
	})
}

func TestPlanThatCanNeverBeFetchedIsUnreadableInTheEnd(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.world.Inject(sim.Fault{Op: sim.OpReadBlob, Hook: sim.Status(http.StatusForbidden)})
		s.start()
		b.rotate()
		b.want("running/terraform_unavailable 8")
		s.pass(10 * time.Minute)
		b.want("held/plan_unreadable 8")
		contains(s.t, "the message", b.last().Message, "could not be fetched", "HTTP 403")
	})
}

func TestWorkspaceThatCannotBeCheckedSaysSo(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		heal := s.world.Inject(sim.Fault{Op: sim.OpReadWorkspace, Hook: sim.Status(http.StatusBadGateway)})
		s.start()
		b.wantStatus("adopted/terraform_unavailable")
		heal()
		s.pass(aWhile)
		b.wantStatus("adopted")
	})
}

func TestRemedyFitsWhatAzureRefused(t *testing.T) {
	for op, remedy := range map[sim.Op]string{sim.OpIssueToken: "AZURE_CLIENT_ID", sim.OpListVersions: "Key Vault Reader"} {
		t.Run(string(op), func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				s.world.Inject(sim.Fault{Op: op, Hook: sim.Status(http.StatusForbidden)})
				s.start()
				b.wantStatus("broken/permission_denied")
				contains(s.t, "the message", b.shown().Message, remedy)
			})
		})
	}
}

func TestStopIsPromptWhileCallsHang(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		hook, release := sim.Hang()
		s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Hook: hook})
		s.deliver(b.change())
		s.pass(3 * time.Second)
		began := time.Now()
		s.stop()
		equal(s.t, "time to stop", time.Since(began), time.Second)
		release()
		s.start()
		s.pass(aWhile)
		b.wantOnce(8)
	})
}

func TestRequestThatLandsLateLeavesNoRunInTheQueue(t *testing.T) {
	for _, delay := range []time.Duration{time.Second, 5100 * time.Millisecond, 6 * time.Second, time.Minute} {
		t.Run(delay.String(), func(t *testing.T) {
			play(t, func(s *scene) {
				// With drift, a twin's plan is not empty, and it would wait for ever.
				b := s.db("targeted: on_drift")
				b.drift(true)
				s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Times: 1, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
					time.AfterFunc(delay, func() { act() })
					return sim.Reply{}, sim.ErrReplyLost
				}})
				s.start()
				b.rotate()
				b.wantLanded(8)
				left := slices.DeleteFunc(b.ourRuns(), func(r sim.Run) bool { return r.Status == sim.RunDiscarded })
				equal(s.t, "runs that were not discarded", len(left), 1)
			})
		})
	}
}

func TestCopiedMessageDoesNotMakeARunOurs(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		var theirs string
		s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Times: 1, Hook: sim.LoseReply})
		s.before(sim.OpListRuns, func() { theirs = b.ws.QueueRun(sim.RunSpec{Message: b.ourRuns()[0].Message}) })
		s.before(sim.OpApplyRun, func() { b.drift(true) })
		s.start()
		b.rotate()
		s.pass(aSweep)
		b.wantOnce(8)
		equal(s.t, "their run", b.ws.Run(theirs).Status, sim.RunPlanned)
	})
}

func TestReadBack(t *testing.T) {
	// Somebody's write lands between ours and our reading it back.
	for theirs, want := range map[int64]int64{7: 8, 30: 30} {
		t.Run(fmt.Sprint(theirs), func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				s.world.Inject(sim.Fault{Op: sim.OpUpdateVariable, Times: 1, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
					defer b.setCounter(theirs)
					return act(), nil
				}})
				s.start()
				b.rotate()
				b.wantOnce(want)
			})
		})
	}
}

func TestNeighbourThatIsLoweredBeforeTheReadBackJoinsTheRun(t *testing.T) {
	play(t, func(s *scene) {
		b, sibling := s.db(), s.sibling(3)
		s.before(sim.OpUpdateVariable, func() { sibling.setCounter(2) })
		s.start()
		b.rotate()
		b.wantOnce(8)
		sibling.wantOnce(4)
	})
}

// No read can see a write that lands after the read-back and before the run.
func TestCounterLoweredJustBeforeTheRun(t *testing.T) {
	for name, tc := range map[string]struct {
		lowered int64
		shared  bool
		want    string
	}{
		"to the number in state":                  {7, false, "failed/no_effect 9"},
		"to an earlier target":                    {8, false, "failed/no_effect 9"},
		"to the number in state, in a shared run": {7, true, "failed/no_effect 9"},
		"to an earlier target, in a shared run":   {8, true, "held/unrelated_changes 9"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b, sibling := s.db(), s.sibling(3)
				b.setCounter(8)
				s.before(sim.OpCreateRun, func() { b.setCounter(tc.lowered) })
				s.start()
				if tc.shared {
					s.deliver(sibling.change())
				}
				b.rotate()
				b.want(tc.want)

				if b.last().State == api.StateHeld {
					b.ask(false)
				} else {
					b.retry()
				}
				s.pass(aSweep)
				b.wantLanded(10)
				if tc.shared {
					sibling.wantLanded(4)
				}
			})
		})
	}
}

func TestApplyThatIsSlowerThanAPollIsNoFault(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.before(sim.OpApplyRun, func() { <-time.After(3 * time.Second) })
		s.start()
		b.rotate()
		b.wantOnce(8)
		equal(s.t, "the failure in the log", s.logged("a call to HCP Terraform failed"), "")
	})
}

func TestRefusedRun(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.before(sim.OpCreateRun, func() { b.ws.Configure(func(c *sim.Settings) { c.NoConfiguration = true }) })
		s.start()
		b.rotate()
		b.want("failed/run_refused 8")
		contains(s.t, "the message", b.last().Message, "Configuration version is missing")
		b.ws.Configure(func(c *sim.Settings) { c.NoConfiguration = false })
		b.retry()
		b.wantOnce(9)
	})
}

// Every scene ends with the search for planted values. This one shows that the search can find them.
func TestSearchForLeaksSeesLogRepliesAndDatabase(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		b.rotate()
		planted := s.world.Planted()
		equal(s.t, "a secret's value is planted", slices.Contains(planted, s.vault.Versions("db")[1].Value), true)
		found := leaks(s.places(), []string{b.lastRun().ID})
		equal(s.t, "found in the log", slices.Contains(found, b.lastRun().ID+" in the log or a reply"), true)
		equal(s.t, "found in the database", len(found) > 1, true)
	})
}

func TestTwinIsKnownAfterManyLaterRuns(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db("targeted: on_drift")
		b.drift(true)
		s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Times: 1, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
			time.AfterFunc(200*time.Second, func() { act() })
			return sim.Reply{}, sim.ErrReplyLost
		}})
		s.start()
		for range 4 {
			s.deliver(b.change())
			s.pass(30 * time.Second)
		}
		s.pass(aSweep)
		b.rotate()
		b.wantLanded(12)
		equal(s.t, "twins discarded", len(s.audit("run.twin_discarded")), 1)
		for _, message := range []string{"run.twin_discarded", "run.created", "a call to HCP Terraform failed"} {
			contains(s.t, message, s.logged(message), `"workspace":"db-prod"`, `"workspace_id":"`+b.ws.ID()+`"`)
		}
	})
}

func TestFailedWritesToALoweredCounterCostOneNumber(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		b.rotate()
		b.setCounter(1)
		s.world.Inject(sim.Fault{Op: sim.OpUpdateVariable, Times: 3, Hook: sim.Status(http.StatusBadGateway)})
		b.rotate()
		b.want("applied 8", "applied 9")
		b.wantLanded(9)
	})
}
