package preflight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
)

// A Creator is a [Terraform] that can also add a variable. It has no way to overwrite one.
type Creator interface {
	Terraform
	CreateVariable(ctx context.Context, workspaceID string, v remote.Variable, description string) error
}

// A Seed gives one organization's workspaces the variables that their bindings need, with the values that their code has.
type Seed struct {
	Qualifier ref.Qualifier
	Terraform Creator
	Reader    Reviewer
	Limits    Limits
	Progress  Progress
}

// A Seeding is what a seed would do in one workspace, and then what it did.
type Seeding struct {
	// Name is the workspace's, or its bindings' spelling of it if it was not found.
	Name string
	// Findings say why the workspace or its variables could not be read. It then has no Needs.
	Findings Findings
	Needs    []*Need
	// RunURLs link to the plan-only runs.
	RunURLs []string

	workspace *remote.Workspace
	bindings  []binding.Settings
}

// A Need is a variable that some bindings raise.
type Need struct {
	Name    string
	Outcome Outcome
	// Variable is what would be created. It is empty unless the value is known to hold only counters.
	Variable remote.Variable
	Findings Findings

	bindings []binding.Settings
	// changesNothing is set if the workspace's runs are known to have this very value already.
	changesNothing bool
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
	return lists.Keep(s.Needs, func(n *Need) bool { return n.Outcome == Ready })
}

// Passed reports whether nothing stands between the workspace and all of its counters.
func (s *Seeding) Passed() bool {
	return s.Findings.Pass() && lists.All(s.Needs, func(n *Need) bool { return n.Findings.Pass() })
}

// Unfinished returns the seedings that have a variable ready.
func Unfinished(seedings []*Seeding) []*Seeding {
	return lists.Keep(seedings, func(s *Seeding) bool { return len(s.Ready()) > 0 })
}

func (s *Seeding) noteOnReady(findings Findings) {
	for _, n := range s.Ready() {
		n.note(findings)
	}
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

// Prepare works out which variables one workspace lacks, and which of them can safely be created with the values in a
// folder's code. It changes nothing. It fails if the workspace cannot be read, or has no binding.
func (s Seed) Prepare(ctx context.Context, ref ref.Workspace, bindings []binding.Settings, folder *scan.Report) (*Seeding, error) {
	org := newOrganization(s.Terraform, s.Limits)
	w, problems := org.workspace(ctx, ref)
	if problems != nil {
		return nil, errors.New(problems[0].Message)
	}
	bindings = lists.Keep(bindings, func(b binding.Settings) bool { return w.Is(b.Workspace) })
	if len(bindings) == 0 {
		return nil, fmt.Errorf("no binding has the workspace %s; draft its bindings with wobump scan, and add them to the configuration", w.Name)
	}
	seeding := &Seeding{Name: w.Name, workspace: w, bindings: bindings}
	s.prepare(ctx, org, []*Seeding{seeding}, func(context.Context, code.Inputs) source { return source{report: folder} })
	if seeding.Findings != nil {
		return nil, errors.New(seeding.Findings[0].Message)
	}
	return seeding, nil
}

// PrepareAll is [Seed.Prepare] for each bound workspace, or each that is wanted, with the values in its own code. It fails
// only if a wanted workspace has no binding.
func (s Seed) PrepareAll(ctx context.Context, wanted []ref.Workspace, bindings []binding.Settings) ([]*Seeding, error) {
	org := newOrganization(s.Terraform, s.Limits)
	results, err := org.find(ctx, s.Progress, s.Qualifier, bindings, wanted)
	if err != nil {
		return nil, err
	}
	// A workspace that was found has one seeding, however its bindings spell it.
	identity := func(r *Result) string {
		if r.Workspace == nil {
			return "not found: " + r.Binding.Workspace.Key()
		}
		return r.Workspace.ID
	}
	var seedings []*Seeding
	for _, group := range groupBy(results, identity) {
		seeding := &Seeding{Name: string(group[0].Binding.Workspace), Findings: group[0].Findings, workspace: group[0].Workspace, bindings: bindingsOf(group)}
		if seeding.workspace != nil {
			seeding.Name = seeding.workspace.Name
		}
		seedings = append(seedings, seeding)
	}
	slices.SortFunc(seedings, func(a, b *Seeding) int { return cmp.Compare(a.Name, b.Name) })
	found := lists.Keep(seedings, func(s *Seeding) bool { return s.Findings == nil })
	s.prepare(ctx, org, found, ownCode{s.Reader, newService(s.Limits)}.read)
	return seedings, nil
}

func (s Seed) prepare(ctx context.Context, org organization, seedings []*Seeding, read readSource) {
	runStage(s.Progress, "Reading workspaces", seedings, callsAtOnce, func(seeding *Seeding) { seeding.findNeeds(ctx, org, read) })
	s.prove(ctx, org, Unfinished(seedings))
	if ctx.Err() != nil {
		for _, seeding := range seedings {
			seeding.noteOnReady(interrupted())
		}
	}
}

// findNeeds reads the code only if a variable is missing.
func (s *Seeding) findNeeds(ctx context.Context, org organization, read readSource) {
	snapshot, problems := org.snapshot(ctx, s.workspace)
	if snapshot.Refusal != nil {
		problems = terraformFailed(snapshot.Refusal, "read the variables")
	}
	if s.Findings = problems; problems != nil {
		return
	}
	from := sync.OnceValue(func() source { return read(ctx, code.InputsOf(s.workspace, snapshot)) })
	feeding, counters := snapshot.Variables.Feeding(), check.NewCounters(snapshot)
	for _, group := range groupBy(s.bindings, func(b binding.Settings) string { return b.Counter.Variable }) {
		n := &Need{Name: group[0].Counter.Variable, Outcome: Exists, bindings: group}
		if feeding[n.Name] == nil {
			n.propose(s.workspace, snapshot.Sets.Visible, from())
		} else {
			n.checkCounters(counters)
		}
		s.Needs = append(s.Needs, n)
	}
}

// propose takes the variable's value from the code, and runs the checks that need no plan.
func (n *Need) propose(w *remote.Workspace, sets []remote.VariableSet, from source) {
	n.Outcome = Ready
	for _, set := range sets {
		if set.Variables.Feeding()[n.Name] != nil {
			n.note(findingf(Fault, SuppliedBySet, "The variable set %s supplies %s, so its value does not come from the code. wobump can raise only a workspace's own variables. "+
				"Move the variable from the set to each workspace that uses it.", phrase.Quote(set.Name), n.Name))
		}
	}
	if n.note(from.problems); n.Outcome == Ready {
		var refusal Findings
		n.Variable, refusal = presentValue(n.Name, n.counters(), from.report)
		n.note(refusal)
	}
	if n.Outcome == Ready {
		n.changesNothing = from.exact && keepsItsType(from.report.Variables[n.Name])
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
