// Package httpapi serves the routes of api/openapi.yaml, and the page. It checks and translates requests, and
// leaves every decision to the engine.
package httpapi

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"go.uber.org/zap"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/entra"
	"github.com/wobump/wobump/internal/metrics"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/store"
	"github.com/wobump/wobump/internal/web"
)

const (
	// requestTimeout leaves time to answer 503 within Event Grid's 30 seconds.
	requestTimeout = 20 * time.Second
	// maxHeaderSize fits the ten custom headers of 4 KiB that Event Grid allows.
	maxHeaderSize = 64 << 10

	webhookPath = "/webhooks/eventgrid"
	assetsPath  = "/assets/"
)

// A Service is what the routes need. Call [Service.SetCallers] and [Service.SetDefaults] before it serves.
type Service struct {
	Engine  *engine.Engine
	Store   *store.Store
	Entra   *entra.Verifier
	Metrics *metrics.Metrics
	Log     *zap.Logger

	Cloud         string
	Organizations ref.Organizations
	SweepInterval time.Duration

	webhookCallers, apiCallers atomic.Pointer[callerSection]
	defaults                   atomic.Pointer[binding.Options]
}

// SetDefaults replaces the defaults under which a binding is validated. It is safe while serving.
func (s *Service) SetDefaults(defaults binding.Options) { s.defaults.Store(&defaults) }

// SetCallers replaces who may call. It is safe while serving.
func (s *Service) SetCallers(webhook, v1 Callers) {
	s.webhookCallers.Store(&callerSection{webhook, "webhook"})
	s.apiCallers.Store(&callerSection{v1, "api"})
}

// Routes say what one listener serves, besides the health checks.
type Routes struct {
	// API is /v1 and the page.
	API, Webhook bool
}

// Server returns a server with limits on the size and the time of a request.
func (s *Service) Server(routes Routes) *http.Server {
	// These series start at zero, so that an alert sees the first refused delivery as an increase.
	for _, status := range []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusRequestEntityTooLarge, http.StatusServiceUnavailable} {
		s.Metrics.Requests(webhookPath, status)
	}
	return &http.Server{
		Handler:           s.router(routes),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       requestTimeout,
		WriteTimeout:      requestTimeout + 10*time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderSize,
		ErrorLog:          newErrorLog(s.Log),
	}
}

func (s *Service) router(routes Routes) *chi.Mux {
	r := chi.NewRouter()
	r.Use(s.observe, s.refuseWhatIsOff(routes), middleware.StripSlashes, middleware.GetHead)
	r.NotFound(notFound("There is no such route. api/openapi.yaml lists them."))
	r.MethodNotAllowed(handle(func(w http.ResponseWriter, req *http.Request) error {
		for _, methods := range [][]string{{http.MethodGet, http.MethodHead}, {http.MethodPost}, {http.MethodPut}, {http.MethodDelete}, {http.MethodOptions}} {
			if r.Match(chi.NewRouteContext(), methods[0], routePath(req)) {
				w.Header().Add("Allow", strings.Join(methods, ", "))
			}
		}
		return refuse(http.StatusMethodNotAllowed, "This route does not accept this method. Use one of the methods in the Allow header.")
	}))

	page := web.Handler().ServeHTTP
	r.Get("/", page)
	r.Get(assetsPath+"*", page)
	r.Get("/healthz", handle(healthy))
	r.Get("/readyz", handle(s.ready))
	r.Post(webhookPath, handle(s.deliverEvents))
	r.Options(webhookPath, handle(s.allowEvents))
	r.Get("/v1/rotations", s.as(auth.Viewer, (*access).listRotations))
	r.Post("/v1/rotations", s.as(auth.Operator, (*access).createRotations))
	r.Post("/v1/rotations/behind", s.as(auth.Operator, (*access).rotateBehind))
	r.Get("/v1/rotations/{id}", s.as(auth.Viewer, (*access).getRotation))
	r.Post("/v1/rotations/{id}/retry", s.as(auth.Operator, (*access).retry))
	r.Post("/v1/rotations/{id}/cancel", s.as(auth.Operator, (*access).cancel))
	r.Get("/v1/bindings", s.as(auth.Viewer, (*access).listBindings))
	r.Post("/v1/bindings", s.as(auth.Admin, (*access).createBinding))
	r.Post("/v1/bindings/validate", s.as(auth.Viewer, (*access).validateBinding))
	r.Get("/v1/bindings/{id}", s.as(auth.Viewer, (*access).getBinding))
	r.Put("/v1/bindings/{id}", s.as(auth.Admin, (*access).updateBinding))
	r.Delete("/v1/bindings/{id}", s.as(auth.Admin, (*access).deleteBinding))
	r.Get("/v1/uses", s.as(auth.Viewer, (*access).listUses))
	r.Get("/v1/summary", s.as(auth.Viewer, (*access).getSummary))
	r.Get("/v1/caller", s.as(auth.Viewer, (*access).getCaller))
	r.Get("/v1/freezes", s.as(auth.Viewer, (*access).listFreezes))
	r.Post("/v1/freezes", s.as(auth.Operator, (*access).createFreeze))
	r.Delete("/v1/freezes/{id}", s.as(auth.Operator, (*access).endFreeze))
	r.Post("/v1/freezes/{id}/end", s.as(auth.Operator, (*access).endFreeze))
	r.Get("/v1/audit", s.as(auth.Viewer, (*access).listAudit))
	return r
}

func routePath(r *http.Request) string { return strings.TrimSuffix(r.URL.Path, "/") }

// whyOff says why a listener does not serve a path, or returns "".
func (s *Service) whyOff(routes Routes, path string) string {
	switch isAPI := path == "" || strings.HasPrefix(path, assetsPath) || strings.HasPrefix(path, "/v1/"); {
	case path == webhookPath && !routes.Webhook:
		return "The webhook has its own port. Send events to the address of webhook_listen."
	case path == webhookPath && !s.webhookCallers.Load().Any():
		return "The webhook is off. Configure webhook.tokens or webhook.entra to turn it on."
	case path != webhookPath && path != "/healthz" && path != "/readyz" && !routes.API:
		return "This port serves only the webhook. The API (/v1) and the page are at the address of listen."
	case isAPI && !s.apiCallers.Load().Any():
		return "The API (/v1) and the page are off. Configure api.tokens or api.entra to turn them on."
	}
	return ""
}

func (s *Service) refuseWhatIsOff(routes Routes) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if why := s.whyOff(routes, routePath(r)); why != "" {
				notFound(why)(w, r)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
}

func notFound(detail string) http.HandlerFunc {
	return handle(func(http.ResponseWriter, *http.Request) error { return refuse(http.StatusNotFound, detail) })
}

func healthy(w http.ResponseWriter, _ *http.Request) error {
	return reply(w, http.StatusOK, api.Health{Status: "ok"})
}

func (s *Service) ready(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	if err := s.Engine.Ready(ctx); err != nil {
		return err
	}
	return healthy(w, r)
}
