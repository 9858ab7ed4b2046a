package engine

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/remote"
)

// maxRunPages keeps one workspace from using up the 30 run lists that HCP Terraform allows in a minute.
const maxRunPages = 5

func (step *workspaceStep) wantsReview(ctx context.Context, w *remote.Workspace) (bool, error) {
	now, after := proof.WantsReview(step.rows, w)
	if now || after == "" {
		return now, nil
	}
	seen, err := step.terraform.Run(ctx, after)
	gone, err := splitRefusal(err)
	return gone != nil || seen.Phase.Final(), err
}

// history lists the runs since the undelivered bumps, and reads the plans that may have carried them.
func (step *workspaceStep) history(ctx context.Context) (*proof.History, error) {
	runs, cut, err := step.listRuns(ctx, func(runs []remote.Run) bool { return proof.Reaches(step.rows, runs) })
	if err != nil {
		return nil, err
	}
	h := &proof.History{Runs: runs, Cut: cut, Plans: map[string]proof.Reading{}}
	for _, listed := range proof.PlansWanted(step.rows, runs) {
		// The run is read again, because a list leaves out the counts that its plan is checked against.
		seen, err := step.terraform.Run(ctx, listed.ID)
		if err != nil {
			return nil, err
		}
		reading, err := step.readPlan(ctx, seen)
		if err != nil {
			return nil, err
		}
		h.Plans[seen.ID] = *reading
		runs[slices.Index(runs, listed)].Confirmer = step.confirmer(ctx, seen)
	}
	return h, nil
}

// listRuns reads older pages until it has enough runs. cut is true if it reached maxRunPages first.
func (step *workspaceStep) listRuns(ctx context.Context, enough func([]remote.Run) bool) (runs []remote.Run, cut bool, err error) {
	for page := 1; page <= maxRunPages; page++ {
		listed, more, err := step.terraform.Runs(ctx, step.key, page)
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
