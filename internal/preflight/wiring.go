package preflight

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/remote"
)

// try raises the counters of one workspace's bindings in a plan-only run, and notes what the guard makes of it.
func (o organization) try(ctx context.Context, message string, results []*Result, variables remote.Variables) {
	w := results[0].Workspace
	test := newWiringTest(bindingsOf(results), variables)
	run := o.plan(ctx, w, message, test.Values, test.Read)
	var verdicts map[string]wiringVerdict
	var trouble Findings
	if run.plan != nil {
		verdicts, trouble = o.judge(ctx, w, test, run.plan)
	}
	for _, r := range results {
		id := r.Binding.BindingID()
		v := verdicts[id]
		shown := slices.Concat(run.findings, found(Fault, v.Faults...), found(Warning, v.Warnings...)).shownBy(run.url)
		r.RunURL, r.Reaches, r.Findings = run.url, v.Reaches, slices.Concat(r.Findings, found(Fault, test.Unraised[id]), shown, trouble)
	}
}

func (o organization) judge(ctx context.Context, w *remote.Workspace, test *wiringTest, p *plan.Plan) (map[string]wiringVerdict, Findings) {
	after, trouble := o.variables(ctx, w)
	if trouble != nil {
		return nil, trouble
	}
	var sets []remote.VariableSet
	if test.NeedsOrdinarySets(after) {
		if sets, trouble = o.ordinarySets(ctx, w); trouble != nil {
			return nil, trouble
		}
	}
	return test.Judge(p, after, sets), nil
}

func bindingsOf(results []*Result) []binding.Settings {
	bindings := make([]binding.Settings, len(results))
	for i, r := range results {
		bindings[i] = r.Binding
	}
	return bindings
}
