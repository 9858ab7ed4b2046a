package tfe

import (
	"context"
	"net/http"
	"path"
	"time"

	"golang.org/x/time/rate"

	"github.com/wobump/wobump/internal/remote"
)

const (
	// HCP Terraform allows 30 run lists in a minute. The burst and a minute's refill add up to that.
	listBurst    = 10
	listsAMinute = 20
	maxListWait  = 5 * time.Second
	// listsForRotations are the run lists that calls of low priority leave unused.
	listsForRotations = 5
	// maxLowWait is how long such a call waits for room. It leaves half of the call's time for the answer.
	maxLowWait = callTimeout / 2

	// The engine may begin a step only while no more calls than this wait for the rate limit. At half
	// a call the limit is fully used, but by so few steps that none waits long enough to time out.
	shortQueue  = 0.5
	urgentQueue = 8
)

// limits keeps the calls within HCP Terraform's rate limits.
type limits struct {
	calls, lists *rate.Limiter
	// steps spaces out the engine's steps, so that one's first call is counted before the next is admitted.
	steps *rate.Limiter
	// lowCalls and lowLists each admit one call of low priority at a time, in the order of their arrival.
	lowCalls, lowLists chan struct{}
}

func newLimits(callsASecond float64) *limits {
	return &limits{
		calls:    rate.NewLimiter(rate.Limit(callsASecond), 1),
		steps:    rate.NewLimiter(rate.Limit(callsASecond), 1),
		lists:    rate.NewLimiter(rate.Every(time.Minute/listsAMinute), listBurst),
		lowCalls: make(chan struct{}, 1),
		lowLists: make(chan struct{}, 1),
	}
}

// Admit implements engine.Terraform. Only calls that wait for the rate limit count, and not those
// that wait for a reply, so a slow workspace does not delay the others.
func (c *Client) Admit(urgent bool) time.Duration {
	l, queue := c.transport.limits, shortQueue
	if urgent {
		queue = urgentQueue
	}
	if lacking := max(-queue-l.calls.Tokens(), 1-l.steps.Tokens()); lacking > 0 {
		return timeFor(lacking, l.calls)
	}
	l.steps.Reserve()
	return 0
}

// wait returns once there is room for a request.
func (l *limits) wait(req *http.Request) error {
	ctx := req.Context()
	listsRuns, _ := path.Match("/api/v2/workspaces/*/runs", req.URL.Path)
	if !remote.HasLowPriority(ctx) {
		return l.take(ctx, listsRuns)
	}
	turn := l.lowCalls
	if listsRuns {
		turn = l.lowLists
	}
	ctx, cancel := context.WithTimeout(ctx, maxLowWait)
	defer cancel()
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
		if (!listsRuns || waitUntilLeft(ctx, l.lists, listsForRotations)) && waitUntilLeft(ctx, l.calls, 0) {
			return l.take(req.Context(), listsRuns)
		}
	case <-ctx.Done():
	}
	return &remote.Failure{Kind: remote.Throttled, Cause: "rotations are using all the calls that the rate limits allow"}
}

// take joins the queue of each limit that a call counts against.
func (l *limits) take(ctx context.Context, listsRuns bool) error {
	if l.calls.Wait(ctx) != nil {
		return &remote.Failure{Kind: remote.Throttled, Cause: "terraform.rate_limit allows no more calls for now"}
	}
	if !listsRuns {
		return nil
	}
	// This limit comes last. Otherwise lists that had passed it could wait for the other, and then be
	// sent together. The wait is brief, since the engine stores a longer one and comes back.
	ctx, cancel := context.WithTimeout(ctx, maxListWait)
	defer cancel()
	if l.lists.Wait(ctx) != nil {
		return &remote.Failure{Kind: remote.Throttled, Cause: "only 30 run lists are allowed in a minute", RetryAfter: maxListWait}
	}
	return nil
}

// waitUntilLeft waits until a limiter has room for a call, and for some spare ones after it. It takes no place in the
// limiter's queue, so every other call goes first. It reports false if the context ends before.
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
