// Package history reads a workspace's past runs, in the same order and under the same limits for the server and for a command.
package history

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/evidence"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/remote"
)

// maxPages keeps one workspace from using up the 30 run lists that HCP Terraform allows in a minute.
const maxPages = 5

// Terraform serves past runs, as engine.Terraform describes.
type Terraform interface {
	Runs(ctx context.Context, workspaceID string, page int) (runs []remote.Run, more bool, err error)
	Run(ctx context.Context, id string) (remote.Run, error)
	Plan(ctx context.Context, run remote.Run, read func(plan.Source)) error
}

// List reads older pages until it has enough runs. cut is true if it reached its limit first.
func List(ctx context.Context, terraform Terraform, workspaceID string, enough func([]remote.Run) bool) (runs []remote.Run, cut bool, err error) {
	for page := 1; page <= maxPages; page++ {
		listed, more, err := terraform.Runs(ctx, workspaceID, page)
		if err != nil {
			return nil, false, err
		}
		// A new run shifts the older ones, so a page can repeat the end of the last.
		for _, seen := range listed {
			if !slices.ContainsFunc(runs, func(earlier remote.Run) bool { return earlier.ID == seen.ID }) {
				runs = append(runs, seen)
			}
		}
		if !more || len(runs) > 0 && enough(runs) {
			return runs, false, nil
		}
	}
	return runs, true, nil
}

// Inquire gives an inquiry the runs and the plans that it wants.
func Inquire(ctx context.Context, terraform Terraform, workspaceID string, inquiry *evidence.Inquiry) error {
	runs, cut, err := List(ctx, terraform, workspaceID, inquiry.Reaches)
	if err != nil {
		return err
	}
	attributes := inquiry.Attributes()
	for _, listed := range inquiry.Listed(runs, cut) {
		if !inquiry.Wants(listed) {
			continue
		}
		// The run is read again, because a list leaves out the counts that its plan is checked against.
		run, err := terraform.Run(ctx, listed.ID)
		if err != nil {
			return err
		}
		// Any error in reading it means only that the plan is unreadable.
		var p *plan.Plan
		if err := terraform.Plan(ctx, run, func(source plan.Source) { p, _ = plan.Read(source, attributes) }); err != nil {
			return err
		}
		inquiry.Take(run, p)
	}
	return nil
}
