package httpapi

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"
	"go.uber.org/zap"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/status"
)

// maxFaults keeps a reply and its line in the log short, however long a list of bad values is.
const maxFaults = 20

func (s *Service) createBinding(w http.ResponseWriter, r *http.Request, caller auth.Caller) error {
	settings, err := s.readSettings(w, r)
	if err != nil {
		return err
	}
	created, err := s.Engine.Bind(r.Context(), settings, caller.Name)
	if err != nil {
		return err
	}
	note(r, zap.String("binding_id", created.ID))
	w.Header().Set("Location", "/v1/bindings/"+created.ID)
	return s.replyBinding(w, r, http.StatusCreated, created)
}

func (s *Service) validateBinding(w http.ResponseWriter, r *http.Request, _ auth.Caller) error {
	settings, err := s.readSettings(w, r)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, api.ValidBinding{ID: settings.BindingID(), Settings: showSettings(settings)})
}

func (s *Service) getBinding(w http.ResponseWriter, r *http.Request, _ auth.Caller) error {
	found, err := s.findBinding(r)
	if err != nil {
		return err
	}
	return s.replyBinding(w, r, http.StatusOK, found)
}

func (s *Service) updateBinding(w http.ResponseWriter, r *http.Request, caller auth.Caller) error {
	found, err := s.findBinding(r)
	if err != nil {
		return err
	}
	settings, err := s.readSettings(w, r)
	if err != nil {
		return err
	}
	if settings.BindingID() != found.ID {
		return refuse(http.StatusConflict, "The id follows from secret, workspace, variable and key, so those cannot change. Delete this binding and create the other.")
	}
	updated, err := s.Engine.Rebind(r.Context(), settings, caller.Name)
	if err != nil {
		return asNoBinding(err)
	}
	return s.replyBinding(w, r, http.StatusOK, updated)
}

func (s *Service) deleteBinding(w http.ResponseWriter, r *http.Request, caller auth.Caller) error {
	found, err := s.findBinding(r)
	if err != nil {
		return err
	}
	if err := s.Engine.Unbind(r.Context(), found.Settings, caller.Name); err != nil {
		return asNoBinding(err)
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *Service) replyBinding(w http.ResponseWriter, r *http.Request, httpStatus int, v *status.View) error {
	shown, err := s.showBindings(r.Context(), v)
	if err != nil {
		return err
	}
	return reply(w, httpStatus, shown[0])
}

func (s *Service) findBinding(r *http.Request) (*status.View, error) {
	found, err := s.Store.Binding(r.Context(), chi.URLParam(r, "id"), s.SweepInterval)
	if err != nil {
		return nil, asNoBinding(err)
	}
	note(r, zap.String("binding_id", found.ID))
	return found, nil
}

func asNoBinding(err error) error {
	if errors.Is(err, record.ErrNotFound) {
		return &problemError{status: http.StatusNotFound, kind: api.ProblemNoBinding, detail: "There is no binding with this id. GET /v1/bindings lists them."}
	}
	return err
}

func (s *Service) readSettings(w http.ResponseWriter, r *http.Request) (binding.Settings, error) {
	text, err := readText(w, r, maxRequestSize)
	if err != nil {
		return binding.Settings{}, err
	}
	settings, err := config.Scope{Cloud: s.Cloud, Organization: s.Organization, Defaults: *s.defaults.Load()}.ParseBinding(text)
	if faults, ok := errors.AsType[config.Faults](err); ok {
		return settings, badSettings(faults[:min(len(faults), maxFaults)])
	}
	return settings, err
}

func badSettings(faults config.Faults) *problemError {
	p := &problemError{status: http.StatusBadRequest}
	var sentences []string
	for _, f := range faults {
		detail := f.Cause + "; " + f.Remedy
		if !strings.HasSuffix(detail, "?") {
			detail += "."
		}
		p.faults = append(p.faults, api.Fault{Field: f.Key, Detail: detail})
		sentences = append(sentences, cmp.Or(f.Key, "The body")+": "+detail)
	}
	p.detail = strings.Join(sentences, " ")
	return p
}
