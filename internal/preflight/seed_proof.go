package preflight

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/remote"
)

// prove makes three plan-only runs. Two show that the values change nothing, also in a workspace whose
// plans are never empty. That is as true of a variable which the plan ignores, so the third raises them.
func (s Seed) prove(ctx context.Context, org organization, seeding *Seeding) {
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
	read := newWiringTest(bindingsOf(results), variables).Read
	var without, with planned
	each(s.Progress, "Planning", []func(){
		func() { without = org.plan(ctx, w, "wobump seed: plan only, as the workspace stands", nil, read) },
		func() { with = org.plan(ctx, w, "wobump seed: plan only, with the values to be created", values, read) },
		func() { org.try(ctx, "wobump seed: plan only, with the counters raised", results, variables) },
	}, s.Limits.MaxRuns, func(run func()) { run() })
	seeding.RunURLs = slices.DeleteFunc([]string{without.url, with.url, results[0].RunURL}, func(url string) bool { return url == "" })

	change := changeMade(without, with)
	for _, n := range needs {
		n.note(change)
		for _, r := range results {
			if change == nil && r.Binding.Counter.Variable == n.Name {
				n.note(forSeeding(r))
			}
		}
	}
}

// changeMade returns nothing only if the plan with the values is known to do what the one without them
// does, or to match a state that was applied with them.
func changeMade(without, with planned) Findings {
	var findings Findings
	switch {
	case with.plan == nil:
		findings = with.findings
	case without.errored && with.hasChanges:
		findings = findingf(Fault, ValueChangesPlan, "The plan fails without these values and has changes with them, so there is nothing to compare it with. "+
			"Pass the values that the workspace was last applied with, or apply its changes first.")
	case without.errored:
		// The variable has no default there, and people have been passing it. An empty plan shows what they passed.
	case without.plan == nil:
		return without.findings.shownBy(without.url)
	default:
		findings = comparePlans(without, with)
	}
	return findings.shownBy(with.url)
}

func comparePlans(without, with planned) Findings {
	const remedy = "The folder may differ from the configuration that the workspace runs. Use the commit that it runs, or pass the present values by --var."
	switch unlike := with.plan.DifferingAddresses(without.plan); {
	case len(unlike) > 0 && len(with.plan.DifferingAddresses(without.plan.WithoutLowering())) == 0:
		// People have been passing more than the default. No bump is waiting, since a bump only raises.
	case len(unlike) > 0:
		return findingf(Fault, ValueChangesPlan, "These values change what the plan does to %s. "+remedy, phrase.List(unlike, 5))
	case with.hasChanges != without.hasChanges:
		return findingf(Fault, ValueChangesPlan, "These values change the plan's outputs. "+remedy)
	}
	return nil
}

// forSeeding softens what would only hold a rotation. That is no reason to withhold a counter that works.
func forSeeding(r *Result) Findings {
	findings := slices.Clone(r.Findings)
	for i, f := range findings {
		if len(r.Reaches) > 0 && (f.Reason == reason.UnrelatedChanges || f.Reason == reason.Policy) {
			findings[i].Severity = Warning
		}
	}
	return findings
}
