package httpapi

import (
	"context"
	"errors"
	"net/http"

	"github.com/go-chi/chi/v5"
	"go.uber.org/zap"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/record"
)

func (s *Service) createRotations(w http.ResponseWriter, r *http.Request, caller auth.Caller) error {
	body, err := readBody[api.RotateRequest](w, r, "secret, workspace, reason, targeted and override_freeze")
	if err != nil {
		return err
	}
	sel, err := s.selector(body.Secret, body.Workspace)
	if err != nil {
		return err
	}
	reason, err := readReason(body.Reason)
	key := r.Header.Get("Idempotency-Key")
	switch {
	case err != nil:
		return err
	case body.Secret == nil && body.Workspace == nil:
		return badRequest("Name a secret, a workspace or both.")
	case reason == "":
		return badRequest("Give a reason, for the audit trail.")
	case key == "" && len(r.Header.Values("Idempotency-Key")) > 0:
		return empty("Idempotency-Key")
	case !printable.MatchString(key):
		return badRequest("Idempotency-Key must be at most 255 printable ASCII characters.")
	case body.OverrideFreeze:
		if err := require(caller, auth.Admin); err != nil {
			return err
		}
	}
	req := manual.Request{Actor: caller.Name, Reason: reason, Targeted: body.Targeted, OverrideFreeze: body.OverrideFreeze}
	rotations, repeated, err := s.Engine.Rotate(r.Context(), sel, key, req)
	if errors.Is(err, record.ErrNotFound) {
		return refuse(http.StatusNotFound, "No binding matches. GET /v1/bindings lists them.")
	}
	if err != nil {
		return err
	}
	if repeated {
		w.Header().Set("Idempotent-Replayed", "true")
	}
	note(r, zap.Strings("rotation_ids", each(rotations, func(r *record.Rotation) string { return r.ID })))
	shown, err := s.showRotations(r.Context(), rotations...)
	if err != nil {
		return err
	}
	return reply(w, http.StatusAccepted, api.RotationList{Rotations: shown})
}

func (s *Service) retry(w http.ResponseWriter, r *http.Request, caller auth.Caller) error {
	body, err := readBody[api.RetryRequest](w, r, "reason and targeted")
	if err != nil {
		return err
	}
	return s.change(w, r, s.Engine.Retry, manual.Request{Actor: caller.Name, Reason: body.Reason, Targeted: body.Targeted})
}

func (s *Service) cancel(w http.ResponseWriter, r *http.Request, caller auth.Caller) error {
	body, err := readBody[api.CancelRequest](w, r, "reason")
	if err != nil {
		return err
	}
	return s.change(w, r, s.Engine.Cancel, manual.Request{Actor: caller.Name, Reason: body.Reason})
}

type command func(ctx context.Context, id string, req manual.Request) (*record.Rotation, error)

func (s *Service) change(w http.ResponseWriter, r *http.Request, do command, req manual.Request) (err error) {
	if req.Reason, err = readReason(req.Reason); err != nil {
		return err
	}
	changed, err := do(r.Context(), chi.URLParam(r, "id"), req)
	if err != nil {
		return err
	}
	note(r, zap.String("rotation_id", changed.ID))
	shown, err := s.showRotations(r.Context(), changed)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, shown[0])
}

func (s *Service) getRotation(w http.ResponseWriter, r *http.Request, _ auth.Caller) error {
	found, history, err := s.Store.Rotation(r.Context(), chi.URLParam(r, "id"))
	if err != nil {
		return err
	}
	shown, err := s.showRotations(r.Context(), found)
	if err != nil {
		return err
	}
	shown[0].History = each(history, showEntry)
	return reply(w, http.StatusOK, shown[0])
}
