package httpapi

import (
	"context"
	"crypto/rand"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"go.uber.org/zap"
)

const requestIDHeader = "X-Request-Id"

type notesKey struct{}

// note adds fields to the request's one line in the log.
func note(r *http.Request, fields ...zap.Field) {
	if notes, ok := r.Context().Value(notesKey{}).(*[]zap.Field); ok {
		*notes = append(*notes, fields...)
	}
}

// observe gives a request its id and its deadline, and counts and logs it. The count and the log name
// the route and never the URL, which may hold a token.
func (s *Service) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began, id := time.Now(), rand.Text()
		w.Header().Set(requestIDHeader, id)
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		var notes []zap.Field
		ctx, cancel := context.WithTimeout(context.WithValue(r.Context(), notesKey{}, &notes), requestTimeout)
		defer cancel()

		recorder := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		next.ServeHTTP(recorder, r.WithContext(ctx))

		route := chi.RouteContext(ctx).RoutePattern()
		s.Metrics.Requests(route, recorder.Status()).Inc()
		level := zap.InfoLevel
		switch status := recorder.Status(); {
		case status >= http.StatusInternalServerError:
			level = zap.ErrorLevel
		case status >= http.StatusBadRequest:
			level = zap.WarnLevel
		case r.Method == http.MethodGet, r.Method == http.MethodHead:
			level = zap.DebugLevel
		}
		s.Log.Log(level, "request", append([]zap.Field{
			zap.String("request_id", id), zap.String("method", r.Method), zap.String("route", route),
			zap.Int("status", recorder.Status()), zap.Float64("took_seconds", time.Since(began).Seconds()), zap.String("remote", r.RemoteAddr),
		}, notes...)...)
	})
}
