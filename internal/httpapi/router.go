// Package httpapi serves the routes of api/openapi.yaml. It checks and translates requests, and
// leaves every decision to the engine.
package httpapi

import (
	"context"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"go.uber.org/zap"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/store"
)

const (
	// requestTimeout leaves time to answer 503 within Event Grid's 30 seconds.
	requestTimeout = 20 * time.Second
	// maxHeaderSize fits the ten custom headers of 4 KiB that Event Grid allows.
	maxHeaderSize = 64 << 10
)

// A Service is what the routes need.
type Service struct {
	Engine *engine.Engine
	Store  *store.Store
	Log    *zap.Logger

	// Without tokens, their routes are off.
	WebhookTokens, APITokens auth.Tokens

	Organization  string
	SweepInterval time.Duration
}

// Server returns a server with limits on the size and the time of a request.
func (s *Service) Server() *http.Server {
	return &http.Server{
		Handler:           s.routes(),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       requestTimeout,
		WriteTimeout:      requestTimeout + 10*time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderSize,
		ErrorLog:          zap.NewStdLog(s.Log),
	}
}

func (s *Service) routes() *chi.Mux {
	r := chi.NewRouter()
	r.Use(s.observe)
	r.NotFound(handle(func(http.ResponseWriter, *http.Request) error {
		return refuse(http.StatusNotFound, "There is no such route. /v1 is served only with api.tokens configured, and the webhook only with webhook.tokens.")
	}))
	r.MethodNotAllowed(handle(func(w http.ResponseWriter, req *http.Request) error {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodOptions} {
			if r.Match(chi.NewRouteContext(), method, req.URL.Path) {
				w.Header().Add("Allow", method)
			}
		}
		return refuse(http.StatusMethodNotAllowed, "The route does not take this method. The Allow header lists those that it does.")
	}))

	r.Get("/healthz", handle(healthy))
	r.Get("/readyz", handle(s.ready))
	if len(s.WebhookTokens) > 0 {
		r.Post("/webhooks/eventgrid", handle(s.deliverEvents))
		r.Options("/webhooks/eventgrid", handle(s.allowEvents))
	}
	if len(s.APITokens) > 0 {
		r.Get("/v1/rotations", s.as(auth.Viewer, s.listRotations))
		r.Post("/v1/rotations", s.as(auth.Operator, s.rotate))
		r.Get("/v1/rotations/{id}", s.as(auth.Viewer, s.getRotation))
		r.Post("/v1/rotations/{id}/retry", s.as(auth.Operator, s.retry))
		r.Post("/v1/rotations/{id}/cancel", s.as(auth.Operator, s.cancel))
		r.Get("/v1/bindings", s.as(auth.Viewer, s.listBindings))
		r.Get("/v1/audit", s.as(auth.Viewer, s.listAudit))
	}
	return r
}

func healthy(w http.ResponseWriter, _ *http.Request) error {
	return reply(w, http.StatusOK, api.Health{Status: "ok"})
}

func (s *Service) ready(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	if err := s.Store.Ping(ctx); err != nil {
		return err
	}
	return healthy(w, r)
}
