package engine

import (
	"context"
	"errors"

	"github.com/wobump/wobump/internal/agenda"
	"github.com/wobump/wobump/internal/bump"
	"github.com/wobump/wobump/internal/follow"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// look reads the workspace and checks it. It then reviews other people's runs, if there is news
// of any, or else starts our run, if one is due. A review takes time, so the start is left to the
// next look: the variables that are edited should be ones that have only just been read.
func (step *workspaceStep) look(ctx context.Context) error {
	s, err := step.locate(ctx)
	if err != nil {
		return err
	}
	check := func(u *rotation.WorkspaceUnit) { u.Check(s) }
	w := s.Workspace(step.key)
	if w == nil {
		return step.commit(ctx, check)
	}
	if follow.MayHaveTwin(step.rows, w) {
		if _, err := step.inspectHolder(ctx, w.LockedByRun); err != nil {
			return err
		}
	}
	review, err := step.wantsReview(ctx, w)
	if err != nil {
		return err
	}
	var creator string
	if review || agenda.WantsCheck(step.rows) {
		// The adapter remembers the token's user, so only the first check makes this call.
		if creator, err = step.terraform.Self(ctx); err != nil {
			return err
		}
		if err := step.readVariables(ctx, &s); err != nil {
			return err
		}
	}
	if !review {
		return step.start(ctx, s, creator)
	}
	if err := step.commit(ctx, check); err != nil {
		return err
	}
	history, err := step.history(ctx)
	if err != nil {
		return err
	}
	return step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Review(w, *history) })
}

// locate reads the workspace, and asks again only for a name that may stand for another one.
func (step *workspaceStep) locate(ctx context.Context) (remote.WorkspaceSnapshot, error) {
	s := remote.WorkspaceSnapshot{Lookups: map[string]remote.Lookup{}}
	for _, name := range agenda.Names(step.rows) {
		if own := s.Workspace(step.key); own != nil && own.Is(name) {
			s.Lookups[name.Key()] = remote.Lookup{Workspace: own}
			continue
		}
		w, err := step.terraform.Workspace(ctx, name)
		failure, err := definite(err)
		if err != nil {
			return s, err
		}
		s.Lookups[name.Key()] = remote.Lookup{Workspace: w, Failure: failure}
	}
	return s, nil
}

func (step *workspaceStep) readVariables(ctx context.Context, s *remote.WorkspaceSnapshot) (err error) {
	if s.PrioritySets, err = step.terraform.PrioritySets(ctx, step.key); err != nil {
		return err
	}
	s.Variables, err = step.terraform.Variables(ctx, step.key)
	s.Refusal, err = definite(err)
	s.Checked = true
	return err
}

// start commits the check and the targets, writes them, reads them back, commits the marker, and
// creates the run.
func (step *workspaceStep) start(ctx context.Context, s remote.WorkspaceSnapshot, creator string) error {
	var writes bump.Writes
	var due bool
	err := step.commit(ctx, func(u *rotation.WorkspaceUnit) {
		u.Check(s)
		writes, due = u.Bump(s)
	})
	if err != nil || !due {
		return err
	}
	variables := s.Variables
	if len(writes) > 0 {
		if variables, err = step.write(ctx, writes); err != nil {
			return err
		}
	}
	var request *remote.RunRequest
	var unwritten *remote.Failure
	if err := step.commit(ctx, func(u *rotation.WorkspaceUnit) { request, unwritten = u.Prepare(variables, creator) }); err != nil {
		return err
	}
	switch {
	case unwritten != nil:
		return unwritten
	case request == nil:
		return nil
	}
	return step.create(ctx, *request)
}

// write returns the variables as they are afterwards.
func (step *workspaceStep) write(ctx context.Context, writes bump.Writes) (remote.Variables, error) {
	for _, w := range writes {
		refusal, err := definite(step.terraform.SetValue(ctx, step.key, w.Variable))
		if refusal != nil {
			err = step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.WriteRefused(w, refusal) })
		}
		if err != nil {
			return nil, err
		}
	}
	return step.terraform.Variables(ctx, step.key)
}

func (step *workspaceStep) create(ctx context.Context, request remote.RunRequest) error {
	seen, err := step.terraform.CreateRun(ctx, step.key, request)
	if err == nil {
		return step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Created(seen) })
	}
	failure, failed := errors.AsType[*remote.Failure](err)
	if !failed {
		return err
	}
	if err := step.commit(ctx, func(u *rotation.WorkspaceUnit) { u.NotCreated(failure) }); err != nil || !failure.Temporary() {
		return err
	}
	return failure
}
