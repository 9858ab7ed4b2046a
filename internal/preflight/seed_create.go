package preflight

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

const description = "Raised by wobump when a secret rotates. It outranks the default in the code."

// Create creates the variables that are ready, and reads each back. A person may have taken a while to
// agree, so it first makes sure that no run has come since the plans.
func (s Seed) Create(ctx context.Context, seeding *Seeding) {
	org := newOrganization(s.Terraform, s.Limits)
	w, trouble := org.workspace(ctx, ref.Workspace(seeding.Workspace.ID))
	if trouble == nil && w.CurrentRun != seeding.Workspace.CurrentRun && !slices.Contains(seeding.RunURLs, runURL(w, w.CurrentRun)) {
		trouble = findingf(Fault, WorkspaceChanged, "A run has started in the workspace since the plans were made, so they may be out of date. Seed it again.")
	}
	for _, n := range seeding.Ready() {
		if n.note(trouble); n.Outcome == Ready {
			s.create(ctx, org, w, n)
		}
	}
}

func (s Seed) create(ctx context.Context, org organization, w *remote.Workspace, n *Need) {
	// HCP Terraform refuses a name that is taken, but would let the variable outrank a new TF_VAR_ one.
	variables, trouble := org.variables(ctx, w)
	if n.note(trouble); trouble != nil || n.met(variables, false) {
		return
	}
	// That refusal also makes a repetition harmless. Whatever the answer, the list says what became of it.
	_, f := ask(ctx, org.service, func() (struct{}, error) {
		return struct{}{}, s.Terraform.CreateVariable(context.WithoutCancel(ctx), w.ID, n.Variable, description)
	})
	variables, trouble = org.variables(context.WithoutCancel(ctx), w)
	switch {
	case trouble != nil:
		n.note(append(trouble, findingf(Unchecked, trouble[0].Reason, "The variable %s may have been created all the same. Seed again to see.", n.Name)...))
	case n.met(variables, true):
	case f == nil:
		n.note(findingf(Unchecked, reason.TerraformUnavailable, "HCP Terraform accepted %s, but does not list it. Seed again to see.", n.Name))
	default:
		n.note(terraformFailed(f, "create the variable "+n.Name))
	}
}

// met reports whether the workspace has the variable by now, and notes whose it is.
func (n *Need) met(variables remote.Variables, sent bool) bool {
	v := variables.Feeding(n.Name)
	switch {
	case v == nil:
		return false
	case sent && !v.Env && v.Value == n.Variable.Value && v.HCL == n.Variable.HCL:
		n.Outcome = Created
	default:
		n.Outcome, n.Variable = Exists, remote.Variable{}
		n.note(findingf(Warning, CreatedMeanwhile, "Somebody else created %s meanwhile. It is left as it is.", v.Name))
		n.checkCounters(remote.WorkspaceSnapshot{Variables: variables})
	}
	return true
}
