//go:build full

package lab

import (
	"testing"

	"github.com/wobump/wobump/internal/sim"
)

func TestModelReadsVariablesAsTerraformDoes(t *testing.T) {
	const unwired = "terraform_data.unwired"
	w := newTwins(t, "model-variables",
		sim.Resource{Address: "terraform_data.plain", Attribute: "triggers_replace", Replace: true, Variable: "v", Version: 1},
		sim.Resource{Address: "terraform_data.keyed", Attribute: "triggers_replace", Replace: true, Variable: "m", Key: []string{"a", "b"}, Version: 1},
		sim.Resource{Address: unwired, Attribute: "input"},
	)
	v, m := textVar("v", "1"), hclVar("m", "{a = {b = 1}}")
	w.provision(t, v, m)

	type vars = []sim.Variable
	const changes, nothing, errored = sim.RunPlanned, sim.RunPlannedAndFinished, sim.RunErrored
	own, exported, shared := textVar("v", "2"), envVar("TF_VAR_v", "3"), textVar("v", "9")
	for name, tc := range map[string]struct {
		own, ordinary, priority vars
		targets                 []string
		want                    sim.RunStatus
	}{
		"priority set":     {own: vars{m, own}, priority: vars{shared}, want: changes},
		"workspace":        {own: vars{m, exported, own}, ordinary: vars{shared}, want: changes},
		"ordinary set":     {own: vars{m, exported}, ordinary: vars{shared}, want: changes},
		"environment":      {own: vars{m, exported}, want: changes},
		"priority env":     {own: vars{m, own}, priority: vars{exported}, want: changes},
		"env twin":         {own: vars{m, envVar("v", "3")}, want: errored},
		"env with flag":    {own: vars{m, {Key: "TF_VAR_v", Value: "1 + 1", Env: true, HCL: true}}, want: errored},
		"sensitive":        {own: vars{m, {Key: "v", Value: "2", Sensitive: true}}, want: changes},
		"HCL":              {own: vars{m, hclVar("v", "1 + 3 # why")}, want: changes},
		"quoted":           {own: vars{m, hclVar("v", `"4"`)}, want: changes},
		"leading zero":     {own: vars{m, textVar("v", "01")}, want: nothing},
		"zero":             {own: vars{m, textVar("v", "0")}, want: changes},
		"negative":         {own: vars{m, textVar("v", "-1")}, want: changes},
		"null":             {own: vars{m, hclVar("v", "null")}, want: changes},
		"empty":            {own: vars{m, textVar("v", "")}, want: errored},
		"padded":           {own: vars{m, textVar("v", " 2")}, want: errored},
		"missing":          {own: vars{m}, want: errored},
		"undeclared":       {own: vars{m, v, textVar("other", "2"), envVar("TF_VAR_more", "2")}, want: nothing},
		"undeclared, torn": {own: vars{m, v, hclVar("other", "{a =")}, want: errored},

		"nested":            {own: vars{v, hclVar("m", "{\n  a = { b = 5 } # why\n  c = [true, null]\n}\n")}, want: changes},
		"JSON in env":       {own: vars{v, envVar("TF_VAR_m", `{"a": {"b": "6"}}`)}, want: changes},
		"unused key":        {own: vars{v, hclVar("m", "{a = {b = 1, c = 2}}")}, want: nothing},
		"map without flag":  {own: vars{v, textVar("m", "{a = {b = 2}}")}, want: errored},
		"map lacks the key": {own: vars{v, hclVar("m", "{a = {c = 2}}")}, want: errored},

		"missing, outside the targets":       {own: vars{m}, targets: []string{unwired}, want: errored},
		"no number, outside the targets":     {own: vars{m, textVar("v", "abc")}, targets: []string{unwired}, want: nothing},
		"lacks the key, outside the targets": {own: vars{v, hclVar("m", "{}")}, targets: []string{unwired}, want: nothing},
	} {
		t.Run(name, func(t *testing.T) {
			w.both(func(ws *sim.Workspace) {
				for _, key := range []string{"v", "m", "other", "TF_VAR_v", "TF_VAR_m", "TF_VAR_more"} {
					ws.DeleteVariable(key)
				}
				for _, set := range []sim.VariableSet{{Name: "a", Variables: tc.ordinary}, {Name: "b", Priority: true, Variables: tc.priority}} {
					ws.DetachSet(set.Name)
					ws.AttachSet(set)
				}
			})
			w.set(tc.own...)
			w.plan(t, tc.want, tc.targets...)
		})
	}
}

// What becomes of these is up to the provider.
func TestModelTakesOddNumbersAsAProviderDoes(t *testing.T) {
	w := newRoleTwins(t)
	w.set(hclVar("v", "null"))
	t.Run("null", func(t *testing.T) { w.plan(t, sim.RunErrored) })
	w.set(textVar("v", "0"))
	t.Run("to zero", func(t *testing.T) { w.apply(t) })
	w.wantSent(t, 0, true)
	w.set(textVar("v", "1"))
	t.Run("from zero", func(t *testing.T) { w.plan(t, sim.RunPlanned) })
}
