package sim_test

import (
	"testing"

	"github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/sim"
)

func TestCounterComesFromTheStrongestVariable(t *testing.T) {
	type vars = []sim.Variable
	own, env := sim.Variable{Key: "v", Value: "2"}, sim.Variable{Key: "TF_VAR_v", Value: "3", Env: true}
	for name, tc := range map[string]struct {
		own, ordinary, priority vars
		key                     []string
		want                    int64 // 0 for an errored plan
	}{
		"priority set":      {own: vars{own}, priority: vars{{Key: "v", Value: "9"}}, want: 9},
		"workspace":         {own: vars{env, own}, ordinary: vars{{Key: "v", Value: "9"}}, want: 2},
		"ordinary set":      {own: vars{env}, ordinary: vars{{Key: "v", Value: "9"}}, want: 9},
		"environment":       {own: vars{env}, want: 3},
		"priority env":      {own: vars{own}, priority: vars{env}, want: 2},
		"env twin":          {own: vars{{Key: "v", Value: "3", Env: true}}},
		"missing":           {},
		"undeclared":        {own: vars{own, {Key: "other", Value: "x"}}, want: 2},
		"undeclared, torn":  {own: vars{own, {Key: "other", Value: "{a =", HCL: true}}},
		"leading zero":      {own: vars{{Key: "v", Value: "02"}}, want: 2},
		"quoted":            {own: vars{{Key: "v", Value: `"4"`, HCL: true}}, want: 4},
		"nested":            {own: vars{{Key: "v", Value: "{\n  a = { b = 5 } # why\n  c = [true]\n}\n", HCL: true}}, key: []string{"a", "b"}, want: 5},
		"JSON in env":       {own: vars{{Key: "TF_VAR_v", Value: `{"a": "6"}`, Env: true}}, key: []string{"a"}, want: 6},
		"map without flag":  {own: vars{{Key: "v", Value: `{a = 2}`}}, key: []string{"a"}},
		"map lacks the key": {own: vars{{Key: "v", Value: `{b = 2}`, HCL: true}}, key: []string{"a"}},
		"fraction":          {own: vars{{Key: "v", Value: "1.5"}}},
		"null":              {own: vars{{Key: "v", Value: "null", HCL: true}}},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				ws := s.world.AddWorkspace(sim.WorkspaceSpec{
					Name:         "app",
					Variables:    tc.own,
					VariableSets: []sim.VariableSet{{Name: "a", Variables: tc.ordinary}, {Name: "b", Priority: true, Variables: tc.priority}},
					Resources:    []sim.Resource{{Address: role, Variable: "v", Key: tc.key, Version: 1}},
				})
				id := ws.QueueRun(sim.RunSpec{AutoApply: true})
				settle()
				equal(t, "errored", ws.Run(id).Status == sim.RunErrored, tc.want == 0)
				equal(t, "state", ws.Resource(role).Version, max(tc.want, 1))
			})
		})
	}
}

func TestZeroIsNotNull(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		const data = "terraform_data.restart"
		s.ws.EditResource(role, func(r *sim.Resource) { r.Address, r.Attribute, r.Version = data, "input", 0 })
		before := "null"
		for _, value := range []string{"0", "1", "0", "null", "0"} {
			s.ws.SetVariable(sim.Variable{Key: "v", Value: value, HCL: true})
			run := s.settledRun(tfe.RunCreateOptions{AutoApply: new(true)})
			change := s.redactedPlan(run).Changes[0].Change
			equal(t, "status", run.Status, tfe.RunApplied)
			equal(t, "change", string(change.Before["input"])+" to "+string(change.After["input"]), before+" to "+value)
			before = value
		}
		equal(t, "afterwards", s.settledRun(tfe.RunCreateOptions{}).Status, tfe.RunPlannedAndFinished)
	})
}

func TestVariableIsRequiredEvenOutsideTheTargets(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		elsewhere := tfe.RunCreateOptions{TargetAddrs: []string{"terraform_data.other"}}
		s.bump("abc")
		equal(t, "no number", s.settledRun(elsewhere).Status, tfe.RunPlannedAndFinished)
		s.ws.DeleteVariable("v")
		equal(t, "missing", s.settledRun(elsewhere).Status, tfe.RunErrored)
	})
}

func TestOnlyTheConfigurationMakesAVersionSensitive(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.ws.SetVariable(sim.Variable{Key: "v", Value: "2", Sensitive: true})
		change := s.redactedPlan(s.settledRun(tfe.RunCreateOptions{})).Changes[0].Change
		equal(t, "version", string(change.After["password_wo_version"]), "2")
	})
}
