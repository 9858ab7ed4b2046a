package preflight_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/sim"
)

func TestEveryFaultOfEveryBindingIsReported(t *testing.T) {
	play(t, func(s *scene) {
		s.bind("sound")
		worst := s.bind("worst")
		worst.Secret = "kv-prod/absent"
		worst.ws.Configure(func(set *sim.Settings) {
			set.Denied, set.ExecutionMode, set.TerraformVersion = sim.ApplyRuns, "local", "1.9.8"
		})
		worst.ws.SetVariable(sim.Variable{Key: "v", Value: "planted-text"})
		worst.ws.AttachSet(sim.VariableSet{Name: "strong", Priority: true, Variables: []sim.Variable{{Key: "v", Value: "1"}}})
		s.beside(worst, "other", "w").Apply = binding.ApplyManual
		s.bind("lost").Workspace = "misspelt"
		s.world.Vault("kv-prod").SetWith("lost", sim.VersionSpec{Disabled: true, Age: -time.Second})
		s.bind("closed").ws.Configure(func(set *sim.Settings) { set.Denied, set.Flags = sim.ReadVariables, sim.FlagsNull })

		s.want(s.check(),
			"pass",
			"fault/secret_not_found fault/permission_denied fault/local_execution fault/terraform_too_old fault/variable_shadowed fault/variable_not_integer",
			"fault/local_execution fault/terraform_too_old fault/variable_missing",
			"fault/workspace_not_found fault/secret_disabled",
			"fault/permission_denied",
		)
		equal(s, "the runs created", s.world.Calls(sim.OpCreateRun), nil)
	})
}

func TestNoFailedCallEndsInAPass(t *testing.T) {
	const terraform, vault = "unchecked/terraform_unavailable", "unchecked/vault_unavailable"
	for op, want := range map[sim.Op]string{
		sim.OpIssueToken: vault, sim.OpListVersions: vault,
		sim.OpReadWorkspace: terraform, sim.OpListVariableSets: terraform, sim.OpListVariables: terraform, sim.OpCreateRun: terraform,
		sim.OpReadRun: terraform + " warning/run_not_canceled", sim.OpReadRedactedPlan: terraform, sim.OpReadBlob: terraform,
	} {
		playAs(t, string(op), func(s *scene) {
			s.bind("db")
			heal := s.world.Inject(sim.Fault{Op: op, Hook: sim.Status(http.StatusBadGateway)})
			s.want(s.wiring(), want)
			heal()
			s.world.Inject(sim.Fault{Op: op, Times: 3, Hook: sim.Status(http.StatusBadGateway)})
			s.want(s.wiring(), "pass")
		})
	}
}

func TestWrongCredentials(t *testing.T) {
	play(t, func(s *scene) {
		s.bind("db")
		s.world.SetTerraformToken("planted-other")
		s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: sim.Status(http.StatusForbidden)})
		results := s.check()
		s.want(results, "fault/permission_denied fault/permission_denied")
		s.says(results[0].Findings, "Replace terraform.token")
		s.says(results[0].Findings, "Key Vault Reader")
	})
}

func TestBeingThrottledIsNoOutage(t *testing.T) {
	play(t, func(s *scene) {
		s.bind("db")
		s.world.Inject(sim.Fault{Op: sim.OpListVariables, Times: 8, Hook: sim.Status(http.StatusTooManyRequests)})
		s.want(s.check(), "pass")
	})
}

// fleet binds secrets to workspaces in turn.
func (s *scene) fleet(workspaces, secrets int) {
	for i := range secrets {
		if name := fmt.Sprint("n", i); i < workspaces {
			s.bind(name)
		} else {
			s.beside(s.bindings[i%workspaces], name, "v")
		}
	}
}

func TestLargeFleetStaysWithinTheLimits(t *testing.T) {
	play(t, func(s *scene) {
		s.fleet(300, 2000)
		began := time.Now()
		s.want(s.check(), slices.Repeat([]string{"pass"}, 2000)...)
		equal(s, "the calls to HCP Terraform", len(s.world.Calls(sim.OpReadWorkspace, sim.OpListVariableSets, sim.OpListVariables)), 900)
		equal(s, "whether a call was throttled", slices.ContainsFunc(s.world.Calls(), func(c sim.Call) bool { return c.Status == http.StatusTooManyRequests }), false)
		s.Log("on the stand-ins' clock it took", time.Since(began))
	})
}

func TestOutageIsNotWaitedForAtEveryBinding(t *testing.T) {
	play(t, func(s *scene) {
		s.fleet(200, 200)
		s.world.Inject(sim.Fault{Op: sim.OpReadWorkspace, Hook: sim.NeverAnswer})
		s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: sim.Status(http.StatusServiceUnavailable)})
		s.want(s.check(), slices.Repeat([]string{"unchecked/terraform_unavailable unchecked/vault_unavailable"}, 200)...)
		if calls := len(s.world.Calls(sim.OpReadWorkspace, sim.OpListVersions)); calls > 200 {
			s.Errorf("%d calls were made", calls)
		}
	})
}

func TestAFewFailingWorkspacesAreNoOutage(t *testing.T) {
	play(t, func(s *scene) {
		s.fleet(200, 200)
		want := slices.Repeat([]string{"pass"}, 200)
		for i := range 5 {
			s.world.Inject(sim.Fault{Op: sim.OpReadWorkspace, Subject: fmt.Sprint("n", i), Hook: sim.Status(http.StatusInternalServerError)})
			want[i] = "unchecked/terraform_unavailable"
		}
		s.want(s.check(), want...)
	})
}

func TestInterruptLeavesTheRestUnchecked(t *testing.T) {
	play(t, func(s *scene) {
		s.bind("db")
		ctx, interrupt := context.WithCancel(s.Context())
		s.before(sim.OpListVariableSets, interrupt)
		s.want(s.run(ctx, s.newCheck()), "unchecked/interrupted")
	})
}

func TestChoosingWorkspaces(t *testing.T) {
	play(t, func(s *scene) {
		app, byID := s.bind("app-prod"), s.bind("db-prod")
		byID.Workspace = ref.Workspace(byID.ws.ID())
		s.bind("db-test")
		s.bind("gone").ws.Delete()
		choose := func(refs ...ref.Workspace) (secrets []ref.Secret, err error) {
			c := s.newCheck()
			c.Workspaces = refs
			report, err := c.Run(s.Context(), s.settings())
			if err != nil {
				return nil, err
			}
			for _, r := range report.Results {
				secrets = append(secrets, r.Binding.Secret)
			}
			return secrets, nil
		}
		equal(s, "by a pattern", must(choose("*-PROD")), []ref.Secret{"kv-prod/app-prod", "kv-prod/db-prod"})
		equal(s, "the workspaces read for it", len(s.world.Calls(sim.OpReadWorkspace)), 2)
		equal(s, "by an id", must(choose(ref.Workspace(app.ws.ID()))), []ref.Secret{"kv-prod/app-prod"})
		equal(s, "by two names", must(choose("db-test", "gone")), []ref.Secret{"kv-prod/db-test", "kv-prod/gone"})
		_, err := choose("db-test", "db-tset")
		equal(s, "the error of a typo", fmt.Sprint(err), "no binding has the workspace db-tset; check the spelling of --workspace")

		s.world.Inject(sim.Fault{Op: sim.OpReadWorkspace, Subject: "db-prod", Hook: sim.Status(http.StatusBadGateway)})
		equal(s, "with an id that cannot be told", must(choose("db-test")), []ref.Secret{"kv-prod/db-prod", "kv-prod/db-test"})
	})
}

func TestProgressCountsEveryStep(t *testing.T) {
	play(t, func(s *scene) {
		s.fleet(2, 3)
		c := s.newCheck()
		var told []string
		c.Progress = func(stage string, total int) (step, done func()) {
			steps := make(chan struct{}, 10)
			return func() { steps <- struct{}{} }, func() { told = append(told, fmt.Sprintf("%s %d/%d", stage, len(steps), total)) }
		}
		s.run(s.Context(), c)
		equal(s, "the stages", told, []string{"Finding workspaces 2/2", "Listing secrets 3/3", "Checking workspaces 2/2"})
	})
}
