package sim_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// endpoint is a webhook that is reached without a socket.
type endpoint http.HandlerFunc

func (e endpoint) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	e(recorder, r)
	return recorder.Result(), nil
}

func subscribe(s sim.Subscription, e endpoint) sim.Subscription {
	s.Client, s.URL, s.Token = &http.Client{Transport: e}, "https://wobump.test/webhooks/eventgrid", "key"
	return s
}

func tokens(r *http.Request) string {
	return r.Header.Get("Authorization") + "|" + r.Header.Get("X-Wobump-Token") + "|" + r.URL.RawQuery
}

func TestDeliveryForms(t *testing.T) {
	for name, tc := range map[string]struct {
		subscription                      sim.Subscription
		contentType, opening, key, tokens string
	}{
		"event grid": {
			sim.Subscription{},
			"application/json", "[", `"eventType"`, "BEARER key||",
		},
		"cloud event": {
			sim.Subscription{Schema: sim.CloudEventSchema, Carrier: sim.InHeader},
			"application/cloudevents+json", "{", `"specversion"`, "|key|",
		},
		"cloud event batch": {
			sim.Subscription{Schema: sim.CloudEventSchema, Batched: true, Carrier: sim.InQuery},
			"application/cloudevents-batch+json", "[", `"specversion"`, "||token=key",
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				version := s.vault.Set("db-password")
				data := fmt.Sprintf(`"data":{"Id":"https://kv-prod.vault.azure.net/secrets/db-password/%[1]s","VaultName":"KV-Prod",`+
					`"ObjectType":"Secret","ObjectName":"db-password","Version":%[1]q,"NBF":null,"EXP":null}`, version.ID)
				grid := subscribe(tc.subscription, func(_ http.ResponseWriter, r *http.Request) {
					body := string(must(io.ReadAll(r.Body)))
					equal(t, "content type", r.Header.Get("Content-Type"), tc.contentType+"; charset=utf-8")
					equal(t, "event type", r.Header.Get("Aeg-Event-Type"), "Notification")
					equal(t, "tokens", tokens(r), tc.tokens)
					if !strings.HasPrefix(body, tc.opening) || !strings.Contains(body, tc.key) || !strings.Contains(body, data) {
						t.Errorf("body = %s", body)
					}
				})
				equal(t, "delivery", must(grid.Deliver(t.Context(), version.Event())), sim.Delivery{Attempts: 1, Status: http.StatusOK})
			})
		})
	}
}

func TestDeliveryIsDroppedOrRetried(t *testing.T) {
	for status, tc := range map[int]struct {
		attempts int
		took     time.Duration
		err      error
	}{
		400: {1, 0, sim.ErrDropped},
		401: {1, 0, sim.ErrDropped},
		403: {1, 0, sim.ErrDropped},
		413: {1, 0, sim.ErrDropped},
		404: {3, 40 * time.Second, nil},
		503: {3, time.Minute, nil},
		408: {2, 3 * time.Minute, context.DeadlineExceeded},
	} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				grid := subscribe(sim.Subscription{}, func(w http.ResponseWriter, r *http.Request) {
					if r.Header.Get("Aeg-Delivery-Count") != "2" {
						w.WriteHeader(status)
					}
				})
				ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
				defer cancel()
				start := time.Now()
				delivery, err := grid.Deliver(ctx, s.vault.Set("db-password").Event())
				equal(t, "error", err, tc.err)
				equal(t, "attempts", delivery.Attempts, tc.attempts)
				equal(t, "took", time.Since(start), tc.took)
			})
		})
	}
}

func TestHandshakes(t *testing.T) {
	echo := func(status int) endpoint {
		return func(w http.ResponseWriter, r *http.Request) {
			equal(t, "tokens", tokens(r), "||")
			var events []struct {
				Data struct{ ValidationCode string }
			}
			succeeds(t, json.NewDecoder(r.Body).Decode(&events))
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"validationResponse":%q}`, events[0].Data.ValidationCode)
		}
	}
	allow := func(rate string) endpoint {
		return func(w http.ResponseWriter, r *http.Request) {
			equal(t, "method", r.Method, http.MethodOptions)
			w.Header().Set("WebHook-Allowed-Origin", r.Header.Get("WebHook-Request-Origin"))
			w.Header().Set("WebHook-Allowed-Rate", rate)
		}
	}
	silent := func(http.ResponseWriter, *http.Request) {}
	for name, tc := range map[string]struct {
		schema   sim.Schema
		endpoint endpoint
		passes   bool
	}{
		"code":            {sim.EventGridSchema, echo(http.StatusOK), true},
		"code with 202":   {sim.EventGridSchema, echo(http.StatusAccepted), false},
		"no code":         {sim.EventGridSchema, silent, false},
		"origin and rate": {sim.CloudEventSchema, allow("*"), true},
		"no rate":         {sim.CloudEventSchema, allow(""), false},
		"no origin":       {sim.CloudEventSchema, silent, false},
	} {
		err := subscribe(sim.Subscription{Schema: tc.schema}, tc.endpoint).Handshake(t.Context())
		equal(t, name, err == nil, tc.passes)
	}
}
