package sim

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

// ErrDropped means that Event Grid has given up on a delivery for good.
var ErrDropped = errors.New("event dropped")

// Carrier is the part of a request that holds the webhook's token.
type Carrier int

// The places for a token.
const (
	InBearer Carrier = iota // Authorization: BEARER, as Azure's documentation spells it
	InHeader                // X-Wobump-Token
	InQuery                 // ?token=
)

// Subscription is an Event Grid subscription with a webhook as its endpoint.
type Subscription struct {
	Client  *http.Client
	URL     string
	Schema  Schema
	Batched bool   // send even a single CloudEvent in an array
	Token   string // empty for none
	Carrier Carrier
	// Entra gets a token for each attempt. It is nil unless the subscription names an app registration.
	Entra func() string
	// HeadersOnHandshake sends a token that is carried in a header with the
	// handshake too, which Azure does not promise.
	HeadersOnHandshake bool
}

// Delivery is how an endpoint took one batch of events.
type Delivery struct {
	Attempts int
	Status   int // of the last attempt; 0 if it got no answer
}

const (
	gridOrigin       = "eventgrid.azure.net"
	responseDeadline = 30 * time.Second
	eventLifetime    = 24 * time.Hour
)

// Deliver sends events in one request, and tries again on Event Grid's schedule
// until the endpoint takes them, they are dropped, or ctx ends.
func (s Subscription) Deliver(ctx context.Context, events ...Event) (Delivery, error) {
	contentType, body := s.payload(events)
	expiry := time.Now().Add(eventLifetime)
	var d Delivery
	for time.Now().Before(expiry) {
		header := s.header("Notification", d.Attempts)
		header.Set("Content-Type", contentType)
		s.authorize(header)
		// No answer is one more reason to try again, and shows as status 0.
		reply, _ := s.send(ctx, http.MethodPost, header, body)
		d = Delivery{Attempts: d.Attempts + 1, Status: reply.Status}
		switch d.Status {
		case http.StatusOK, http.StatusCreated, http.StatusAccepted, http.StatusNonAuthoritativeInfo, http.StatusNoContent:
			return d, nil
		case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusRequestEntityTooLarge:
			return d, fmt.Errorf("%w: status %d", ErrDropped, d.Status)
		}
		select {
		case <-time.After(d.retryDelay()):
		case <-ctx.Done():
			return d, ctx.Err()
		}
	}
	return d, fmt.Errorf("%w: not taken within %s", ErrDropped, eventLifetime)
}

func (d Delivery) retryDelay() time.Duration {
	schedule := [...]time.Duration{
		10 * time.Second, 30 * time.Second, time.Minute, 5 * time.Minute, 10 * time.Minute,
		30 * time.Minute, time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour,
	}
	delay := schedule[min(d.Attempts, len(schedule))-1]
	switch d.Status {
	case http.StatusRequestTimeout:
		return max(delay, 2*time.Minute)
	case http.StatusServiceUnavailable:
		return max(delay, 30*time.Second)
	}
	return delay
}

func (s Subscription) payload(events []Event) (contentType string, body []byte) {
	objects := make([]json.RawMessage, len(events))
	for i, e := range events {
		objects[i] = e.JSON(s.Schema)
	}
	switch {
	case s.Schema == EventGridSchema:
		return jsonType, encode(objects)
	case s.Batched || len(objects) != 1:
		return "application/cloudevents-batch+json; charset=utf-8", encode(objects)
	}
	return "application/cloudevents+json; charset=utf-8", objects[0]
}

// Handshake asks for the endpoint's consent in the way that the schema selects,
// and returns an error if Event Grid would not create the subscription.
func (s Subscription) Handshake(ctx context.Context) error {
	if s.Schema == CloudEventSchema {
		return s.askOptions(ctx)
	}
	return s.askValidation(ctx)
}

func (s Subscription) askOptions(ctx context.Context) error {
	header := http.Header{}
	header.Set("WebHook-Request-Origin", gridOrigin)
	header.Set("WebHook-Request-Rate", "120")
	if s.HeadersOnHandshake {
		s.authorize(header)
	}
	reply, err := s.send(ctx, http.MethodOptions, header, nil)
	if err != nil {
		return fmt.Errorf("handshake: %w", err)
	}
	if origin := reply.Header.Get("WebHook-Allowed-Origin"); origin != gridOrigin && origin != "*" {
		return fmt.Errorf("handshake: status %d does not allow the origin %s", reply.Status, gridOrigin)
	}
	if reply.Header.Get("WebHook-Allowed-Rate") == "" {
		return errors.New("handshake: a rate was asked for and none is allowed")
	}
	return nil
}

func (s Subscription) askValidation(ctx context.Context) error {
	const code = "9B4E07C1-52DA-4F83-A6D0-3C71E8F2B945"
	type validation struct {
		Code string `json:"validationCode"`
		URL  string `json:"validationUrl"`
	}
	header := s.header("SubscriptionValidation", 0)
	header.Set("Content-Type", jsonType)
	if s.HeadersOnHandshake {
		s.authorize(header)
	}
	reply, err := s.send(ctx, http.MethodPost, header, encode([]gridEvent[validation]{{
		ID:              "0e6d93a4-7c25-48b1-9f3e-d2a85c10b76f",
		Topic:           vaultResourceID("any"),
		Type:            "Microsoft.EventGrid.SubscriptionValidationEvent",
		Time:            eventTime(time.Now()),
		Data:            validation{Code: code, URL: "https://rp." + gridOrigin + ":553/validate?id=" + code},
		DataVersion:     "2",
		MetadataVersion: "1",
	}}))
	if err != nil {
		return fmt.Errorf("handshake: %w", err)
	}
	if reply.Status != http.StatusOK {
		return fmt.Errorf("handshake: status %d, not 200", reply.Status)
	}
	var answer struct {
		Code string `json:"validationResponse"`
	}
	if json.Unmarshal(reply.Body, &answer) != nil || answer.Code != code {
		return errors.New("handshake: the reply lacks the validation code")
	}
	return nil
}

func (s Subscription) header(eventType string, earlierAttempts int) http.Header {
	header := http.Header{}
	header.Set("Aeg-Event-Type", eventType)
	header.Set("Aeg-Subscription-Name", "WOBUMP")
	header.Set("Aeg-Delivery-Count", strconv.Itoa(earlierAttempts))
	header.Set("Aeg-Metadata-Version", "1")
	if s.Schema == EventGridSchema {
		header.Set("Aeg-Data-Version", "1")
	}
	return header
}

func (s Subscription) authorize(header http.Header) {
	if s.Entra != nil {
		header.Set("Authorization", "Bearer "+s.Entra())
	}
	switch {
	case s.Token == "":
	case s.Carrier == InBearer:
		header.Set("Authorization", "BEARER "+s.Token)
	case s.Carrier == InHeader:
		header.Set("X-Wobump-Token", s.Token)
	}
}

func (s Subscription) send(ctx context.Context, method string, header http.Header, body []byte) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, responseDeadline)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, s.URL, bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	req.Header = header
	if s.Token != "" && s.Carrier == InQuery {
		query := req.URL.Query()
		query.Set("token", s.Token)
		req.URL.RawQuery = query.Encode()
	}
	resp, err := s.Client.Do(req)
	if err != nil {
		return Reply{}, err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if err != nil {
		return Reply{}, err
	}
	return Reply{Status: resp.StatusCode, Header: resp.Header, Body: answer}, nil
}

// Attempt is one try of [Subscription.Deliver], for a caller that decides on the next itself. It
// returns the endpoint's status.
func (s Subscription) Attempt(ctx context.Context, events ...Event) (int, error) {
	contentType, body := s.payload(events)
	header := s.header("Notification", 0)
	header.Set("Content-Type", contentType)
	s.authorize(header)
	reply, err := s.send(ctx, http.MethodPost, header, body)
	return reply.Status, err
}
