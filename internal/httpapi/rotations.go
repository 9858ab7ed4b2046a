package httpapi

import (
	"context"
	"errors"
	"fmt"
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
	if body.Secret == nil && body.Workspace == nil {
		return badRequest("Name a secret, a workspace or both.")
	}
	reason, key, err := readReasonAndKey(r, body.Reason)
	if err == nil && body.OverrideFreeze {
		err = require(caller, auth.Admin)
	}
	if err != nil {
		return err
	}
	req := manual.Request{Actor: caller.Name, Reason: reason, Targeted: body.Targeted, OverrideFreeze: body.OverrideFreeze}
	rotations, repeated, err := s.Engine.Rotate(r.Context(), sel, key, req)
	if errors.Is(err, record.ErrNotFound) {
		return refuse(http.StatusNotFound, "No binding matches. GET /v1/bindings lists them.")
	}
	if err != nil {
		return err
	}
	note(r, zap.Strings("rotation_ids", each(rotations, func(r *record.Rotation) string { return r.ID })))
	return s.replyOpened(w, r, rotations, repeated)
}

func (s *Service) rotateBehind(w http.ResponseWriter, r *http.Request, caller auth.Caller) error {
	body, err := readBodyUpTo[api.RotateBehindRequest](w, r, "binding_ids, reason and targeted", maxIDListSize)
	if err != nil {
		return err
	}
	if len(body.BindingIDs) == 0 || len(body.BindingIDs) > api.MaxBindingIDs {
		return badRequest(fmt.Sprintf("binding_ids must name from 1 to %d bindings. GET /v1/bindings?status=behind lists them.", api.MaxBindingIDs))
	}
	reason, key, err := readReasonAndKey(r, body.Reason)
	if err != nil {
		return err
	}
	rotations, repeated, err := s.Engine.RotateBehind(r.Context(), body.BindingIDs, key, manual.Request{Actor: caller.Name, Reason: reason, Targeted: body.Targeted})
	if err != nil {
		return err
	}
	note(r, zap.Int("rotations", len(rotations)))
	return s.replyOpened(w, r, rotations, repeated)
}

// readReasonAndKey checks what every request for new rotations has. The key is empty if there is none.
func readReasonAndKey(r *http.Request, text string) (reason, key string, err error) {
	reason, err = readReason(text)
	switch key = r.Header.Get("Idempotency-Key"); {
	case err != nil:
	case reason == "":
		err = badRequest("Give a reason, for the audit trail.")
	case key == "" && len(r.Header.Values("Idempotency-Key")) > 0:
		err = empty("Idempotency-Key")
	case !printable.MatchString(key):
		err = badRequest("Idempotency-Key must be at most 255 printable ASCII characters.")
	}
	return reason, key, err
}

func (s *Service) replyOpened(w http.ResponseWriter, r *http.Request, rotations []*record.Rotation, repeated bool) error {
	shown, err := s.showRotations(r.Context(), rotations...)
	if err != nil {
		return err
	}
	if repeated {
		w.Header().Set("Idempotent-Replayed", "true")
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
