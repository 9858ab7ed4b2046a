package httpapi

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"
	"go.uber.org/zap"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/status"
)

// maxFaults keeps a reply and its line in the log short, however long a list of bad values is.
const maxFaults = 20

func (a *access) createBinding(w http.ResponseWriter, r *http.Request) error {
	settings, err := a.readSettings(w, r)
	if err != nil {
		return err
	}
	created, err := a.engine.Bind(r.Context(), settings, a.request(""))
	if err != nil {
		return err
	}
	note(r, zap.String("binding_id", created.ID))
	w.Header().Set("Location", "/v1/bindings/"+created.ID)
	return a.replyBinding(w, r, http.StatusCreated, created)
}

func (a *access) validateBinding(w http.ResponseWriter, r *http.Request) error {
	settings, err := a.readSettings(w, r)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, api.ValidBinding{ID: settings.BindingID(), Settings: showSettings(settings)})
}

func (a *access) getBinding(w http.ResponseWriter, r *http.Request) error {
	found, err := a.findBinding(r)
	if err != nil {
		return err
	}
	return a.replyBinding(w, r, http.StatusOK, found)
}

func (a *access) updateBinding(w http.ResponseWriter, r *http.Request) error {
	found, err := a.findBinding(r)
	if err != nil {
		return err
	}
	settings, err := a.readSettings(w, r)
	if err != nil {
		return err
	}
	if settings.BindingID() != found.ID {
		return refuse(http.StatusConflict, "A binding's secret, workspace, variable and key cannot change, because they determine its id. Delete this binding and create a new one.")
	}
	updated, err := a.engine.Rebind(r.Context(), settings, a.request(""))
	if err != nil {
		return asNoBinding(err)
	}
	return a.replyBinding(w, r, http.StatusOK, updated)
}

func (a *access) deleteBinding(w http.ResponseWriter, r *http.Request) error {
	found, err := a.findBinding(r)
	if err != nil {
		return err
	}
	if err := a.engine.Unbind(r.Context(), found.Settings, a.request("")); err != nil {
		return asNoBinding(err)
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (a *access) replyBinding(w http.ResponseWriter, r *http.Request, httpStatus int, v *status.View) error {
	shown, err := a.showBindings(r.Context(), v)
	if err != nil {
		return err
	}
	return reply(w, httpStatus, shown[0])
}

func (a *access) findBinding(r *http.Request) (*status.View, error) {
	found, err := a.sees.Binding(r.Context(), chi.URLParam(r, "id"), a.sweepInterval)
	if err != nil {
		return nil, asNoBinding(err)
	}
	note(r, zap.String("binding_id", found.ID))
	return found, nil
}

func asNoBinding(err error) error {
	if errors.Is(err, record.ErrNotFound) {
		return &problemError{status: http.StatusNotFound, kind: api.ProblemNoBinding, detail: "There is no binding with this id. List the bindings with GET /v1/bindings."}
	}
	return err
}

func (a *access) readSettings(w http.ResponseWriter, r *http.Request) (binding.Settings, error) {
	text, err := readText(w, r, maxRequestSize)
	if err != nil {
		return binding.Settings{}, err
	}
	settings, err := a.settings.ParseBinding(text)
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
