package httpapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"go.uber.org/zap"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/entra"
	"github.com/wobump/wobump/internal/record"
)

// A problemError is a refusal whose detail is meant for the caller and the log, so it quotes no value.
type problemError struct {
	status int
	detail string
	// kind is the document's type, where a program must tell this problem from others of its status.
	kind   string
	faults []api.Fault
}

func (p *problemError) Error() string { return p.detail }

func refuse(status int, detail string) *problemError {
	return &problemError{status: status, detail: detail}
}

func badRequest(detail string) *problemError { return refuse(http.StatusBadRequest, detail) }

// badField refuses the value of one field or query parameter. It names the field, so that a form can show the detail there.
func badField(field, detail string) *problemError {
	return &problemError{status: http.StatusBadRequest, detail: detail, faults: []api.Fault{{Field: field, Detail: detail}}}
}

// problemFor is the one place that gives an error its status. One that it does not know is taken
// as temporary, since Event Grid tries a 503 again.
func problemFor(err error) *problemError {
	if p, ok := errors.AsType[*problemError](err); ok {
		return p
	}
	if refusal, ok := errors.AsType[entra.RefusalError](err); ok {
		return refuse(http.StatusUnauthorized, string(refusal))
	}
	if state, ok := errors.AsType[record.StateError](err); ok {
		return refuse(http.StatusConflict, string(state))
	}
	if outside, ok := errors.AsType[record.ScopeError](err); ok {
		return refuse(http.StatusForbidden, string(outside))
	}
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refuse(http.StatusRequestEntityTooLarge, fmt.Sprintf("The body is larger than %d KiB. Send less at once.", large.Limit>>10))
	}
	switch {
	case errors.Is(err, record.ErrNotFound):
		return refuse(http.StatusNotFound, "There is no rotation with this id. List the rotations with GET /v1/rotations, or run: wobump audit")
	case errors.Is(err, engine.ErrKeyReused):
		return refuse(http.StatusUnprocessableEntity, "This Idempotency-Key was used for another request. Use a new key for each request.")
	}
	return refuse(http.StatusServiceUnavailable, "The server could not do this now. Try again. To find the cause, search the server's log for the request id.")
}

type handlerFunc func(http.ResponseWriter, *http.Request) error

// handle answers a handler's error with a problem document.
func handle(handler handlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := recovering(handler, w, r)
		if err == nil {
			return
		}
		p := problemFor(err)
		if p.status >= http.StatusInternalServerError {
			note(r, zap.Error(err))
		} else {
			note(r, zap.String("detail", p.detail))
		}
		if p.status == http.StatusUnauthorized {
			w.Header().Set("WWW-Authenticate", "Bearer")
		}
		_ = send(w, "application/problem+json", p.status, api.Problem{ // It always encodes.
			Type: cmp.Or(p.kind, "about:blank"), Title: http.StatusText(p.status), Status: p.status,
			Detail: p.detail, Faults: p.faults, RequestID: w.Header().Get(requestIDHeader),
		})
	}
}

// recovering turns a panic into an error. A handler writes its reply last, so none has begun.
func recovering(handler handlerFunc, w http.ResponseWriter, r *http.Request) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			note(r, zap.Stack("stack"))
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return handler(w, r)
}

func reply[T any](w http.ResponseWriter, status int, body T) error {
	return send(w, "application/json", status, body)
}

// send fails only before anything is written. A caller that has gone is not an error.
func send[T any](w http.ResponseWriter, contentType string, status int, body T) error {
	text, err := json.Marshal(body)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(append(text, '\n'))
	return nil
}
