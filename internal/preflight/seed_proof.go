package preflight

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/remote"
)

// prove makes the plan-only runs of all the seedings side by side, as far as the limit on runs allows.
func (s Seed) prove(ctx context.Context, org organization, seedings []*Seeding) {
	var trials []*trial
	var runs []func()
	for _, seeding := range seedings {
		t := newTrial(seeding)
		trials, runs = append(trials, t), append(runs, t.runs(ctx, org)...)
	}
	runStage(s.Progress, "Making plan-only runs", runs, len(runs), func(run func()) { run() })
	for _, t := range trials {
		t.conclude()
	}
}

// A trial is the plan-only runs of one workspace. One raises the counters, and shows that they are wired and not below
// what state holds. Unless the values are known to change nothing, two more show that: one without them and one with them,
// which can be compared even in a workspace whose plans are never empty.
type trial struct {
	*Seeding
	variables remote.Variables
	values    []remote.RunValue
	compares  bool

	results       []*Result
	without, with runResult
}

func newTrial(s *Seeding) *trial {
	t := &trial{Seeding: s}
	for _, n := range s.Ready() {
		t.variables, t.values = append(t.variables, n.Variable), append(t.values, asRunValue(n.Variable, n.bindings[0].Counter))
		t.compares = t.compares || !n.changesNothing
		for _, b := range n.bindings {
			t.results = append(t.results, &Result{Binding: b, Workspace: s.workspace})
		}
	}
	return t
}

func (t *trial) runs(ctx context.Context, org organization) []func() {
	raised := func() {
		org.checkWiring(ctx, "wobump seed: plan only, with the counters raised", t.results, remote.WorkspaceSnapshot{Variables: t.variables})
	}
	if !t.compares {
		return []func(){raised}
	}
	read := newWiringCheck(bindingsOf(t.results), t.variables).Read
	return []func(){
		func() {
			t.without = org.plan(ctx, t.workspace, "wobump seed: plan only, with the workspace's current variables", nil, read)
		},
		func() {
			t.with = org.plan(ctx, t.workspace, "wobump seed: plan only, with the values to be created", t.values, read)
		},
		raised,
	}
}

func (t *trial) conclude() {
	t.RunURLs = lists.Keep([]string{t.without.url, t.with.url, t.results[0].RunURL}, func(url string) bool { return url != "" })
	if t.compares {
		t.noteOnReady(effectOfValues(t.without, t.with))
	}
	for _, n := range t.Ready() {
		for _, r := range t.results {
			if r.Binding.Counter.Variable == n.Name {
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
		findings = findingf(Fault, ValueChangesPlan, "The plan fails without these values and has changes with them, so wobump cannot tell whether the values cause the changes. "+
			"Run wobump seed DIR with --var set to the values of the workspace's last apply, or apply the pending changes first.")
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
	const remedy = "The workspace may run other code, or get the values from somewhere else. " +
		"Check out the commit that the workspace runs, and run wobump seed DIR with the current values in --var or --var-file."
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
