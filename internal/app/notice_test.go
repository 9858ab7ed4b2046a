package app_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

func TestOneEventLands(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		event := b.change()
		s.deliver(event)
		s.pass(aWhile)
		b.wantOnce(8)

		r, run := b.last(), b.lastRun()
		equal(s.t, "rotation", r, api.Rotation{
			ID: r.ID, BindingID: b.shown().ID, State: api.StateApplied, Message: "Terraform sent the secret to postgresql_role.db.",
			Trigger: "event", Actor: "eventgrid", Secret: "kv-prod/db", SecretVersion: event.Version,
			Workspace: "db-prod", WorkspaceID: b.ws.ID(), WorkspaceName: "db-prod", Variable: "db_version", From: new(int64(7)), To: new(int64(8)),
			RunID: run.ID, RunURL: "https://app.terraform.io/app/acme/workspaces/db-prod/runs/" + run.ID,
			Resources: []string{b.address}, ConfirmedBy: "wobump", ChangedAt: event.Time, BehindSince: event.Time, CreatedAt: event.Time, FinishedAt: r.FinishedAt,
		})
		equal(s.t, "finished", r.FinishedAt.After(r.CreatedAt), true)
		equal(s.t, "auto-apply", run.AutoApply, false)
		equal(s.t, "description", b.ws.Variable(b.variable).Description, "Raised by wobump")
		equal(s.t, "run lists", s.calls(sim.OpListRuns), 0)
		contains(s.t, "the log", s.output.tail("counter.bumped", 1), `"rotation_id":"`+r.ID)

		before := s.calls()
		s.pass(time.Minute)
		equal(s.t, "calls at rest", s.calls(), before)
	})
}

func TestTwentyCopiesGiveOneBump(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		event, grid := b.change(), s.grid()
		var copies sync.WaitGroup
		for range 20 {
			copies.Go(func() {
				if _, err := grid.Deliver(s.t.Context(), event); err != nil {
					s.t.Error(err)
				}
			})
		}
		copies.Wait()
		// Late copies arrive at every stage of the run, and long after it.
		for i := range 20 {
			s.pass(time.Duration(i*i) * 300 * time.Millisecond)
			s.deliver(event)
		}
		s.pass(aWhile)
		b.wantOnce(8)
		equal(s.t, "writes", s.calls(sim.OpUpdateVariable), 1)
	})
}

func TestThreeSecretsShareOneRun(t *testing.T) {
	play(t, func(s *scene) {
		all := []*binding{s.db(), s.sibling(3), s.bind("smtp", "db-prod", 20)}
		s.start()
		for _, b := range all {
			s.deliver(b.change())
			s.pass(time.Second)
		}
		s.pass(aWhile)
		for i, number := range []int64{8, 4, 21} {
			all[i].wantOnce(number)
		}
	})
}

func TestOneSecretReachesThreeWorkspaces(t *testing.T) {
	play(t, func(s *scene) {
		all := []*binding{s.db(), s.bind("db", "app-prod", 1), s.bind("db", "batch-prod", 30)}
		all[1].workspaceAs, all[2].workspaceAs = "acme/App-Prod", all[2].ws.ID()
		s.start()
		all[0].rotate()
		for i, number := range []int64{8, 2, 31} {
			all[i].wantOnce(number)
		}
	})
}

func TestAWorkspaceIsOneHoweverItIsSpelt(t *testing.T) {
	play(t, func(s *scene) {
		byName, byID := s.db(), s.sibling(3)
		byID.workspaceAs = byID.ws.ID()
		s.start()
		s.deliver(byName.change(), byID.change())
		s.pass(aWhile)
		byName.wantOnce(8)
		byID.wantOnce(4)
		equal(s.t, "rotations by name", len(s.rotations(api.ListRotationsParams{Workspace: new("DB-prod")})), 2)
	})
}

func TestSweepFindsAChangeWithoutAnEvent(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		event := b.change()
		s.pass(aWhile)
		b.want()
		s.pass(aSweep)
		s.deliver(event)
		s.pass(aWhile)
		b.wantOnce(8)
		equal(s.t, "trigger", b.last().Trigger, "sweep")
	})
}

func TestChangeAmongManyTiedVersions(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		for range 80 {
			s.vault.SetWith("db", sim.VersionSpec{Age: time.Hour})
		}
		s.start()
		b.wantStatus("adopted")
		b.change()
		b.rotate()
		b.wantOnce(8)
	})
}

func TestForgedEventDoesNothing(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		forged := s.vault.Versions("db")[0].Event()
		forged.Time = time.Now()
		unlisted, unbound := forged, forged
		unlisted.Version, unbound.Vault = strings.Repeat("f", 32), "kv-stranger"
		s.deliver(forged, unlisted, unbound)
		s.pass(110 * time.Second)
		equal(s.t, "dropped early", s.audit("hint.dropped"), nil)
		s.pass(aSweep)
		equal(s.t, "dropped version", s.audit("hint.dropped")[0].SecretVersion, unlisted.Version)
		b.want()
		s.wantNoWrites()
	})
}

func TestVersionThatIsListedLate(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.deliver(s.vault.SetWith("db", sim.VersionSpec{ListedAfter: 90 * time.Second}).Event())
		s.pass(aWhile)
		b.wantOnce(8)
		equal(s.t, "trigger", b.last().Trigger, "event")
	})
}

func TestVersionThatIsNotYetValid(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.deliver(s.vault.SetWith("db", sim.VersionSpec{NotBefore: time.Now().Add(13 * time.Minute)}).Event())
		s.pass(12 * time.Minute)
		b.want("pending/not_yet_valid")
		s.wantNoWrites()
		s.pass(aWhile)
		b.wantOnce(8)
	})
}

func TestChangeDuringARunGetsItsOwn(t *testing.T) {
	play(t, func(s *scene) {
		b := s.db()
		s.start()
		s.deliver(b.change())
		s.until("the run", func() bool { return len(b.ourRuns()) > 0 })
		s.deliver(b.change())
		s.deliver(b.change())
		s.pass(100 * time.Millisecond)
		b.want("running/queued 8", "pending/earlier_run")
		s.pass(aWhile)
		b.want("applied 8", "applied 9")
		b.wantLanded(9)
	})
}

func TestDebounceEndsAfterTenTimesItsLength(t *testing.T) {
	play(t, func(s *scene) {
		b, slow := s.db("debounce: 1s"), s.sibling(3, "debounce: 10s")
		s.start()
		s.deliver(slow.change())
		for range 11 {
			s.deliver(b.change())
			s.pass(9 * time.Second)
		}
		b.want("pending/debounce")
		s.wantNoWrites()
		s.pass(2 * time.Second)
		equal(s.t, "runs after 101 s", len(b.ourRuns()), 1)
	})
}

func TestRunLimitLeavesTheRestUnbumped(t *testing.T) {
	play(t, func(s *scene) {
		s.terraform = []string{"max_runs: 2"}
		var events []sim.Event
		for i := range 6 {
			s.bind(fmt.Sprint("s", i), fmt.Sprint("app-", i), 1).ws.Configure(func(c *sim.Settings) { c.PlanDuration = time.Minute })
		}
		s.start()
		for _, b := range s.bindings[:5] {
			events = append(events, b.change())
		}
		s.deliver(events...)
		s.pass(30 * time.Second)
		equal(s.t, "writes", s.calls(sim.OpUpdateVariable), 2)
		waiting := s.rotations(api.ListRotationsParams{State: []api.State{api.StatePending}})
		equal(s.t, "waiting", len(waiting), 3)
		equal(s.t, "the first of them", brief(waiting[0]), "pending/run_limit")

		s.bindings[5].ask(false)
		s.pass(time.Second)
		equal(s.t, "runs after a manual rotation", s.calls(sim.OpCreateRun), 3)
		s.pass(aSweep)
		for _, b := range s.bindings {
			b.wantOnce(2)
		}
	})
}

func TestBusyWorkspaceDoesNotKeepItsSlot(t *testing.T) {
	play(t, func(s *scene) {
		s.terraform = []string{"max_runs: 1"}
		busy, other := s.db(), s.bind("api", "app-prod", 1)
		busy.ws.Configure(func(c *sim.Settings) { c.PlanDuration = time.Minute })
		s.start()
		s.deliver(busy.change())
		s.pass(10 * time.Second)
		s.deliver(other.change(), busy.change())
		s.pass(90 * time.Second)
		other.wantOnce(2)
		busy.want("applied 8", "running/planning 9")
	})
}

func TestRunsThatWaitForPeopleFreeTheirSlot(t *testing.T) {
	play(t, func(s *scene) {
		s.terraform = []string{"max_runs: 1"}
		held, locked, broken, free := s.db(), s.bind("b", "locked", 1), s.bind("c", "broken", 1), s.bind("d", "free", 1)
		held.drift(true)
		check(s.t, locked.ws.Lock())
		s.start()
		s.world.Inject(sim.Fault{Op: sim.OpUpdateVariable, Subject: "broken", Hook: sim.Status(500)})
		s.deliver(held.change(), locked.change(), broken.change())
		s.pass(3 * time.Second)
		free.rotate()
		held.want("held/unrelated_changes 8")
		locked.want("running/workspace_locked 2")
		broken.want("running/terraform_unavailable 2")
		free.wantOnce(2)
	})
}

func TestStormStaysWithinTheRateLimits(t *testing.T) {
	play(t, func(s *scene) {
		for i := range 60 {
			s.bind(fmt.Sprint("s", i), fmt.Sprint("app-", i%15), int64(1+2*i))
		}
		s.start()
		var events []sim.Event
		for _, b := range s.bindings {
			events = append(events, b.change())
		}
		s.deliver(events...)
		s.pass(aWhile)
		equal(s.t, "statuses", s.statuses(), map[api.Status]int{api.StatusCurrent: 60})
		equal(s.t, "runs", s.calls(sim.OpCreateRun), 15)
		for _, call := range s.world.Calls() {
			if call.Status == 429 {
				s.t.Fatalf("%s was throttled", call.Op)
			}
		}
	})
}
