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
	// HCP Terraform allows 30 run lists in a minute. A burst and a minute's refill come to that.
	listBurst     = 10
	listsAMinute  = 20
	listPatience  = 5 * time.Second
	maxReplySize  = 64 << 20
	maxErrorSize  = 16 << 10
	maxDetailSize = 300

	// A step begins when the queue for the rate limit is this short, in calls. At half a call the
	// limit is never idle, and a few steps at most share it. So each ends soon, and none times out.
	shortQueue  = 0.5
	urgentQueue = 8
)

// A gate is the one way to the API. It keeps the rate limits and sets the token, and it turns each
// refusal into an error before go-tfe sees it: go-tfe would repeat a 429 for up to half an hour, or
// exit the process over its header.
type gate struct {
	options      Options
	calls, lists *rate.Limiter
	// steps gives each step time to join the queue before the next one is judged by it.
	steps *rate.Limiter
}

func newGate(options Options) *gate {
	return &gate{
		options: options,
		calls:   rate.NewLimiter(rate.Limit(options.RateLimit), 1),
		steps:   rate.NewLimiter(rate.Limit(options.RateLimit), 1),
		lists:   rate.NewLimiter(rate.Every(time.Minute/listsAMinute), listBurst),
	}
}

// Admit implements engine.Terraform. A step that waits for an answer is not in the queue, so a slow
// workspace keeps no other out.
func (c *Client) Admit(urgent bool) time.Duration {
	g, queue := c.gate, shortQueue
	if urgent {
		queue = urgentQueue
	}
	if lacking := max(-queue-g.calls.Tokens(), 1-g.steps.Tokens()); lacking > 0 {
		return time.Duration(lacking/g.options.RateLimit*float64(time.Second)) + time.Microsecond
	}
	g.steps.Reserve()
	return 0
}

func (g *gate) token() (string, error) {
	token, err := g.options.Token.Value()
	if err != nil {
		return "", &remote.Failure{Kind: remote.Throttled, Cause: "reading the token: " + err.Error()}
	}
	return token, nil
}

// RoundTrip implements http.RoundTripper.
func (g *gate) RoundTrip(req *http.Request) (*http.Response, error) {
	// go-tfe pings when it is set up, and installs a limiter of its own from the answer.
	if req.URL.Path == "/api/v2/ping" {
		return &http.Response{StatusCode: http.StatusNoContent, Header: http.Header{}, Body: http.NoBody, Request: req}, nil
	}
	res, err := g.send(req)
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
func (g *gate) send(req *http.Request) (*http.Response, error) {
	token, err := g.token()
	if err != nil {
		return nil, err
	}
	if err := g.wait(req); err != nil {
		return nil, err
	}
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("User-Agent", g.options.UserAgent)
	res, err := g.options.Transport.RoundTrip(req)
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
func (g *gate) wait(req *http.Request) error {
	if g.calls.Wait(req.Context()) != nil {
		return &remote.Failure{Kind: remote.Throttled, Cause: "terraform.rate_limit leaves no room for it"}
	}
	if listsRuns, _ := path.Match("/api/v2/workspaces/*/runs", req.URL.Path); !listsRuns {
		return nil
	}
	// This limit comes last, since lists that had passed it would bunch up behind other calls.
	// The wait is brief: a longer one is the engine's to store.
	ctx, cancel := context.WithTimeout(req.Context(), listPatience)
	defer cancel()
	if g.lists.Wait(ctx) != nil {
		return &remote.Failure{Kind: remote.Throttled, Cause: "only 30 run lists are allowed in a minute", RetryAfter: listPatience}
	}
	return nil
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
