package httpapi

import (
	"net/http"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/rotation"
)

func (s *Service) listRotations(w http.ResponseWriter, r *http.Request, _ auth.Caller) error {
	sel, page, err := s.readList(r, "state", "secret", "workspace")
	if err != nil {
		return err
	}
	state := api.State(r.URL.Query().Get("state"))
	if state != "" && !state.Valid() {
		return badRequest("state must be pending, blocked, running, held, applied, failed, superseded or canceled.")
	}
	found, err := s.Store.Rotations(r.Context(), sel, rotation.State(state), page)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, api.RotationPage{Rotations: each(found.Items, showRotation), NextCursor: nextCursor(found.Next)})
}

func (s *Service) listAudit(w http.ResponseWriter, r *http.Request, _ auth.Caller) error {
	sel, page, err := s.readList(r, "secret")
	if err != nil {
		return err
	}
	found, err := s.Store.Audit(r.Context(), sel.Secret, page)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, api.AuditPage{Entries: each(found.Items, showEntry), NextCursor: nextCursor(found.Next)})
}
