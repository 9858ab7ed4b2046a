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
	// A live server draws on the same rate limit, so being throttled is no sign of an outage.
	throttledRetries = 10
	longestWait      = time.Minute
	// strikesToGiveUp is how many calls must use up their retries, with no answer to any call
	// meanwhile, before a service is taken to be down.
	strikesToGiveUp = 3
)

// A service is HCP Terraform, or one vault. Once it is down, calls fail at once, so that an outage
// is not waited for at each of 2,000 secrets.
type service struct {
	firstWait time.Duration

	mu               sync.Mutex
	answers, strikes int
	down             *remote.Failure
}

func newService(limits Limits) *service { return &service{firstWait: limits.PollInterval / 2} }

// ask makes a call, and repeats it a few times while it fails for a reason that should pass.
func ask[T any](ctx context.Context, s *service, call func() (T, error)) (result T, f *remote.Failure) {
	answers, down := s.state()
	for try := 0; ; try++ {
		if ctx.Err() != nil {
			return result, errInterrupted
		}
		if down != nil {
			return result, down
		}
		result, err := call()
		if f = failure(err); f == nil || !f.Temporary() {
			s.answered()
			return result, f
		}
		if ctx.Err() == nil && (try >= throttledRetries || try >= retries && f.Kind != remote.Throttled) {
			s.strike(answers, f)
			return result, f
		}
		sleep(ctx, min(longestWait, max(f.RetryAfter, s.firstWait<<min(try, retries))))
	}
}

func failure(err error) *remote.Failure {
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
	s.answers, s.strikes, s.down = s.answers+1, 0, nil
}

// strike takes the last failure of a call, and the count of answers from before its first.
func (s *service) strike(answersBefore int, f *remote.Failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answers != answersBefore {
		return
	}
	if s.strikes++; s.strikes >= strikesToGiveUp {
		s.down = f
	}
}
