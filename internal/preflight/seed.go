package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
)

// A Creator is a [Terraform] that can also add a variable. It has no way to overwrite one.
type Creator interface {
	Terraform
	CreateVariable(ctx context.Context, workspaceID string, v remote.Variable, description string) error
}

// A Seed gives a workspace the variables that its bindings need, with the values that its code has.
type Seed struct {
	Terraform Creator
	Limits    Limits
	Progress  Progress
}

// A Seeding is what a seed would do in one workspace, and then what it did.
type Seeding struct {
	Workspace *remote.Workspace
	Needs     []*Need
	// RunURLs link to the plan-only runs.
	RunURLs []string
}

// A Need is a variable that some bindings raise.
type Need struct {
	Name    string
	Outcome Outcome
	// Variable is what would be created. It is empty unless the value is known to hold only counters.
	Variable remote.Variable
	Findings Findings

	bindings []binding.Settings
}

// An Outcome says what has become of a needed variable.
type Outcome string

// The outcomes.
const (
	Exists     Outcome = "exists"      // The workspace has the variable, which is left as it is.
	Ready      Outcome = "ready"       // The variable can be created.
	Created    Outcome = "created"     // The variable was created, and reads back as it was sent.
	NotCreated Outcome = "not_created" // The variable was not created, or is not known to be; the findings say which.
)

// Ready returns the variables that can be created.
func (s *Seeding) Ready() []*Need {
	return slices.DeleteFunc(slices.Clone(s.Needs), func(n *Need) bool { return n.Outcome != Ready })
}

func (n *Need) counters() (counters []ref.Counter) {
	for _, b := range n.bindings {
		counters = append(counters, b.Counter)
	}
	return counters
}

// note adds the findings that are new. Anything worse than a warning keeps the variable from being created.
func (n *Need) note(findings Findings) {
	for _, f := range findings {
		if !slices.Contains(n.Findings, f) {
			n.Findings = append(n.Findings, f)
		}
	}
	if n.Outcome == Ready && !n.Findings.Pass() {
		n.Outcome = NotCreated
	}
}

// Prepare works out which variables are missing and can safely be created. It changes nothing.
// It fails if the workspace cannot be read, or has no binding.
func (s Seed) Prepare(ctx context.Context, ref ref.Workspace, bindings []binding.Settings, code *scan.Report) (*Seeding, error) {
	org := newOrganization(s.Terraform, s.Limits)
	w, problems := org.workspace(ctx, ref)
	if problems != nil {
		return nil, errors.New(problems[0].Message)
	}
	bindings = slices.DeleteFunc(slices.Clone(bindings), func(b binding.Settings) bool { return !w.Is(b.Workspace) })
	if len(bindings) == 0 {
		return nil, fmt.Errorf("no binding has the workspace %s; wobump scan drafts them", w.Name)
	}
	snapshot, problems := org.snapshot(ctx, w)
	if snapshot.Refusal != nil {
		problems = terraformFailed(snapshot.Refusal, "read the variables")
	}
	if problems != nil {
		return nil, errors.New(problems[0].Message)
	}

	seeding, feeding, counters := &Seeding{Workspace: w}, snapshot.Variables.Feeding(), check.NewCounters(snapshot)
	for _, group := range groupBy(bindings, func(b binding.Settings) string { return b.Counter.Variable }) {
		n := &Need{Name: group[0].Counter.Variable, Outcome: Exists, bindings: group}
		if feeding[n.Name] == nil {
			n.propose(w, snapshot.Sets.Visible, code)
		} else {
			n.checkCounters(counters)
		}
		seeding.Needs = append(seeding.Needs, n)
	}
	if len(seeding.Ready()) > 0 {
		s.verifyValues(ctx, org, seeding)
	}
	return seeding, nil
}

// propose takes the variable's value from the code, and runs the checks that need no plan.
func (n *Need) propose(w *remote.Workspace, sets []remote.VariableSet, code *scan.Report) {
	var refusal Findings
	n.Outcome = Ready
	n.Variable, refusal = presentValue(n.Name, n.counters(), code)
	n.note(refusal)
	for _, set := range sets {
		if set.Variables.Feeding()[n.Name] != nil {
			n.note(findingf(Fault, SuppliedBySet, "The variable set %q supplies %s, so its present value is not the code's, and wobump raises only a workspace's own variables. "+
				"Move the variable from the set to each workspace that uses it.", set.Name, n.Name))
		}
	}
	if n.Outcome == Ready {
		n.checkCounters(check.NewCounters(remote.WorkspaceSnapshot{Variables: remote.Variables{n.Variable}}))
	}
	// Seeding applies nothing, so it asks no more of the token than a binding with apply: manual does.
	n.note(findingsOf(Fault, check.NewWorkspace(w, remote.WorkspaceSnapshot{}).Binding(binding.Settings{Apply: binding.ApplyManual})...))
}

func (n *Need) checkCounters(counters check.Counters) {
	for _, c := range n.counters() {
		n.note(findingsOf(Fault, counters.Counter(c)...))
	}
}
