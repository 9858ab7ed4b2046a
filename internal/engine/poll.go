package engine

import (
	"context"
	"fmt"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// find searches for a run whose creation had no clear answer.
func (v *visit) find(ctx context.Context) error {
	runs, _, err := v.listRuns(ctx, func(runs []remote.Run) bool { return v.unit.Run.Precedes(runs[len(runs)-1]) })
	if err != nil {
		return err
	}
	return v.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Searched(runs) })
}

// poll reads our run, has the guard judge its plan once there is one, and acts.
func (v *visit) poll(ctx context.Context) error {
	st, err := v.terraform.Run(ctx, v.unit.Run.ID)
	if err != nil {
		return err
	}
	var ahead rotation.Obstruction
	if st.Phase == remote.PhaseWaiting {
		if ahead, err = v.obstruction(ctx); err != nil {
			return err
		}
	}
	var reading *rotation.Reading
	if v.unit.WantsPlan(st) {
		if reading, err = v.readPlan(ctx, st); err != nil {
			return err
		}
	}
	var act rotation.Act
	err = v.commit(ctx, func(u *rotation.WorkspaceUnit) {
		if reading != nil {
			u.Guard(*reading)
		}
		act = u.Follow(st, ahead)
	})
	if err != nil {
		return err
	}
	switch run := v.unit.Run; act {
	case rotation.Apply:
		return unlessConflict(v.terraform.Apply(ctx, run.ID, "wobump: "+run.Verdict.Message))
	case rotation.Discard:
		return unlessConflict(v.terraform.Discard(ctx, run.ID, "wobump: "+string(run.Ending)))
	case rotation.Finish:
		return v.finish(ctx, st)
	default:
		return nil
	}
}

func (v *visit) readPlan(ctx context.Context, st remote.Run) (*rotation.Reading, error) {
	source, err := v.terraform.Plan(ctx, st)
	if err != nil && ctx.Err() == nil && v.unit.GivesUpOnPlans() {
		return &rotation.Reading{Err: fmt.Errorf("could not be fetched (%w)", err)}, nil
	}
	if err != nil {
		return nil, err
	}
	return new(v.unit.Read(source)), nil
}

// obstruction finds out what our run waits for.
func (v *visit) obstruction(ctx context.Context) (rotation.Obstruction, error) {
	w, err := v.terraform.Workspace(ctx, ref.Workspace(v.key))
	if err != nil {
		return rotation.Obstruction{}, err
	}
	ahead := rotation.Obstruction{Locked: w.Locked && w.LockedByRun == "", Holder: w.Holder()}
	if other := ahead.Holder; other != "" && other != v.unit.Run.ID {
		phase, err := v.meet(ctx, other)
		if err != nil {
			return ahead, err
		}
		// Under a person's lock the first run in the queue is the current one, and only waits as well.
		if waitsToo := ahead.Locked && phase == remote.PhaseWaiting; phase != "" && !waitsToo {
			ahead.Run = other
		}
	}
	return ahead, nil
}

// meet reads the run that holds the workspace, and discards it if it is a twin of ours. It returns
// the phase of a run that stays in the way, and otherwise "".
func (v *visit) meet(ctx context.Context, id string) (remote.Phase, error) {
	st, err := v.terraform.Run(ctx, id)
	if unreadable, err := definite(err); unreadable != nil || err != nil || st.Phase.Final() {
		return "", err
	}
	if !v.unit.IsTwin(st) {
		return st.Phase, nil
	}
	var discard bool
	if err := v.commit(ctx, func(u *rotation.WorkspaceUnit) { discard = u.SawTwin(st) }); err != nil || !discard {
		return "", err
	}
	if refusal, err := definite(v.terraform.Discard(ctx, id, "wobump: a second copy of another run")); refusal != nil || err != nil {
		return st.Phase, err
	}
	return "", v.commit(ctx, func(u *rotation.WorkspaceUnit) { u.DiscardedTwin(st) })
}

// finish takes harmful bumps back, and credits our ended run.
func (v *visit) finish(ctx context.Context, st remote.Run) (err error) {
	var history *rotation.History
	if v.unit.SuspectsOtherRun(st) {
		if history, err = v.history(ctx); err != nil {
			return err
		}
		if err := v.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Acquit(*history) }); err != nil {
			return err
		}
	}
	if v.unit.WantsRestore(st) {
		if err := v.restore(ctx); err != nil {
			return err
		}
	}
	if history == nil && v.unit.WantsHistory(st) {
		if history, err = v.history(ctx); err != nil {
			return err
		}
	}
	st.Confirmer = v.confirmer(ctx, st)
	return v.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Finish(st, history) })
}

// confirmer adds the name to the id, where that is wanted. No proof waits for it.
func (v *visit) confirmer(ctx context.Context, st remote.Run) remote.User {
	by := st.Confirmer
	if v.unit.WantsConfirmer(st) {
		by.Name, _ = v.terraform.UserName(ctx, by.ID)
	}
	return by
}

func (v *visit) restore(ctx context.Context) error {
	variables, err := v.terraform.Variables(ctx, v.key)
	if err != nil {
		return err
	}
	var writes []rotation.Write
	if err := v.commit(ctx, func(u *rotation.WorkspaceUnit) { writes = u.Restores(variables) }); err != nil {
		return err
	}
	for _, w := range writes {
		if err := v.terraform.SetValue(ctx, v.key, w.Variable); err != nil {
			return err
		}
	}
	return nil
}
