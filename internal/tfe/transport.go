package tfe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/remote"
)

const (
	maxReplySize  = 64 << 20
	maxErrorSize  = 16 << 10
	maxDetailSize = 300
)

// A transport carries every call to the API. It keeps the rate limits and sets the token. It turns
// each refusal into an error before go-tfe sees it, because go-tfe would repeat a 429 for up to half
// an hour, or exit the process if it cannot parse that reply's header.
type transport struct {
	options Options
	limits  *limits
}

func newTransport(options Options) *transport {
	return &transport{options: options, limits: newLimits(options.RateLimit)}
}

func (t *transport) token() (string, error) {
	token, err := t.options.Token.Value()
	if err != nil {
		return "", &remote.Failure{Kind: remote.Throttled, Cause: "reading the token: " + err.Error()}
	}
	return token, nil
}

// RoundTrip implements http.RoundTripper.
func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	// go-tfe pings when it is set up, and installs a limiter of its own from the answer.
	if req.URL.Path == "/api/v2/ping" {
		return &http.Response{StatusCode: http.StatusNoContent, Header: http.Header{}, Body: http.NoBody, Request: req}, nil
	}
	res, err := t.send(req)
	if err != nil {
		return nil, err
	}
	if isRedirect(res) {
		// go-tfe would send the token after it, or take it for success if it leads nowhere.
		defer res.Body.Close()
		return nil, &remote.Failure{Cause: "the server answered with a redirect; check terraform.address"}
	}
	res.Body = http.MaxBytesReader(nil, res.Body, maxReplySize)
	return res, nil
}

// send makes one request, and returns a success or a redirect.
func (t *transport) send(req *http.Request) (*http.Response, error) {
	token, err := t.token()
	if err != nil {
		return nil, err
	}
	if err := t.limits.wait(req); err != nil {
		return nil, err
	}
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("User-Agent", t.options.UserAgent)
	res, err := t.options.Transport.RoundTrip(req)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, err
	case err != nil:
		return nil, &remote.Failure{Cause: err.Error()}
	case res.StatusCode < http.StatusBadRequest:
		return res, nil
	}
	defer res.Body.Close()
	if current, _ := t.token(); res.StatusCode == http.StatusUnauthorized && current != token {
		return nil, &remote.Failure{Kind: remote.Throttled, Cause: "the token was replaced during the call"}
	}
	return nil, refusal(req, res)
}

func isRedirect(res *http.Response) bool { return res.StatusCode >= http.StatusMultipleChoices }

func refusal(req *http.Request, res *http.Response) *remote.Failure {
	f := &remote.Failure{Cause: fmt.Sprintf("HTTP %d", res.StatusCode)}
	switch res.StatusCode {
	case http.StatusUnauthorized:
		f.Kind = remote.Denied
	case http.StatusForbidden, http.StatusNotFound:
		f.Kind = remote.Forbidden
	case http.StatusConflict:
		f.Kind = remote.Conflict
	case http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusRequestEntityTooLarge:
		f.Kind = remote.Refused
		// Only here is the server's text kept: elsewhere it could repeat a variable's value.
		if req.URL.Path == "/api/v2/runs" {
			f.Cause += detail(res.Body)
		}
		// HCP Terraform has no code for this refusal, which follows each upload for a moment.
		if strings.Contains(f.Cause, "still being processed") {
			f.Kind = remote.NotReady
		}
	case http.StatusTooManyRequests:
		f.Kind = remote.Throttled
		if seconds, err := strconv.ParseFloat(res.Header.Get("X-RateLimit-Reset"), 64); err == nil && seconds > 0 {
			f.RetryAfter = time.Duration(min(seconds, time.Hour.Seconds()) * float64(time.Second))
		}
	}
	return f
}

func detail(body io.Reader) string {
	var reply struct {
		Errors []struct {
			Title  string `json:"title"`
			Detail string `json:"detail"`
		} `json:"errors"`
	}
	if json.NewDecoder(io.LimitReader(body, maxErrorSize)).Decode(&reply) != nil || len(reply.Errors) == 0 {
		return ""
	}
	return " " + phrase.Quote(fmt.Sprintf("%.*s", maxDetailSize, strings.Trim(reply.Errors[0].Title+": "+reply.Errors[0].Detail, ": ")))
}
