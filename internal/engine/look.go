package engine

import (
	"context"
	"errors"

	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// look reads the workspace and checks it. It then reviews other people's runs, if there is news
// of any, or else starts our run, if one is due. A review takes time, so the start is left to the
// next look: the variables that are edited should be ones that have only just been read.
func (v *visit) look(ctx context.Context) error {
	s, err := v.locate(ctx)
	if err != nil {
		return err
	}
	check := func(u *rotation.WorkspaceUnit) { u.Check(s) }
	w := v.unit.Own(s)
	if w == nil {
		return v.commit(ctx, check)
	}
	if v.unit.MayHaveTwin(w) {
		if _, err := v.meet(ctx, w.LockedByRun); err != nil {
			return err
		}
	}
	review, err := v.wantsReview(ctx, w)
	if err != nil {
		return err
	}
	var creator string
	if review || v.unit.WantsCheck() {
		// The answer is kept, so the first check pays for it and no rotation does.
		if creator, err = v.terraform.Self(ctx); err != nil {
			return err
		}
		if err := v.readVariables(ctx, &s); err != nil {
			return err
		}
	}
	if !review {
		return v.start(ctx, s, creator)
	}
	if err := v.commit(ctx, check); err != nil {
		return err
	}
	history, err := v.history(ctx)
	if err != nil {
		return err
	}
	return v.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Review(w, *history) })
}

// locate reads the workspace, and asks again only for a reference that does not name it.
func (v *visit) locate(ctx context.Context) (remote.WorkspaceSnapshot, error) {
	s := remote.WorkspaceSnapshot{Lookups: map[string]remote.Lookup{}}
	for _, ref := range v.unit.Refs() {
		if own := v.unit.Own(s); own != nil && own.Is(ref) {
			s.Lookups[ref.Key()] = remote.Lookup{Workspace: own}
			continue
		}
		w, err := v.terraform.Workspace(ctx, ref)
		failure, err := definite(err)
		if err != nil {
			return s, err
		}
		s.Lookups[ref.Key()] = remote.Lookup{Workspace: w, Failure: failure}
	}
	return s, nil
}

func (v *visit) readVariables(ctx context.Context, s *remote.WorkspaceSnapshot) (err error) {
	if s.PrioritySets, err = v.terraform.PrioritySets(ctx, v.key); err != nil {
		return err
	}
	s.Variables, err = v.terraform.Variables(ctx, v.key)
	s.Refusal, err = definite(err)
	s.Checked = true
	return err
}

// start commits the check and the targets, writes them, reads them back, commits the marker, and
// creates the run.
func (v *visit) start(ctx context.Context, s remote.WorkspaceSnapshot, creator string) error {
	var writes []rotation.Write
	var due bool
	err := v.commit(ctx, func(u *rotation.WorkspaceUnit) {
		u.Check(s)
		writes, due = u.Bump(s)
	})
	if err != nil || !due {
		return err
	}
	variables := s.Variables
	if len(writes) > 0 {
		if variables, err = v.write(ctx, writes); err != nil {
			return err
		}
	}
	var request *remote.RunRequest
	var unwritten *remote.Failure
	if err := v.commit(ctx, func(u *rotation.WorkspaceUnit) { request, unwritten = u.Prepare(variables, creator) }); err != nil {
		return err
	}
	switch {
	case unwritten != nil:
		return unwritten
	case request == nil:
		return nil
	}
	return v.create(ctx, *request)
}

// write returns the variables as they are afterwards.
func (v *visit) write(ctx context.Context, writes []rotation.Write) (remote.Variables, error) {
	for _, w := range writes {
		refusal, err := definite(v.terraform.SetValue(ctx, v.key, w.Variable))
		if refusal != nil {
			err = v.commit(ctx, func(u *rotation.WorkspaceUnit) { u.WriteRefused(w, refusal) })
		}
		if err != nil {
			return nil, err
		}
	}
	return v.terraform.Variables(ctx, v.key)
}

func (v *visit) create(ctx context.Context, request remote.RunRequest) error {
	st, err := v.terraform.CreateRun(ctx, v.key, request)
	if err == nil {
		return v.commit(ctx, func(u *rotation.WorkspaceUnit) { u.Created(st) })
	}
	failure, failed := errors.AsType[*remote.Failure](err)
	if !failed {
		return err
	}
	if err := v.commit(ctx, func(u *rotation.WorkspaceUnit) { u.NotCreated(failure) }); err != nil || !failure.Temporary() {
		return err
	}
	return failure
}
