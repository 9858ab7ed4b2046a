package metrics

import (
	"net/http"
	"time"
)

// A Destination is a service that the server calls. The label is not named service, since the
// Prometheus Operator sets one of that name.
type Destination string

// The destinations.
const (
	Terraform    Destination = "terraform"
	KeyVault     Destination = "key_vault"
	Entra        Destination = "entra"
	Notification Destination = "notification"
)

const (
	callOK         = "ok"
	callRefused    = "refused"
	callThrottled  = "throttled"
	callFailed     = "failed"
	callUnanswered = "unanswered"
)

var (
	destinations = []Destination{Terraform, KeyVault, Entra, Notification}
	results      = []string{callOK, callRefused, callThrottled, callFailed, callUnanswered}
)

// Transport counts the calls that pass it as calls to a destination.
func (m *Metrics) Transport(destination Destination, next http.RoundTripper) http.RoundTripper {
	return transport{m, string(destination), next}
}

type transport struct {
	metrics     *Metrics
	destination string
	next        http.RoundTripper
}

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	began := time.Now()
	res, err := t.next.RoundTrip(req)
	t.metrics.callTimes.WithLabelValues(t.destination).Observe(time.Since(began).Seconds())
	t.metrics.calls.WithLabelValues(t.destination, t.result(req, res, err)).Inc()
	return res, err
}

func (t transport) result(req *http.Request, res *http.Response, err error) string {
	switch {
	case err != nil:
		return callUnanswered
	case res.StatusCode == http.StatusTooManyRequests:
		return callThrottled
	case res.StatusCode >= http.StatusInternalServerError:
		return callFailed
	case t.destination == string(KeyVault) && res.StatusCode == http.StatusUnauthorized && req.Header.Get("Authorization") == "":
		// The SDK first calls without a token to get the vault's challenge, so this 401 is no refusal.
		return callOK
	case res.StatusCode >= http.StatusBadRequest:
		return callRefused
	}
	return callOK
}
