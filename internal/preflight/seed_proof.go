package preflight

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/remote"
)

// verifyValues makes three plan-only runs. Comparing one without the values to one with them shows that they change nothing,
// even in a workspace whose plans are never empty. An unused variable would pass that too, so the third run raises the
// counters.
func (s Seed) verifyValues(ctx context.Context, org organization, seeding *Seeding) {
	w, needs := seeding.Workspace, seeding.Ready()
	var variables remote.Variables
	var values []remote.RunValue
	var results []*Result
	for _, n := range needs {
		variables, values = append(variables, n.Variable), append(values, asRunValue(n.Variable, n.bindings[0].Counter))
		for _, b := range n.bindings {
			results = append(results, &Result{Binding: b, Workspace: w})
		}
	}
	read := newWiringCheck(bindingsOf(results), variables).Read
	var without, with runResult
	runStage(s.Progress, "Planning", []func(){
		func() { without = org.plan(ctx, w, "wobump seed: plan only, as the workspace stands", nil, read) },
		func() { with = org.plan(ctx, w, "wobump seed: plan only, with the values to be created", values, read) },
		func() {
			org.checkWiring(ctx, "wobump seed: plan only, with the counters raised", results, remote.WorkspaceSnapshot{Variables: variables})
		},
	}, s.Limits.MaxRuns, func(run func()) { run() })
	seeding.RunURLs = slices.DeleteFunc([]string{without.url, with.url, results[0].RunURL}, func(url string) bool { return url == "" })

	change := effectOfValues(without, with)
	for _, n := range needs {
		n.note(change)
		for _, r := range results {
			if change == nil && r.Binding.Counter.Variable == n.Name {
				n.note(holdsAsWarnings(r))
			}
		}
	}
}

// effectOfValues returns no findings only if the values are known to be safe: either both plans do the same, or the values
// match those that the workspace was last applied with.
func effectOfValues(without, with runResult) Findings {
	var findings Findings
	switch {
	case with.plan == nil:
		findings = with.findings
	case without.errored && with.hasChanges:
		findings = findingf(Fault, ValueChangesPlan, "The plan fails without these values and has changes with them, so there is nothing to compare it with. "+
			"Pass the values that the workspace was last applied with, or apply its changes first.")
	case without.errored:
		// The variable has no default, so people have been passing it. The empty plan shows that they passed these values.
	case without.plan == nil:
		return without.findings.withRunURL(without.url)
	default:
		findings = comparePlans(without, with)
	}
	return findings.withRunURL(with.url)
}

func comparePlans(without, with runResult) Findings {
	const remedy = "The folder may differ from the configuration that the workspace runs. Use the commit that it runs, or pass the present values by --var."
	switch differing := with.plan.DifferingAddresses(without.plan); {
	case len(differing) > 0 && len(with.plan.DifferingAddresses(without.plan.WithoutLowering())) == 0:
		// The values only keep the default from lowering a number that people have been passing. That hides no waiting bump, because
		// a bump only raises.
	case len(differing) > 0:
		return findingf(Fault, ValueChangesPlan, "These values change what the plan does to %s. "+remedy, phrase.List(differing, 5))
	case with.hasChanges != without.hasChanges:
		return findingf(Fault, ValueChangesPlan, "These values change the plan's outputs. "+remedy)
	}
	return nil
}

// holdsAsWarnings downgrades what would only hold a rotation, because a counter that works is still worth creating.
func holdsAsWarnings(r *Result) Findings {
	findings := slices.Clone(r.Findings)
	for i, f := range findings {
		if onlyHolds := f.Reason == reason.UnrelatedChanges || f.Reason == reason.Policy; onlyHolds && len(r.Reaches) > 0 {
			findings[i].Severity = Warning
		}
	}
	return findings
}
