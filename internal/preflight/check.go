package preflight

import (
	"context"
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// A Check looks at bindings as the server would, and changes nothing.
type Check struct {
	Terraform Terraform
	Vault     Vault
	Limits    Limits
	// Workspaces are names, patterns or ids. If there are any, other workspaces' bindings are left out.
	Workspaces []ref.Workspace
	// Wiring adds a plan-only run for each workspace.
	Wiring   bool
	Progress Progress
}

// A Result is what was found for one binding.
type Result struct {
	Binding binding.Settings
	// Workspace is nil if it was not found.
	Workspace *remote.Workspace
	Findings  Findings
	// RunURL is that of the plan-only run, and Reaches are the addresses that it would deliver to.
	RunURL  string
	Reaches []string
}

// Run returns a result for each binding, in their order, also if the context ends. It fails only if
// an entry of Workspaces names no binding's workspace.
func (c Check) Run(ctx context.Context, bindings []binding.Settings) ([]*Result, error) {
	org := newOrganization(c.Terraform, c.Limits)
	results := candidates(bindings, c.Workspaces)
	each(c.Progress, "Finding workspaces", byReference(results), callsAtOnce, func(group []*Result) { org.locate(ctx, group) })
	results, unmatched := selected(results, c.Workspaces)
	if unmatched != "" {
		return nil, fmt.Errorf("no binding has the workspace %s", unmatched)
	}

	vaults := map[string]*service{}
	for _, r := range results {
		vaults[r.Binding.Secret.Vault()] = newService(c.Limits)
	}
	bySecret := grouped(results, func(r *Result) ref.Secret { return r.Binding.Secret })
	each(c.Progress, "Listing secrets", bySecret, callsAtOnce, func(group []*Result) {
		id := group[0].Binding.Secret
		tell(group, c.checkSecret(ctx, vaults[id.Vault()], id))
	})

	atOnce := callsAtOnce
	if c.Wiring {
		atOnce = c.Limits.MaxRuns
	}
	located := slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return r.Workspace == nil })
	each(c.Progress, "Checking workspaces", grouped(located, func(r *Result) string { return r.Workspace.ID }), atOnce, func(group []*Result) {
		c.checkWorkspace(ctx, org, group)
	})
	return results, nil
}

func tell(results []*Result, findings Findings) {
	for _, r := range results {
		r.Findings = append(r.Findings, findings...)
	}
}

func (c Check) checkSecret(ctx context.Context, vault *service, id ref.Secret) Findings {
	versions, f := ask(ctx, vault, func() ([]remote.Version, error) { return c.Vault.Versions(ctx, id) })
	if f != nil {
		return vaultFailed(f, id.Vault())
	}
	return found(Fault, check.Secret(id, versions))
}

func (c Check) checkWorkspace(ctx context.Context, org organization, results []*Result) {
	w := results[0].Workspace
	s, trouble := org.look(ctx, w)
	var raisable []*Result
	for _, r := range results {
		r.Findings = slices.Concat(r.Findings, found(Fault, check.Binding(r.Binding, w, s)...), trouble)
		if len(check.Counter(r.Binding.Counter, s)) == 0 {
			raisable = append(raisable, r)
		}
	}
	// Each binding that is left out of the run has a finding that says why.
	if c.Wiring && check.CanPlan(w) && len(raisable) > 0 {
		org.try(ctx, "wobump check --wiring: plan only, with the counters raised", raisable, s.Variables)
	}
}
