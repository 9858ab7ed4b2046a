package engine

import (
	"context"

	"github.com/wobump/wobump/internal/bump"
	"github.com/wobump/wobump/internal/follow"
	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/history"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// find searches for a run whose creation had no clear answer.
func (step *workspaceStep) find(ctx context.Context) error {
	runs, _, err := history.List(ctx, step.Terraform, step.key, func(runs []remote.Run) bool { return follow.SearchedEnough(step.rows.Run, runs) })
	if err != nil {
		return err
	}
	return step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Searched(runs) })
}

// poll reads our run, has the guard judge its plan once there is one, and acts.
func (step *workspaceStep) poll(ctx context.Context) error {
	seen, err := step.Terraform.Run(ctx, step.rows.Run.ID)
	if err != nil {
		return err
	}
	if err := step.readRunsCode(ctx, seen); err != nil {
		return err
	}
	var ahead follow.Queue
	if seen.Phase == remote.PhaseWaiting {
		if ahead, err = step.queueAhead(ctx); err != nil {
			return err
		}
	}
	var reading *proof.Reading
	if guard.WantsPlan(step.rows, seen) {
		if err := step.findApplied(ctx, seen); err != nil {
			return err
		}
		if reading, err = step.readPlan(ctx, seen); err != nil {
			return err
		}
	}
	seen.Confirmer = step.confirmer(ctx, seen)
	var act follow.Act
	err = step.commit(ctx, func(u *rotation.WorkspaceUnit) {
		u.Polled(seen)
		if reading != nil {
			u.Judge(seen, *reading)
		}
		act = u.Follow(seen, ahead)
	})
	if err != nil {
		return err
	}
	switch run := step.rows.Run; act {
	case follow.Apply:
		return unlessConflict(step.Terraform.Apply(ctx, run.ID, "wobump: "+run.Verdict.Message))
	case follow.Discard:
		return unlessConflict(step.Terraform.Discard(ctx, run.ID, "wobump: "+string(run.DiscardReason)))
	case follow.Finish:
		return step.finish(ctx, seen)
	default:
		return nil
	}
}

// findApplied finds out whether anybody has applied our run's configuration, unless that is known.
func (step *workspaceStep) findApplied(ctx context.Context, ours remote.Run) error {
	if !guard.WantsRuns(step.rows, ours) {
		return nil
	}
	runs, cut, err := history.List(ctx, step.Terraform, step.key, func(runs []remote.Run) bool { return guard.ReachesCode(ours, runs) })
	refusal, err := splitRefusal(err)
	if err != nil {
		return err
	}
	return step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Applied = guard.AppliedOf(ours, runs, cut || refusal != nil) })
}

func (step *workspaceStep) readPlan(ctx context.Context, seen remote.Run) (*proof.Reading, error) {
	if !seen.Planned {
		return &proof.Reading{Why: "was never made"}, nil
	}
	var reading *proof.Reading
	err := step.Terraform.Plan(ctx, seen, func(source plan.Source) {
		source.OwnKey = step.rows.OwnKey
		reading = new(proof.Read(source, step.rows.Undelivered()))
	})
	if err != nil && ctx.Err() == nil && guard.GivesUpOnPlans(step.rows) {
		return new(proof.NotFetched(err)), nil
	}
	return reading, err
}

// queueAhead finds out what our run waits for.
func (step *workspaceStep) queueAhead(ctx context.Context) (follow.Queue, error) {
	w, err := step.Terraform.Workspace(ctx, ref.Workspace(step.key))
	if err != nil {
		return follow.Queue{}, err
	}
	ahead := follow.Queue{Locked: w.Locked && w.LockedByRun == "", Holder: w.Holder()}
	if other := ahead.Holder; other != "" && other != step.rows.Run.ID {
		phase, err := step.inspectHolder(ctx, other)
		if err != nil {
			return ahead, err
		}
		// Under a person's lock the current run may be waiting too, and then it is the lock that delays our run.
		if waitsToo := ahead.Locked && phase == remote.PhaseWaiting; phase != "" && !waitsToo {
			ahead.Run, ahead.Busy = other, phase.Busy()
		}
	}
	return ahead, nil
}

// inspectHolder reads the run that holds the workspace, and discards it if it is a second copy of one of ours. It returns
// the phase of a run that stays in the way, and otherwise "".
func (step *workspaceStep) inspectHolder(ctx context.Context, id string) (remote.Phase, error) {
	seen, err := step.Terraform.Run(ctx, id)
	if unreadable, err := splitRefusal(err); unreadable != nil || err != nil || seen.Phase.Final() {
		return "", err
	}
	if !follow.IsTwin(step.rows, seen) {
		return seen.Phase, nil
	}
	if err := step.commit(ctx, (*rotation.WorkspaceUnit).SawTwin); err != nil || !seen.Phase.Discardable() {
		return "", err
	}
	if refusal, err := splitRefusal(step.Terraform.Discard(ctx, id, "wobump: a second copy of another run")); refusal != nil || err != nil {
		return seen.Phase, err
	}
	return "", step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.DiscardedTwin(id) })
}

// finish takes harmful bumps back, and stores the outcome of our ended run.
func (step *workspaceStep) finish(ctx context.Context, seen remote.Run) (err error) {
	var history *proof.History
	if guard.DoubtsHarm(step.rows.Run, seen) {
		if history, err = step.history(ctx); err != nil {
			return err
		}
		if err := step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.ReviewHarms(*history) }); err != nil {
			return err
		}
	}
	if guard.TakesBack(step.rows.Run, seen) {
		if err := step.restore(ctx); err != nil {
			return err
		}
	}
	if history == nil && proof.WantsHistory(step.rows, seen) {
		if history, err = step.history(ctx); err != nil {
			return err
		}
	}
	log := step.readLog(ctx, seen)
	return step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Finish(seen, history, log) })
}

// readLog tries once, since people are to hear of an error at once, and the retry must not wait for the log.
func (step *workspaceStep) readLog(ctx context.Context, seen remote.Run) proof.Log {
	if seen.Phase != remote.PhaseErrored {
		return proof.Log{}
	}
	found, err := step.Terraform.Diagnostics(ctx, seen)
	return proof.Log{Errors: found, Failure: failureIn(err)}
}

// confirmer returns who confirmed a run, with the name if the audit trail needs it. A failure to get
// the name is ignored, so that it delays no rotation.
func (step *workspaceStep) confirmer(ctx context.Context, seen remote.Run) remote.User {
	by := seen.Confirmer
	if proof.WantsConfirmer(step.rows.Run, seen) {
		by.Name, _ = step.Terraform.UserName(ctx, by.ID)
	}
	return by
}

func (step *workspaceStep) restore(ctx context.Context) error {
	variables, err := step.Terraform.Variables(ctx, step.key)
	if err != nil {
		return err
	}
	// This commit fails if another replica has become the leader, which keeps this one from writing.
	if err := step.decide(ctx); err != nil {
		return err
	}
	for _, w := range bump.Restores(step.rows, variables.Feeding()) {
		if err := step.Terraform.SetValue(ctx, step.key, w.Variable); err != nil {
			return err
		}
	}
	return nil
}
