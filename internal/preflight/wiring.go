package preflight

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/remote"
)

// checkWiring raises one workspace's counters in a plan-only run, and adds the guard's verdict to each result.
func (o organization) checkWiring(ctx context.Context, message string, results []*Result, s remote.WorkspaceSnapshot) {
	w := results[0].Workspace
	wiring := newWiringCheck(bindingsOf(results), s.Variables)
	run := o.plan(ctx, w, message, wiring.Values, wiring.Read)
	var verdicts map[string]wiringVerdict
	var problems Findings
	if run.plan != nil {
		verdicts, problems = o.judge(ctx, w, wiring, run.plan, s.Sets)
	}
	for _, r := range results {
		id := r.Binding.BindingID()
		v := verdicts[id]
		shown := slices.Concat(run.findings, findingsOf(Fault, v.Faults...), findingsOf(Warning, v.Warnings...)).withRunURL(run.url)
		r.RunURL, r.Reaches, r.Findings = run.url, v.Reaches, slices.Concat(r.Findings, findingsOf(Fault, wiring.Unraised[id]), shown, problems)
	}
}

func (o organization) judge(ctx context.Context, w *remote.Workspace, wiring *wiringCheck, p *plan.Plan, sets remote.Sets) (map[string]wiringVerdict, Findings) {
	after, problems := o.variables(ctx, w)
	if problems != nil {
		return nil, problems
	}
	return wiring.Judge(p, after.Feeding(), sets), nil
}

func bindingsOf(results []*Result) (bindings []binding.Settings) {
	for _, r := range results {
		bindings = append(bindings, r.Binding)
	}
	return bindings
}
