package httpapi

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"

	"go.uber.org/zap"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/eventgrid"
	"github.com/wobump/wobump/internal/remote"
)

const (
	maxDeliverySize = 2 << 20
	// maxHandshakeSize is all that is read from a caller without a credential.
	maxHandshakeSize = 64 << 10
	maxSecretsLogged = 5
)

func (s *Service) deliverEvents(w http.ResponseWriter, r *http.Request) error {
	trusted, err := s.webhookCredential(r)
	if err != nil {
		return err
	}
	if !trusted {
		return handshake(w, r)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxDeliverySize))
	if err != nil {
		return fmt.Errorf("reading the body: %w", err)
	}
	delivery, err := eventgrid.Parse(body)
	if err != nil {
		return badRequest("The body does not contain events. Send one JSON event or an array of them, in the Event Grid or the CloudEvents schema.")
	}
	note(r, zap.Int("hints", len(delivery.Hints)), zap.Strings("secrets", firstSecrets(delivery.Hints)),
		zap.Int("ignored", delivery.Ignored), zap.Int("unreadable", delivery.Unreadable))
	if len(delivery.Hints) > 0 {
		if err := s.Engine.Hint(r.Context(), delivery.Hints); err != nil {
			return err
		}
	}
	s.Metrics.Events(len(delivery.Hints), delivery.Ignored, delivery.Unreadable)
	return reply(w, http.StatusOK, api.WebhookReply{ValidationResponse: delivery.ValidationCode})
}

func firstSecrets(hints []remote.Hint) (names []string) {
	for _, hint := range hints {
		if name := string(hint.Secret); len(names) < maxSecretsLogged && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// handshake answers a request without a credential if it is Event Grid's validation, and takes nothing else from it.
func handshake(w http.ResponseWriter, r *http.Request) error {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxHandshakeSize))
	if err != nil {
		return fmt.Errorf("reading the body: %w", err)
	}
	if delivery, err := eventgrid.Parse(body); err == nil && delivery.ValidationCode != "" {
		return reply(w, http.StatusOK, api.WebhookReply{ValidationResponse: delivery.ValidationCode})
	}
	return refuse(http.StatusUnauthorized, "The request has no token. Send a token in the header Authorization: Bearer. You can also send one of webhook.tokens in the header X-Wobump-Token, or as ?token= in the URL.")
}

// allowEvents answers the CloudEvents handshake. Anybody can claim an origin, so it is only echoed.
func (s *Service) allowEvents(w http.ResponseWriter, r *http.Request) error {
	if _, err := s.webhookCredential(r); err != nil {
		return err
	}
	w.Header().Set("WebHook-Allowed-Origin", cmp.Or(r.Header.Get("WebHook-Request-Origin"), "*"))
	w.Header().Set("WebHook-Allowed-Rate", "*")
	w.Header().Set("Allow", "POST, OPTIONS")
	w.WriteHeader(http.StatusOK)
	return nil
}
