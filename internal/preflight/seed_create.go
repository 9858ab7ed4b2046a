package preflight

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

const description = "Raised by wobump when a secret rotates. It overrides the default in the code."

// Create creates the variables that are ready in its organization, and reads each back. The plans and the person may have taken
// a while, so it first makes sure that the workspace has had no other run, and no other code, since it was read.
func (s Seed) Create(ctx context.Context, seedings []*Seeding) {
	org := newOrganization(s.Terraform, s.Limits)
	own := lists.Keep(Unfinished(seedings), func(seeding *Seeding) bool { return seeding.workspace.Resolved().Qualifier() == s.Qualifier })
	runStage(s.Progress, "Creating variables", own, callsAtOnce, func(seeding *Seeding) {
		w, problems := org.workspace(ctx, ref.Workspace(seeding.workspace.ID))
		if problems == nil && seeding.outdatedBy(w) {
			problems = findingf(Fault, WorkspaceChanged, "The workspace had a run or got new code after wobump read it, so the plans may be out of date. Run wobump seed again.")
		}
		seeding.noteOnReady(problems)
		for _, n := range seeding.Ready() {
			s.create(ctx, org, w, n)
		}
	})
}

func (s *Seeding) outdatedBy(w *remote.Workspace) bool {
	hadRun := w.CurrentRun != s.workspace.CurrentRun && !slices.Contains(s.RunURLs, runURL(w, w.CurrentRun))
	return hadRun || w.Configuration != s.workspace.Configuration || w.Directory != s.workspace.Directory
}

func (s Seed) create(ctx context.Context, org organization, w *remote.Workspace, n *Need) {
	// Reading comes first, because the new variable would override a TF_VAR_ one that somebody has added meanwhile.
	variables, problems := org.variables(ctx, w)
	if n.note(problems); problems != nil || n.noteIfExists(variables, false) {
		return
	}
	// A retry is harmless, because HCP Terraform refuses a name that is taken. A reply can be lost, so only reading the
	// variables back shows whether this one was created.
	_, f := retry(ctx, org.service, func() (struct{}, error) {
		return struct{}{}, s.Terraform.CreateVariable(context.WithoutCancel(ctx), w.ID, n.Variable, description)
	})
	variables, problems = org.variables(context.WithoutCancel(ctx), w)
	switch {
	case problems != nil:
		n.note(append(problems, findingf(Unchecked, problems[0].Reason, "The variable %s may have been created anyway. Run wobump seed again to check.", n.Name)...))
	case n.noteIfExists(variables, true):
	case f == nil:
		n.note(findingf(Unchecked, reason.TerraformUnavailable, "HCP Terraform accepted %s, but does not list it. Run wobump seed again to check.", n.Name))
	default:
		n.note(terraformFailed(f, "create the variable "+n.Name))
	}
}

// noteIfExists reports whether the workspace has the variable by now, and notes whether wobump or somebody else created it.
func (n *Need) noteIfExists(variables remote.Variables, sent bool) bool {
	v := variables.Feeding()[n.Name]
	if v == nil {
		return false
	}
	if asProposed := !v.Env && v.Value == n.Variable.Value && v.HCL == n.Variable.HCL; sent && asProposed {
		n.Outcome = Created
	} else {
		n.Outcome, n.Variable = Exists, remote.Variable{}
		n.note(findingf(Warning, CreatedMeanwhile, "Somebody else created %s while wobump seed was running, so wobump did not change it.", v.Name))
		n.checkCounters(check.NewCounters(remote.WorkspaceSnapshot{Variables: variables}))
	}
	return true
}
