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
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/record"
)

func (a *access) createRotations(w http.ResponseWriter, r *http.Request) error {
	body, err := readBody[api.RotateRequest](w, r, "secret, workspace, reason, targeted and override_freeze")
	if err != nil {
		return err
	}
	sel, err := a.selector(body.Secret, body.Workspace)
	if err != nil {
		return err
	}
	if body.Secret == nil && body.Workspace == nil {
		return badRequest("Name a secret, a workspace or both.")
	}
	reason, key, err := readReasonAndKey(r, body.Reason)
	if err == nil && body.OverrideFreeze {
		err = a.require(auth.Admin)
	}
	if err != nil {
		return err
	}
	req := a.request(reason)
	req.Targeted, req.OverrideFreeze = body.Targeted, body.OverrideFreeze
	rotations, repeated, err := a.engine.Rotate(r.Context(), sel, key, req)
	switch {
	case errors.Is(err, record.ErrNotFound) && req.Scope.Unlimited():
		return refuse(http.StatusNotFound, "No binding matches. List the bindings with GET /v1/bindings, or run: wobump status --all")
	case errors.Is(err, record.ErrNotFound):
		return refuse(http.StatusNotFound, "No binding matches in the workspaces that the token may rotate, or the secret's producer is in another workspace. "+
			"To send the secret's current version again, name the workspace too. List the bindings with GET /v1/bindings, or run: wobump status --all")
	case err != nil:
		return err
	}
	note(r, zap.Strings("rotation_ids", each(rotations, func(r *record.Rotation) string { return r.ID })))
	return a.replyOpened(w, r, rotations, repeated)
}

func (a *access) rotateBehind(w http.ResponseWriter, r *http.Request) error {
	body, err := readBodyUpTo[api.RotateBehindRequest](w, r, "binding_ids, reason and targeted", maxIDListSize)
	if err != nil {
		return err
	}
	if len(body.BindingIDs) == 0 || len(body.BindingIDs) > api.MaxBindingIDs {
		return badRequest(fmt.Sprintf("binding_ids must name from 1 to %d bindings. Find the ids with GET /v1/bindings?status=behind.", api.MaxBindingIDs))
	}
	reason, key, err := readReasonAndKey(r, body.Reason)
	if err != nil {
		return err
	}
	req := a.request(reason)
	req.Targeted = body.Targeted
	rotations, repeated, err := a.engine.RotateBehind(r.Context(), body.BindingIDs, key, req)
	if err != nil {
		return err
	}
	note(r, zap.Int("rotations", len(rotations)))
	return a.replyOpened(w, r, rotations, repeated)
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

func (a *access) replyOpened(w http.ResponseWriter, r *http.Request, rotations []*record.Rotation, repeated bool) (err error) {
	// A repeated request gets its first rotations, and the caller may have lost some of their workspaces since.
	visible := lists.Keep(rotations, func(r *record.Rotation) bool { return a.sees.Scope().Covers(r.Workspace) })
	var list api.RotationList
	if list.Rotations, err = a.showRotations(r.Context(), visible...); err != nil {
		return err
	}
	list.OutOfScope = len(rotations) - len(visible) + api.OutOfScope(list.Rotations)
	if repeated {
		w.Header().Set("Idempotent-Replayed", "true")
	}
	return reply(w, http.StatusAccepted, list)
}

func (a *access) retry(w http.ResponseWriter, r *http.Request) error {
	body, err := readBody[api.RetryRequest](w, r, "reason and targeted")
	if err != nil {
		return err
	}
	return a.change(w, r, a.engine.Retry, body.Reason, body.Targeted)
}

func (a *access) cancel(w http.ResponseWriter, r *http.Request) error {
	body, err := readBody[api.CancelRequest](w, r, "reason")
	if err != nil {
		return err
	}
	return a.change(w, r, a.engine.Cancel, body.Reason, false)
}

type command func(ctx context.Context, id string, req manual.Request) (*record.Rotation, error)

func (a *access) change(w http.ResponseWriter, r *http.Request, do command, reason string, targeted bool) (err error) {
	if reason, err = readReason(reason); err != nil {
		return err
	}
	// The engine would refuse a rotation that the caller does not see, but that would show that it exists.
	found, _, err := a.sees.Rotation(r.Context(), chi.URLParam(r, "id"))
	if err != nil {
		return err
	}
	req := a.request(reason)
	req.Targeted = targeted
	changed, err := do(r.Context(), found.ID, req)
	if err != nil {
		return err
	}
	note(r, zap.String("rotation_id", changed.ID))
	shown, err := a.showRotations(r.Context(), changed)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, shown[0])
}

func (a *access) getRotation(w http.ResponseWriter, r *http.Request) error {
	found, history, err := a.sees.Rotation(r.Context(), chi.URLParam(r, "id"))
	if err != nil {
		return err
	}
	shown, err := a.showRotations(r.Context(), found)
	if err != nil {
		return err
	}
	shown[0].History = each(history, a.showEntry)
	return reply(w, http.StatusOK, shown[0])
}
