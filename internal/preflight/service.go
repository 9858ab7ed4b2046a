package preflight

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/wobump/wobump/internal/remote"
)

const (
	retries = 3
	// A running server shares the rate limit, so throttling is no sign of an outage and gets more retries.
	throttledRetries = 10
	longestWait      = time.Minute
	// A service counts as down once failuresUntilDown calls have used up their retries, with no answer to any call meanwhile.
	failuresUntilDown = 3
)

// A service is HCP Terraform, or one vault. Once it is down, calls fail at once, so that an outage
// is not waited for at each of 2,000 secrets.
type service struct {
	firstWait time.Duration

	mu                sync.Mutex
	answers, failures int
	down              *remote.Failure
}

func newService(limits Limits) *service { return &service{firstWait: limits.PollInterval / 2} }

// retry makes a call, and repeats it a few times while its failure is temporary.
func retry[T any](ctx context.Context, s *service, call func() (T, error)) (result T, f *remote.Failure) {
	answers, down := s.state()
	for try := 0; ; try++ {
		if ctx.Err() != nil {
			return result, errInterrupted
		}
		if down != nil {
			return result, down
		}
		result, err := call()
		if f = asFailure(err); f == nil || !f.Temporary() {
			s.answered()
			return result, f
		}
		outOfRetries := try >= throttledRetries || try >= retries && f.Kind != remote.Throttled
		if outOfRetries && ctx.Err() == nil {
			s.gaveUp(answers, f)
			return result, f
		}
		sleep(ctx, min(longestWait, max(f.RetryAfter, s.firstWait<<min(try, retries))))
	}
}

func asFailure(err error) *remote.Failure {
	if f, ok := errors.AsType[*remote.Failure](err); ok || err == nil {
		return f
	}
	return &remote.Failure{Cause: err.Error()}
}

func (s *service) state() (answers int, down *remote.Failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.answers, s.down
}

func (s *service) answered() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers, s.failures, s.down = s.answers+1, 0, nil
}

// gaveUp counts a call that has used up its retries. It does not count if another call was answered meanwhile, because the
// service is then up.
func (s *service) gaveUp(answersBefore int, f *remote.Failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answers != answersBefore {
		return
	}
	if s.failures++; s.failures >= failuresUntilDown {
		s.down = f
	}
}
