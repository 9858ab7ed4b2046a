package engine

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/evidence"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/reread"
	"github.com/wobump/wobump/internal/rotation"
	"github.com/wobump/wobump/internal/schedule"
)

// backgroundSteps is how many steps of each kind run at once. Archives are read one at a time, and run lists are
// scarce, so more would only wait.
const backgroundSteps = 3

// runBackground starts the loops that no rotation waits for. They change nothing in HCP Terraform, so they run beside
// a workspace's own steps, and are canceled as soon as the term ends.
func (t *Term) runBackground(ctx context.Context, work *sync.WaitGroup) {
	work.Go(func() { t.loop(ctx, nil, t.sweepWorkspaces) })
	work.Go(func() { t.inBackground(ctx, work, t.readingsDue, t.store.DueReadings, (*workspaceStep).reviewCode) })
	work.Go(func() { t.inBackground(ctx, work, t.inquiriesDue, t.store.DueInquiries, (*workspaceStep).inquire) })
}

// inBackground takes one kind of step for each workspace for which it is due.
func (t *Term) inBackground(
	ctx context.Context, work *sync.WaitGroup, wake signal,
	findDue func(context.Context, time.Time, int) (Due[string], error), take func(*workspaceStep, context.Context) error,
) {
	p := newPool[string](work, t.log, wake)
	t.loop(ctx, wake, func(ctx context.Context) (time.Time, error) {
		p.releaseFinished()
		due, err := findDue(ctx, time.Now(), 2*backgroundSteps)
		for _, workspace := range due.Units {
			if step := (&workspaceStep{Term: t, key: workspace.Key}); !p.busy[step.key] && len(p.busy) < backgroundSteps {
				p.start(ctx, step.key, func(ctx context.Context) error { return step.runInBackground(ctx, take) })
			}
		}
		// A commit signals only work that is due at once.
		return schedule.Sooner(due.Next, time.Now().Add(t.limits.SweepInterval)), err
	})
}

// runInBackground keeps a failed call from counting as an outage of the workspace, which would delay its rotations.
func (step *workspaceStep) runInBackground(ctx context.Context, take func(*workspaceStep, context.Context) error) error {
	if err := step.decide(ctx); err != nil || !reread.Wanted(step.rows) {
		return err
	}
	err := take(step, ctx)
	if failure := failureIn(err); failure != nil && ctx.Err() == nil {
		wait := step.afterFailure(step.log.With(workspaceFields(step.rows.Resolved())...), failure)
		return step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Postpone(wait) })
	}
	return err
}

// afterFailure returns how long work in the background waits after a failed call. It is expected to find no room under
// the rate limits at times, so only other failures are logged.
func (t *Term) afterFailure(log *zap.Logger, f *remote.Failure) time.Duration {
	if f.Kind == remote.Throttled {
		return f.Backoff(1)
	}
	log.Warn("a call to HCP Terraform failed", zap.Error(f))
	return t.limits.SweepInterval
}

// sweepWorkspaces lists the workspaces, and then tells the channels of the uses that rotations miss.
func (t *Term) sweepWorkspaces(ctx context.Context) (time.Time, error) {
	next := time.Now().Add(t.limits.SweepInterval)
	if err := t.listWorkspaces(ctx); failureIn(err) != nil && ctx.Err() == nil {
		next = time.Now().Add(t.afterFailure(t.log, failureIn(err)))
	} else if err != nil {
		return time.Time{}, err
	}
	if len(t.channels) == 0 {
		return next, nil
	}
	var committed *rotation.Transaction
	err := t.store.TellMissed(ctx, func(tx *rotation.Transaction, uses []*record.Use) {
		tx.AnnounceMissed(uses)
		committed = tx
	})
	if err == nil {
		t.committed(committed)
	}
	return next, err
}

// listWorkspaces stores the news of each workspace whose code is to be read, which makes a closer look due.
func (t *Term) listWorkspaces(ctx context.Context) error {
	known, err := t.store.Sightings(ctx)
	if err != nil {
		return err
	}
	listed := map[string]bool{}
	for page, more := 1, true; more; page++ {
		var workspaces []*remote.Workspace
		if workspaces, more, err = t.terraform.Workspaces(remote.WithLowPriority(ctx), page); err != nil {
			return err
		}
		for _, w := range workspaces {
			listed[w.ID] = true
			last, wanted := known[w.ID]
			if last == record.SightingOf(w) || !wanted && !reread.Selected(t.limits, ref.ResolvedWorkspace{Key: w.ID, Name: w.Name}) {
				continue
			}
			if err := (&workspaceStep{Term: t, key: w.ID}).commit(ctx, func(u *rotation.WorkspaceUnit) { u.Sighted(w) }); err != nil {
				return err
			}
		}
	}
	for key := range known {
		if !listed[key] {
			if err := (&workspaceStep{Term: t, key: key}).commit(ctx, (*rotation.WorkspaceUnit).NotListed); err != nil {
				return err
			}
		}
	}
	return nil
}

// inquire reads the workspace's past runs, for the bindings that have a question about them.
func (step *workspaceStep) inquire(ctx context.Context) error {
	calls := remote.WithLowPriority(ctx)
	variables, err := step.terraform.Variables(calls, step.key)
	if err != nil {
		return err
	}
	inquiry := evidence.Ask(step.rows, variables)
	runs, cut, err := step.listRuns(calls, inquiry.Reaches)
	if err != nil {
		return err
	}
	for _, listed := range inquiry.Listed(runs, cut) {
		if !inquiry.Wants(listed) {
			continue
		}
		// The run is read again, because a list leaves out the counts that its plan is checked against.
		run, err := step.terraform.Run(calls, listed.ID)
		if err != nil {
			return err
		}
		source, err := step.terraform.Plan(calls, run)
		if err != nil {
			return err
		}
		p, _ := plan.Read(source, inquiry.Attributes()) // Any error means only that the plan is unreadable.
		inquiry.Take(run, p)
	}
	return step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Inquired(inquiry) })
}
