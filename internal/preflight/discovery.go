package preflight

import (
	"context"
	"errors"
	"fmt"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/history"
	"github.com/wobump/wobump/internal/reader"
	"github.com/wobump/wobump/internal/remote"
)

// A Directory is HCP Terraform, with the further lists that a discovery reads.
type Directory interface {
	Terraform
	history.Terraform
	Projects(ctx context.Context) ([]remote.Project, error)
	FilteredWorkspaces(ctx context.Context, filter remote.Filter, page int) (workspaces []*remote.Workspace, more bool, err error)
}

// A Discovery reads what an organization's workspaces do with their secrets. It changes nothing, and never reads state.
type Discovery struct {
	Terraform Directory
	// TokenSource says where the token was found.
	TokenSource string
	Reader      Reviewer
	// Vault is needed only if the scope has CheckedBehind.
	Vault      Vault
	Scope      discover.Scope
	Configured discover.Configured
	Limits     Limits
	Progress   Progress
}

// A discovered workspace is what was listed of one, and then what was found in it.
type discovered struct {
	listed *remote.Workspace
	*discover.Workspace
}

// Run fails only if the workspaces cannot be listed, or the selection matches none. If the context ends after that, the
// report has the rest as unread.
func (d Discovery) Run(ctx context.Context) (*discover.Report, error) {
	org, store := newOrganization(d.Terraform, d.Limits), newService(d.Limits)
	selected, err := d.selectWorkspaces(ctx, org)
	if err != nil {
		return nil, err
	}
	var all []*discovered
	for _, w := range selected {
		all = append(all, &discovered{listed: w})
	}
	runStage(d.Progress, "Reading workspaces", all, callsAtOnce, func(w *discovered) {
		w.Workspace = discover.NewWorkspace(w.listed, d.read(ctx, org, store, w.listed), d.Configured)
	})
	if d.Scope.CheckedBehind {
		d.listSecrets(ctx, all)
		d.readRuns(ctx, org, all)
	}
	var found []*discover.Workspace
	for _, w := range all {
		found = append(found, w.Workspace)
	}
	return discover.NewReport(d.Scope, found), nil
}

func (d Discovery) selectWorkspaces(ctx context.Context, org organization) ([]*remote.Workspace, error) {
	all, f := org.list(ctx, d.Terraform.Workspaces)
	var projects []remote.Project
	if f == nil && len(d.Scope.Selection.Projects) > 0 {
		projects, f = retry(ctx, org.service, func() ([]remote.Project, error) { return d.Terraform.Projects(ctx) })
	}
	if f != nil {
		return nil, d.listingFailed(f)
	}
	filters, err := d.Scope.Selection.Filters(projects)
	if err != nil {
		return nil, err
	}
	filtered := make([][]*remote.Workspace, len(filters))
	for i, filter := range filters {
		page := func(ctx context.Context, number int) ([]*remote.Workspace, bool, error) {
			return d.Terraform.FilteredWorkspaces(ctx, filter, number)
		}
		if filtered[i], f = org.list(ctx, page); f != nil {
			return nil, d.listingFailed(f)
		}
	}
	return d.Scope.Selection.Select(all, filtered)
}

func (d Discovery) listingFailed(f *remote.Failure) error {
	switch {
	case f == errInterrupted:
		return errors.New(f.Cause)
	case f.Temporary():
		return fmt.Errorf("a call to %s failed (%w); check the address and the network, and try again", d.Scope.Address, f)
	case f.Kind == remote.Denied:
		return fmt.Errorf("%s does not accept the token in the %s (%w); it may have expired, so replace it", d.Scope.Address, d.TokenSource, f)
	}
	return fmt.Errorf("%s refused a call (%w); check that the organization is named %s, and that the token belongs to it", d.Scope.Address, f, d.Scope.Organization)
}

// read takes three calls: for the variable sets, the variables and the code. store is a service of its own, as in a check.
func (d Discovery) read(ctx context.Context, org organization, store *service, w *remote.Workspace) discover.Evidence {
	if evidence, nothingToRead := discover.WithoutDownload(w); nothingToRead {
		return evidence
	}
	s, problems := org.snapshot(ctx, w)
	if problems != nil {
		return discover.NotRead(problems[0].Message)
	}
	review, f := retry(ctx, store, func() (*reader.Review, error) { return d.Reader.Review(ctx, code.InputsOf(w, s)) })
	switch {
	case f == errInterrupted:
		return discover.NotRead(interrupted()[0].Message)
	case f != nil:
		return discover.Evidence{Reading: code.NotDownloaded(f)}
	}
	return discover.Evidence(*review)
}
