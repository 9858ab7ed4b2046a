package preflight

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// A Check runs the server's checks on the bindings of one organization, and changes nothing.
type Check struct {
	Qualifier ref.Qualifier
	Terraform Terraform
	// Vault is nil if there is no Azure credential, and every secret is then unchecked.
	Vault  Vault
	Reader Reader
	Limits Limits
	// Workspaces limits the check to these names, patterns or ids. If it is empty, every binding is checked.
	Workspaces []ref.Workspace
	// Others are patterns for the workspaces without a binding whose uses matter. They are read only if Workspaces is empty.
	Others     []ref.Workspace
	IgnoreUses []code.Ignore
	// Wiring adds a plan-only run for each workspace.
	Wiring   bool
	Progress Progress
}

// A Report is what a check found.
type Report struct {
	// Results has one for each binding, in order.
	Results []*Result
	// Uses are those that a rotation would miss, and those that are unread and may hide more.
	Uses []Use
}

// A Result is what was found for one binding.
type Result struct {
	Binding binding.Settings
	// Workspace is nil if it was not found.
	Workspace *remote.Workspace
	Findings  Findings
	// Code is zero if the workspace was not found. If the code differs, Findings say so too.
	Code code.Verdict
	// RunURL links to the plan-only run, and Reaches lists the addresses that a rotation would deliver to.
	RunURL  string
	Reaches []string
}

// Run takes the bindings of all organizations, since a rotation misses the uses of a secret that is bound in any. It returns a
// report even if the context ends, and fails only if an entry of Workspaces matches no binding.
func (c Check) Run(ctx context.Context, bindings []binding.Settings) (*Report, error) {
	org := newOrganization(c.Terraform, c.Limits)
	results, err := org.find(ctx, c.Progress, c.Qualifier, bindings, c.Workspaces)
	if err != nil {
		return nil, err
	}

	vaults := map[string]*service{}
	for _, r := range results {
		vaults[r.Binding.Secret.Vault()] = newService(c.Limits)
	}
	bySecret := groupBy(results, func(r *Result) ref.Secret { return r.Binding.Secret })
	runStage(c.Progress, "Listing secrets", bySecret, callsAtOnce, func(group []*Result) {
		id := group[0].Binding.Secret
		addFindings(group, c.checkSecret(ctx, vaults[id.Vault()], id))
	})

	atOnce := callsAtOnce
	if c.Wiring {
		atOnce = c.Limits.MaxRuns
	}
	cc := c.newCodeCheck(org, bindings)
	located := slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return r.Workspace == nil })
	runStage(c.Progress, "Checking workspaces", groupBy(located, func(r *Result) string { return r.Workspace.ID }), atOnce, func(group []*Result) {
		c.checkWorkspace(ctx, org, cc, group)
	})
	if len(c.Workspaces) == 0 && len(c.Others) > 0 {
		cc.readOthers(ctx, results)
	}
	return &Report{results, cc.sortedUses()}, nil
}

func addFindings(results []*Result, findings Findings) {
	for _, r := range results {
		r.Findings = append(r.Findings, findings...)
	}
}

func (c Check) checkSecret(ctx context.Context, vault *service, id ref.Secret) Findings {
	if c.Vault == nil {
		return findingf(Unchecked, NoAzureCredential, "wobump has no Azure credential, so it checked everything except the secret. "+
			"Set the AZURE_* environment variables, or run az login and set azure.credential to azure-cli.")
	}
	versions, f := retry(ctx, vault, func() ([]remote.Version, error) { return c.Vault.Versions(ctx, id) })
	if f != nil {
		return vaultFailed(f, id.Vault())
	}
	return findingsOf(Fault, check.Secret(id, versions))
}

func (c Check) checkWorkspace(ctx context.Context, org organization, cc *codeCheck, results []*Result) {
	w := results[0].Workspace
	s, problems := org.snapshot(ctx, w)
	var usable []*Result
	checks := check.NewWorkspace(w, s)
	for _, r := range results {
		r.Findings = append(r.Findings, findingsOf(Fault, checks.Binding(r.Binding)...)...)
		if len(checks.Counter(r.Binding.Counter)) == 0 {
			usable = append(usable, r)
		}
	}
	if !cc.verify(ctx, w, s, problems, results) {
		return
	}
	// Each binding that is left out of the run has a finding that says why.
	if c.Wiring && check.CanPlan(w) && len(usable) > 0 {
		org.checkWiring(ctx, "wobump check --wiring: plan only, with the counters raised", usable, s)
	}
}
