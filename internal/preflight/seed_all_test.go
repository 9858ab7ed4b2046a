package preflight_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/clients"
	"github.com/wobump/wobump/internal/preflight"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/sim"
)

const typedDefault = "type = number\ndefault = 3"

// unseeded adds a workspace whose counter v is only a default in its own code. State holds 3.
func (s *scene) unseeded(name string) *fixture {
	s.world.ExpectNewVariables()
	return s.bindIn(s.world.AddWorkspace(sim.WorkspaceSpec{
		Name: name, Code: sim.Files{"main.tf": declaring(typedDefault, "var.v")},
		Defaults: map[string]string{"v": "3"}, Resources: []sim.Resource{{Address: role, Variable: "v", Version: 3}},
	}), name, name, "v")
}

// seedAll returns a line for each workspace. meanwhile happens while the person is asked.
func (s *scene) seedAll(ctx context.Context, maxRuns int, meanwhile func()) (lines []string) {
	terraform := s.terraform()
	seed := preflight.Seed{Terraform: terraform, Reader: clients.Reader(terraform), Limits: limits, Progress: quietly}
	seed.Limits.MaxRuns = maxRuns
	seedings := must(seed.PrepareAll(ctx, nil, s.settings()))
	equal(s, "the variables created before anybody agreed", s.world.Calls(sim.OpCreateVariable), nil)
	meanwhile()
	seed.Create(ctx, seedings)
	for _, seeding := range seedings {
		words := []string{seeding.Name, outline(seeding.Findings)}
		for _, n := range seeding.Needs {
			s.wantNoLeak(n.Findings)
			words = append(words, string(n.Outcome), outline(n.Findings))
		}
		lines = append(lines, strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " "))
	}
	return lines
}

func TestSeedAllComparesPlansOnlyWhereTheValueIsInDoubt(t *testing.T) {
	declare := func(declaration string) func(*fixture) {
		return func(b *fixture) { b.ws.Upload(sim.Files{"main.tf": declaring(declaration, "var.v")}) }
	}
	configure := func(change func(*sim.Settings)) func(*fixture) { return func(b *fixture) { b.ws.Configure(change) } }
	hiddenSet := func(name string) func(*fixture) {
		return func(b *fixture) {
			b.ws.AttachSet(sim.VariableSet{Name: "shared", Unreadable: true, Variables: []sim.Variable{{Key: name, Value: "4"}}})
		}
	}
	for name, tc := range map[string]struct {
		arrange func(*fixture)
		want    string
		runs    int
	}{
		"the default of its own code": {func(*fixture) {}, "created", 1},
		"a default that is text":      {declare(`default = "3"`), "created", 1},
		"a tfvars file": {func(b *fixture) {
			b.ws.Upload(sim.Files{"main.tf": declaring("type = number\ndefault = 1", "var.v"), "x.auto.tfvars": "v = 3"})
		}, "created", 1},
		"state is ahead":        {func(b *fixture) { b.ws.EditResource(role, func(r *sim.Resource) { r.Version = 5 }) }, "not_created fault/counter_lowered", 1},
		"a number with no type": {declare("default = 3"), "created", 3},
		"a number of any type":  {declare("type = any\ndefault = 3"), "created", 3},
		"on an agent":           {configure(func(s *sim.Settings) { s.ExecutionMode = "agent" }), "created", 3},
		"TF_CLI_ARGS": {func(b *fixture) {
			b.ws.SetVariable(sim.Variable{Key: "TF_CLI_ARGS_plan", Value: "-var-file=prod.tfvars", Env: true})
		}, "created", 3},
		"a hidden set":                  {hiddenSet("other"), "created", 3},
		"a hidden set that supplies it": {hiddenSet("v"), "not_created fault/value_changes_plan", 3},
		"a set that supplies it in secret": {func(b *fixture) {
			b.ws.AttachSet(sim.VariableSet{Name: "shared", Variables: []sim.Variable{{Key: "v", Value: "planted-", Sensitive: true}}})
		}, "not_created fault/variable_in_set", 0},
		"no default":  {declare("type = number"), "not_created fault/variable_without_value", 0},
		"broken code": {declare(`default = "planted-`), "not_created unchecked/unread", 0},
	} {
		playAs(t, name, func(s *scene) {
			b := s.unseeded("db")
			tc.arrange(b)
			equal(s, "the outcome", s.seedAll(s.Context(), 2, nothing), []string{"db " + tc.want})
			equal(s, "the runs", len(s.world.Calls(sim.OpCreateRun)), tc.runs)
			if tc.want == "created" {
				equal(s, "the value", b.ws.Variable("v").Value, "3")
			}
		})
	}
}

func TestOneBadWorkspaceSpoilsNoOther(t *testing.T) {
	play(t, func(s *scene) {
		s.unseeded("a-slow").ws.Configure(func(set *sim.Settings) { set.PlanDuration = time.Hour })
		s.unseeded("b-gone").ws.Delete()
		s.unseeded("c-denied").ws.Configure(func(set *sim.Settings) { set.Denied = sim.ReadVariables })
		s.unseeded("d-failing").ws.FailPlans(1)
		changed, sound := s.unseeded("e-changed"), s.unseeded("f-sound")
		s.beside(sound, "by-id", "v").Workspace = ref.Workspace(sound.ws.ID())
		equal(s, "the outcomes", s.seedAll(s.Context(), 2, func() { changed.ws.Upload(sim.Files{"main.tf": ""}) }), []string{
			"a-slow not_created unchecked/run_timed_out", "b-gone fault/workspace_not_found", "c-denied fault/permission_denied",
			"d-failing not_created fault/run_errored", "e-changed not_created fault/workspace_changed", "f-sound created",
		})
		s.wantAllEnded()
	})
}

func TestWorkspaceWithItsCountersCostsNoDownloadAndNoRun(t *testing.T) {
	play(t, func(s *scene) {
		s.unseeded("a").ws.SetVariable(sim.Variable{Key: "v", Value: "3"})
		equal(s, "the outcome", s.seedAll(s.Context(), 2, nothing), []string{"a exists"})
		equal(s, "the downloads and runs", s.world.Calls(sim.OpDownloadConfiguration, sim.OpCreateRun), nil)
	})
}

func TestFailedDownloadCreatesNothing(t *testing.T) {
	play(t, func(s *scene) {
		s.unseeded("a")
		s.world.Inject(sim.Fault{Op: sim.OpDownloadConfiguration, Hook: sim.Status(http.StatusBadGateway)})
		equal(s, "the outcome", s.seedAll(s.Context(), 2, nothing), []string{"a not_created unchecked/unread"})
	})
}

func TestSeedAllKeepsToTheRunSlots(t *testing.T) {
	play(t, func(s *scene) {
		const maxRuns = 6
		s.world.SetRunSlots("", 2)
		for i := range 5 {
			b := s.unseeded(fmt.Sprint("n", i))
			b.ws.Upload(sim.Files{"main.tf": declaring("default = 3", "var.v")})
			b.ws.Configure(func(set *sim.Settings) { set.PlanDuration = time.Minute })
		}
		began, most := time.Now(), 0
		s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
			reply := act()
			most = max(most, s.unfinishedRuns())
			return reply, nil
		}})
		lines := s.seedAll(s.Context(), maxRuns, nothing)
		equal(s, "the variables created", strings.Count(fmt.Sprint(lines), " created"), 5)
		equal(s, "the most runs at once, which are those in the slots and two more", most, 4)
		equal(s, "the most in the queue", s.world.MostQueued(began), 2)
	})
}

func TestInterruptedSeedStopsItsRunsAndCreatesNothing(t *testing.T) {
	play(t, func(s *scene) {
		s.unseeded("a")
		for _, name := range []string{"b", "c", "d"} {
			s.unseeded(name).ws.Configure(func(set *sim.Settings) { set.PlanDuration = time.Hour })
		}
		ctx, interrupt := context.WithCancel(s.Context())
		s.before(sim.OpReadRedactedPlan, func() { time.AfterFunc(time.Minute, interrupt) })
		lines := s.seedAll(ctx, 6, nothing)
		equal(s, "the outcomes", slices.DeleteFunc(lines, func(line string) bool { return strings.HasSuffix(line, " not_created unchecked/interrupted") }), nil)
		equal(s, "the variables created", s.world.Calls(sim.OpCreateVariable), nil)
		s.wantAllEnded()
	})
}
