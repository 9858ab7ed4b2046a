package preflight

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// try raises the counters of one workspace's bindings in a plan-only run, and notes what the guard makes of it.
func (o organization) try(ctx context.Context, message string, results []*Result, variables remote.Variables) {
	w := results[0].Workspace
	trial := rotation.NewTrial(bindingsOf(results), variables)
	run := o.plan(ctx, w, message, trial.Values, trial.Read)
	var verdicts map[string]rotation.TrialVerdict
	var trouble Findings
	if run.plan != nil {
		verdicts, trouble = o.judge(ctx, w, trial, run.plan)
	}
	for _, r := range results {
		id := r.Binding.BindingID()
		v := verdicts[id]
		shown := slices.Concat(run.findings, found(Fault, v.Faults...), found(Warning, v.Warnings...)).shownBy(run.url)
		r.RunURL, r.Reaches, r.Findings = run.url, v.Reaches, slices.Concat(r.Findings, found(Fault, trial.Unraised[id]), shown, trouble)
	}
}

func (o organization) judge(ctx context.Context, w *remote.Workspace, trial *rotation.Trial, p *plan.Plan) (map[string]rotation.TrialVerdict, Findings) {
	after, trouble := o.variables(ctx, w)
	if trouble != nil {
		return nil, trouble
	}
	var sets []remote.VariableSet
	if trial.NeedsOrdinarySets(after) {
		if sets, trouble = o.ordinarySets(ctx, w); trouble != nil {
			return nil, trouble
		}
	}
	return trial.Judge(p, after, sets), nil
}

func bindingsOf(results []*Result) []binding.Settings {
	bindings := make([]binding.Settings, len(results))
	for i, r := range results {
		bindings[i] = r.Binding
	}
	return bindings
}
