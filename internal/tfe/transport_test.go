package tfe_test

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/tfe"
)

func TestRetryAfter(t *testing.T) {
	for reset, want := range map[string]time.Duration{
		"0.25": 250 * time.Millisecond, "59": 59 * time.Second, "1900000000": time.Hour, "Inf": time.Hour,
		"": 0, "soon": 0, "NaN": 0, "-3": 0,
	} {
		playAs(t, reset, func(s *scene) {
			s.inject(sim.OpCreateRun, sim.Answer(http.StatusTooManyRequests, "", "X-RateLimit-Reset", reset))
			equal(s, s.fails(calls[sim.OpCreateRun](s), remote.Throttled).RetryAfter, want)
			equal(s, len(s.world.Calls()), 1)
		})
	}
}

// served returns how many calls were served, and fails the test if one got a 429.
func (s *scene) served(op sim.Op) int {
	s.Helper()
	for _, c := range s.world.Calls() {
		if c.Status == http.StatusTooManyRequests {
			s.Fatalf("a 429 for %q at %s", c.Op, c.Time)
		}
	}
	return len(s.world.Calls(op))
}

func TestTheRateLimitPreventsA429(t *testing.T) {
	play(t, func(s *scene) {
		run := s.settled(s.createRun())
		start := time.Now()
		var callers sync.WaitGroup
		for range 70 {
			callers.Go(func() { equal(s, calls[sim.OpReadWorkspace](s), nil) })
			callers.Go(func() { equal(s, errOf(s.plan(run)), nil) })
		}
		callers.Wait()
		equal(s, s.served(sim.OpReadWorkspace), 70)
		equal(s, time.Since(start).Round(time.Second), 140/28*time.Second)
	})
}

func TestACallWithoutRoomIsNotSent(t *testing.T) {
	play(t, func(s *scene) {
		s.connect(func(o *tfe.Options) { o.RateLimit = 0.01 })
		s.createRun()
		s.fails(calls[sim.OpCreateRun](s), remote.Throttled)
		equal(s, len(s.world.Calls()), 1)
	})
}

func TestTheListLimitPreventsA429(t *testing.T) {
	for name, backlog := range map[string]int{"alone": 0, "behind other calls": 40} {
		playAs(t, name, func(s *scene) {
			s.connect(func(o *tfe.Options) { o.RateLimit = 2 })
			var callers sync.WaitGroup
			for range backlog {
				callers.Go(func() { equal(s, calls[sim.OpReadWorkspace](s), nil) })
			}
			time.Sleep(time.Millisecond)
			end := time.Now().Add(2 * time.Minute)
			for range 20 {
				callers.Go(func() {
					for time.Now().Before(end) {
						if err := calls[sim.OpListRuns](s); err != nil {
							time.Sleep(5 * time.Second)
						}
					}
				})
			}
			callers.Wait()
			if lists := s.served(sim.OpListRuns); lists < 40 {
				s.Errorf("only %d lists in two minutes", lists)
			}
		})
	}
}

func TestALongWaitForAListIsLeftToTheCaller(t *testing.T) {
	play(t, func(s *scene) {
		const callers = 12
		results := make(chan error)
		for range callers {
			go func() { results <- calls[sim.OpListRuns](s) }()
		}
		for range callers {
			if err := <-results; err != nil {
				equal(s, s.fails(err, remote.Throttled).RetryAfter, 5*time.Second)
			}
		}
		equal(s, s.served(sim.OpListRuns), callers-1)
	})
}

func TestOnlyARefusedRunKeepsTheServersText(t *testing.T) {
	refuse := func(detail string) sim.Hook {
		return sim.Answer(http.StatusUnprocessableEntity, `{"errors": [{"title": "invalid", "detail": "`+detail+`"}]}`)
	}
	tests := []struct {
		name         string
		op           sim.Op
		detail, want string
	}{
		{"a run", sim.OpCreateRun, `no\nway`, `creating the run: HTTP 422 "invalid: no way"`},
		{"at length", sim.OpCreateRun, strings.Repeat("x", 999), `creating the run: HTTP 422 "invalid: ` + strings.Repeat("x", 291) + `"`},
		{"a variable", sim.OpUpdateVariable, "planted-value", "writing the variable: HTTP 422"},
	}
	for _, tt := range tests {
		playAs(t, tt.name, func(s *scene) {
			s.inject(tt.op, refuse(tt.detail))
			equal(s, s.fails(calls[tt.op](s), remote.Refused).Cause, tt.want)
		})
	}
}

func TestHeadersOfAPost(t *testing.T) {
	play(t, func(s *scene) {
		var header http.Header
		s.intercept(func(req *http.Request) (*http.Response, error) {
			header = req.Header
			return s.world.RoundTrip(req)
		})
		s.createRun()
		// An Idempotency-Key among them would let net/http repeat the request.
		equal(s, header, http.Header{
			"Accept": {"application/vnd.api+json"}, "Content-Type": {"application/vnd.api+json"},
			"Authorization": {"Bearer " + sim.TerraformToken}, "User-Agent": {"wobump/test"},
		})
	})
}

func TestCallsOfLowPriorityLeaveRunListsToOthers(t *testing.T) {
	play(t, func(s *scene) {
		list := func(ctx context.Context, times int) time.Duration {
			start := time.Now()
			for range times {
				_, _, err := s.client.Runs(ctx, s.ws.ID(), 1)
				equal(s, err, nil)
			}
			return time.Since(start).Round(time.Second)
		}
		equal(s, list(remote.WithLowPriority(s.Context()), 15), 30*time.Second)
		equal(s, list(s.Context(), 5), 0)
	})
}

func TestACallOfLowPriorityGoesLast(t *testing.T) {
	play(t, func(s *scene) {
		var callers sync.WaitGroup
		for range 20 {
			callers.Go(func() { equal(s, calls[sim.OpReadWorkspace](s), nil) })
		}
		synctest.Wait()
		callers.Go(func() { equal(s, errOf(s.client.Variables(remote.WithLowPriority(s.Context()), s.ws.ID())), nil) })
		synctest.Wait()
		equal(s, calls[sim.OpReadWorkspace](s), nil)
		callers.Wait()
		equal(s, s.world.Calls()[21].Op, sim.OpListVariables)
	})
}
