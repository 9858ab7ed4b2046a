package preflight_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
	"github.com/wobump/wobump/internal/sim"
)

func TestOneRunTriesEveryKindOfCounter(t *testing.T) {
	play(t, func(s *scene) {
		b := s.bind("db")
		ws := b.ws
		ws.Configure(func(set *sim.Settings) { set.AutoApply = true })
		ws.SetVariable(sim.Variable{Key: "m", Value: "{\n  a = 1 # why\n  b = {c = 1}\n  unbound = 1\n}", HCL: true})
		ws.SetVariable(sim.Variable{Key: "TF_VAR_e", Value: "1", Env: true})
		ws.SetVariable(sim.Variable{Key: "TF_VAR_j", Value: `{"k": 1}`, Env: true})
		for _, c := range [][]string{{"m", "a"}, {"m", "b", "c"}, {"e"}, {"j", "k"}} {
			name := c[len(c)-1]
			ws.AddResource(sim.Resource{Address: "postgresql_role." + name, Variable: c[0], Key: c[1:], Version: 1})
			s.beside(b, name, c[0], c[1:]...)
		}
		ws.AddResource(sim.Resource{Address: "postgresql_role.unbound", Variable: "m", Key: []string{"unbound"}, Version: 1})
		s.beside(b, "shared", "v").Workspace = ref.Workspace(ws.ID())
		before := ws.Variables()

		results := s.wiring()
		s.want(results, "pass", "pass", "pass", "warning/variable_in_environment", "warning/variable_in_environment", "pass")
		for i, name := range []string{"app", "a", "c", "e", "k", "app"} {
			equal(s, "what is reached", results[i].Reaches, []string{"postgresql_role." + name})
		}
		equal(s, "the runs", len(ws.Runs()), 1)
		equal(s, "its link", results[0].RunURL, sim.TerraformAddress+"/app/acme/workspaces/db/runs/"+ws.Runs()[0].ID)
		equal(s, "the variables", ws.Variables(), before)
		equal(s, "the sends", ws.Sends(), nil)
	})
}

func TestWiring(t *testing.T) {
	edit := func(change func(*sim.Resource)) func(*fixture) {
		return func(b *fixture) { b.ws.EditResource(role, change) }
	}
	configure := func(change func(*sim.Settings)) func(*fixture) { return func(b *fixture) { b.ws.Configure(change) } }
	drift := func(change func(*fixture)) func(*fixture) {
		return func(b *fixture) {
			b.ws.AddResource(sim.Resource{Address: "azurerm_subnet.main", Drift: "name"})
			change(b)
		}
	}
	writer := sim.Resource{Address: "azurerm_key_vault_secret.db", Variable: "v", Version: 1, Writes: "kv-prod/db"}
	for name, tc := range map[string]struct {
		arrange    func(*fixture)
		want, says string
	}{
		"misspelt, beside a bump on its way": {func(b *fixture) {
			b.ws.SetVariable(sim.Variable{Key: "v", Value: "2"})
			b.ws.SetVariable(sim.Variable{Key: "vv", Value: "1"})
			b.Counter.Variable = "vv"
		}, "fault/no_effect", "vv reaches no *_wo_version argument"},
		"a resource is missed": {func(b *fixture) { b.Resources = []plan.Pattern{role, "helm_release.x"} }, "fault/no_effect", "but not helm_release.x"},
		"another attribute":    {edit(func(r *sim.Resource) { r.Attribute = "secure_version" }), "fault/no_effect", ""},
		"a named attribute": {func(b *fixture) {
			edit(func(r *sim.Resource) { r.Attribute = "secure_version" })(b)
			b.Attribute = "secure_version"
		}, "pass", ""},
		"state is ahead":    {edit(func(r *sim.Resource) { r.Version = 5 }), "fault/counter_lowered", role},
		"a first migration": {edit(func(r *sim.Resource) { r.Version = 0 }), "fault/unrelated_changes", "set for the first time"},
		"an unreadable priority set": {func(b *fixture) {
			b.ws.AttachSet(sim.VariableSet{Name: "strong", Priority: true, Unreadable: true, Variables: []sim.Variable{{Key: "v", Value: "1"}}})
		}, "fault/no_effect", ""},
		"a set outranks the environment": {func(b *fixture) {
			b.ws.DeleteVariable("v")
			b.ws.SetVariable(sim.Variable{Key: "TF_VAR_v", Value: "1", Env: true})
			b.ws.AttachSet(sim.VariableSet{Name: "shared", Variables: []sim.Variable{{Key: "v", Value: "1"}}})
		}, "fault/variable_shadowed", `"shared"`},
		"a map without its HCL flag": {func(b *fixture) {
			b.ws.SetVariable(sim.Variable{Key: "v", Value: "{a = 1}"})
			edit(func(r *sim.Resource) { r.Key = []string{"a"} })(b)
			b.Counter.Key = []string{"a"}
		}, "fault/variable_not_integer", "HCL"},
		"a required input":    {func(b *fixture) { b.ws.AddResource(sim.Resource{Address: "a.b", Variable: "unset"}) }, "fault/run_errored", "required variable"},
		"no room to raise it": {func(b *fixture) { b.ws.SetVariable(sim.Variable{Key: "v", Value: "9007199254740991"}) }, "fault/variable_not_integer", ""},

		"it writes its own secret": {func(b *fixture) { b.ws.AddResource(writer) }, "fault/writes_own_secret", writer.Address},
		"a producer":               {func(b *fixture) { b.ws.AddResource(writer); b.Renew = &schedule.Schedule{} }, "pass", ""},
		"a producer of nothing":    {func(b *fixture) { b.Renew = &schedule.Schedule{} }, "fault/secret_not_written", ""},

		"drift":           {drift(func(*fixture) {}), "fault/unrelated_changes", "azurerm_subnet.main (name)"},
		"drift, allowed":  {drift(func(b *fixture) { b.AllowChanges = []plan.Pattern{"azurerm_subnet.*"} }), "pass", ""},
		"drift, targeted": {drift(func(b *fixture) { b.Targeted = binding.TargetedOnDrift }), "warning/unrelated_changes", "targeted run"},
		"drift, manual":   {drift(func(b *fixture) { b.Apply = binding.ApplyManual }), "warning/unrelated_changes", "Whoever confirms"},
		"drift, always":   {drift(func(b *fixture) { b.Apply = binding.ApplyAlways }), "warning/unrelated_changes", "would apply those changes too"},
		"drift on the role, targeted": {func(b *fixture) {
			edit(func(r *sim.Resource) { r.Drift = "login" })(b)
			b.Targeted = binding.TargetedOnDrift
		}, "fault/unrelated_changes", "ignore_changes"},
		"a move, targeted": {func(b *fixture) {
			b.ws.AddResource(sim.Resource{Address: "a.new", MovedFrom: "a.old"})
			b.Targeted = binding.TargetedOnDrift
		}, "fault/unrelated_changes", "moved"},

		"a soft policy":       {configure(func(set *sim.Settings) { set.Policy = sim.PolicySoftFails }), "fault/policy", ""},
		"a hard policy":       {configure(func(set *sim.Settings) { set.Policy = sim.PolicyHardFails }), "fault/policy", ""},
		"stages that pass":    {configure(func(set *sim.Settings) { set.Policy, set.CostEstimation = sim.PolicyPasses, true }), "pass", ""},
		"no plan is served":   {configure(func(set *sim.Settings) { set.RedactedPlan = sim.NeverServed }), "unchecked/plan_unreadable", "was not available"},
		"a sensitive version": {edit(func(r *sim.Resource) { r.Sensitive = true }), "unchecked/plan_unreadable", "sensitive"},
		"no leave to plan":    {configure(func(set *sim.Settings) { set.Denied, set.Flags = sim.QueueRuns, sim.FlagsNull }), "fault/permission_denied", "queue a run"},
		"a locked workspace":  {func(b *fixture) { _ = b.ws.Lock() }, "pass", ""},
		"a slow plan":         {configure(func(set *sim.Settings) { set.PlanDuration = time.Hour }), "unchecked/run_timed_out", "20m"},
	} {
		playAs(t, name, func(s *scene) {
			b := s.bind("db")
			tc.arrange(b)
			results := s.wiring()
			s.want(results, tc.want)
			s.says(results[0].Findings, tc.says)
			s.wantAllEnded()
		})
	}
}

// wantAllEnded gives the actions that were accepted time to take effect.
func (s *scene) wantAllEnded() {
	s.Helper()
	time.Sleep(time.Second)
	for _, b := range s.bindings {
		for _, run := range b.ws.Runs() {
			if !run.Finished {
				s.Errorf("a run in %s is left %s", b.Workspace, run.Status)
			}
		}
	}
}

func TestFaultyCounterDoesNotKeepItsNeighbourUntried(t *testing.T) {
	play(t, func(s *scene) {
		s.beside(s.bind("db"), "other", "absent")
		results := s.wiring()
		s.want(results, "pass", "fault/variable_missing")
		equal(s, "what is reached", results[0].Reaches, []string{role})
	})
}

func TestRotationThatLandsMeanwhileIsNoLoweredCounter(t *testing.T) {
	play(t, func(s *scene) {
		b := s.bind("db")
		s.before(sim.OpCreateRun, func() {
			b.ws.SetVariable(sim.Variable{Key: "v", Value: "2"})
			b.ws.EditResource(role, func(r *sim.Resource) { r.Version = 2 })
		})
		s.want(s.wiring(), "pass")
	})
}

func (s *scene) unfinishedRuns() (n int) {
	for _, b := range s.bindings {
		n += len(slices.DeleteFunc(b.ws.Runs(), func(r sim.Run) bool { return r.Finished }))
	}
	return n
}

func TestNoMoreThanMaxRunsAtOnce(t *testing.T) {
	play(t, func(s *scene) {
		s.fleet(7, 7)
		most := 0
		s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
			reply := act()
			most = max(most, s.unfinishedRuns())
			return reply, nil
		}})
		s.want(s.wiring(), slices.Repeat([]string{"pass"}, 7)...)
		equal(s, "the most runs at once", most, limits.MaxRuns)
	})
}

func TestInterruptStopsTheRunThatIsBeingCreated(t *testing.T) {
	play(t, func(s *scene) {
		s.fleet(3, 3)
		for _, b := range s.bindings {
			b.ws.Configure(func(set *sim.Settings) { set.PlanDuration = time.Hour })
		}
		ctx, interrupt := context.WithCancel(s.Context())
		s.before(sim.OpCreateRun, interrupt)
		s.want(s.wiringUntil(ctx), slices.Repeat([]string{"unchecked/interrupted"}, 3)...)
		equal(s, "the runs canceled", len(s.world.Calls(sim.OpCancelRun)), len(s.world.Calls(sim.OpCreateRun)))
		equal(s, "the runs of the workspace that had to wait", s.bindings[2].ws.Runs(), nil)
		s.wantAllEnded()
	})
}

func TestRunThatSomebodyCancelsProvesNothing(t *testing.T) {
	play(t, func(s *scene) {
		b := s.bind("db")
		s.before(sim.OpReadRun, func() { equal(s, "the cancel's error", b.ws.Cancel(b.ws.Runs()[0].ID), nil) })
		s.want(s.wiring(), "unchecked/run_canceled")
	})
}

func TestRefusalOfTheRunQuotesNoValue(t *testing.T) {
	play(t, func(s *scene) {
		s.bind("db")
		s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Hook: sim.Answer(http.StatusUnprocessableEntity, `{"errors": [{"detail": "planted-value is invalid"}]}`)})
		s.want(s.wiring(), "unchecked/run_refused")
	})
}

// ignoringPlanOnly is a server that does not know the attribute.
type ignoringPlanOnly struct{ world *sim.World }

func (t ignoringPlanOnly) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Body != nil {
		req.Body = io.NopCloser(bytes.NewReader(bytes.Replace(must(io.ReadAll(req.Body)), []byte(`"plan-only"`), []byte(`"plan-xxxx"`), 1)))
	}
	return t.world.RoundTrip(req)
}

func TestOrdinaryRunInPlaceOfAPlanOnlyOneIsStopped(t *testing.T) {
	for name, tc := range map[string]struct {
		denied sim.Permission
		want   string
		status sim.RunStatus
	}{
		"with leave": {0, "unchecked/run_refused", sim.RunCanceled},
		"without":    {sim.ApplyRuns, "unchecked/run_refused unchecked/run_not_canceled", sim.RunPlanned},
	} {
		playAs(t, name, func(s *scene) {
			b := s.bind("db")
			b.ws.Configure(func(set *sim.Settings) { set.AutoApply, set.Denied, set.Flags = true, tc.denied, sim.FlagsNull })
			s.transport = ignoringPlanOnly{s.world}
			s.want(s.wiring(), tc.want)
			equal(s, "the run", b.ws.Runs()[0].Status, tc.status)
		})
	}
}
