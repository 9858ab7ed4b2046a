package engine

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// maxRunPages bounds what one workspace takes of the 30 run lists that are allowed in a minute.
const maxRunPages = 5

func (v *visit) wantsReview(ctx context.Context, w *remote.Workspace) (bool, error) {
	now, after := v.unit.WantsReview(w)
	if now || after == "" {
		return now, nil
	}
	st, err := v.terraform.Run(ctx, after)
	gone, err := definite(err)
	return gone != nil || st.Phase.Final(), err
}

// history lists the runs since the undelivered bumps, and reads the plans that bear on them.
func (v *visit) history(ctx context.Context) (*rotation.History, error) {
	runs, cut, err := v.listRuns(ctx, v.unit.Reaches)
	if err != nil {
		return nil, err
	}
	h := &rotation.History{Runs: runs, Cut: cut, Plans: map[string]rotation.Reading{}}
	for _, listed := range v.unit.PlansWanted(runs) {
		// A list leaves out the counts that a plan must agree with.
		st, err := v.terraform.Run(ctx, listed.ID)
		if err != nil {
			return nil, err
		}
		reading, err := v.readPlan(ctx, st)
		if err != nil {
			return nil, err
		}
		h.Plans[st.ID] = *reading
		runs[slices.Index(runs, listed)].Confirmer = v.confirmer(ctx, st)
	}
	return h, nil
}

// listRuns pages back until it has enough, and reports whether it had to stop before that.
func (v *visit) listRuns(ctx context.Context, enough func([]remote.Run) bool) (runs []remote.Run, cut bool, err error) {
	for page := 1; page <= maxRunPages; page++ {
		listed, more, err := v.terraform.Runs(ctx, v.key, page)
		if err != nil {
			return nil, false, err
		}
		// A new run shifts the older ones, so a page can repeat the end of the last.
		for _, st := range listed {
			if !slices.ContainsFunc(runs, func(seen remote.Run) bool { return seen.ID == st.ID }) {
				runs = append(runs, st)
			}
		}
		if !more || len(runs) > 0 && enough(runs) {
			return runs, false, nil
		}
	}
	return runs, true, nil
}
