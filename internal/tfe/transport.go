package tfe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/wobump/wobump/internal/remote"
)

const (
	// HCP Terraform allows 30 run lists in a minute. The burst and a minute's refill add up to that.
	listBurst    = 10
	listsAMinute = 20
	// listsForRotations are the lists that calls of low priority leave unused.
	listsForRotations = 5
	maxListWait       = 5 * time.Second
	maxReplySize      = 64 << 20
	maxErrorSize      = 16 << 10
	maxDetailSize     = 300

	// The engine may begin a step only while no more calls than this wait for the rate limit. At half
	// a call the limit is fully used, but by so few steps that none waits long enough to time out.
	shortQueue  = 0.5
	urgentQueue = 8
)

// A transport carries every call to the API. It keeps the rate limits and sets the token. It turns
// each refusal into an error before go-tfe sees it, because go-tfe would repeat a 429 for up to half
// an hour, or exit the process if it cannot parse that reply's header.
type transport struct {
	options      Options
	calls, lists *rate.Limiter
	// steps spaces out the engine's steps, so that one's first call is counted before the next is admitted.
	steps *rate.Limiter
}

func newTransport(options Options) *transport {
	return &transport{
		options: options,
		calls:   rate.NewLimiter(rate.Limit(options.RateLimit), 1),
		steps:   rate.NewLimiter(rate.Limit(options.RateLimit), 1),
		lists:   rate.NewLimiter(rate.Every(time.Minute/listsAMinute), listBurst),
	}
}

// Admit implements engine.Terraform. Only calls that wait for the rate limit count, and not those
// that wait for a reply, so a slow workspace does not delay the others.
func (c *Client) Admit(urgent bool) time.Duration {
	t, queue := c.transport, shortQueue
	if urgent {
		queue = urgentQueue
	}
	if lacking := max(-queue-t.calls.Tokens(), 1-t.steps.Tokens()); lacking > 0 {
		return timeFor(lacking, t.calls)
	}
	t.steps.Reserve()
	return 0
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
	if err := t.wait(req); err != nil {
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
	return nil, refusal(req, res)
}

// wait returns once there is room under the rate limits.
func (t *transport) wait(req *http.Request) error {
	ctx := req.Context()
	listsRuns, _ := path.Match("/api/v2/workspaces/*/runs", req.URL.Path)
	if remote.HasLowPriority(ctx) {
		if listsRuns && !waitUntilLeft(ctx, t.lists, listsForRotations) || !waitUntilLeft(ctx, t.calls, 0) {
			return &remote.Failure{Kind: remote.Throttled, Cause: "rotations leave no room for it under the rate limits"}
		}
	}
	if t.calls.Wait(ctx) != nil {
		return &remote.Failure{Kind: remote.Throttled, Cause: "terraform.rate_limit leaves no room for it"}
	}
	if !listsRuns {
		return nil
	}
	// This limit comes last. Otherwise lists that had passed it could wait for the other, and then be
	// sent together. The wait is brief, since the engine stores a longer one and comes back.
	ctx, cancel := context.WithTimeout(ctx, maxListWait)
	defer cancel()
	if t.lists.Wait(ctx) != nil {
		return &remote.Failure{Kind: remote.Throttled, Cause: "only 30 run lists are allowed in a minute", RetryAfter: maxListWait}
	}
	return nil
}

// waitUntilLeft waits until a limiter has room for a call, and for spare ones after it. It takes no place in the limiter's
// queue, so every other call goes first. It reports false if the context ends before.
func waitUntilLeft(ctx context.Context, limiter *rate.Limiter, spare float64) bool {
	for {
		lacking := spare + 1 - limiter.Tokens()
		if lacking <= 0 {
			return true
		}
		select {
		case <-time.After(timeFor(lacking, limiter)):
		case <-ctx.Done():
			return false
		}
	}
}

// timeFor returns how long a limiter takes to gain room for some calls.
func timeFor(calls float64, limiter *rate.Limiter) time.Duration {
	return time.Duration(calls/float64(limiter.Limit())*float64(time.Second)) + time.Microsecond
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
	return fmt.Sprintf(" %.*q", maxDetailSize, strings.Trim(reply.Errors[0].Title+": "+reply.Errors[0].Detail, ": "))
}
