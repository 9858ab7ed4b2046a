// Package leader chooses the one replica that does the work.
//
// Leadership is a lease in the database, and only the database's clock says when it has run out.
// Each claim begins a term with a higher epoch. Two things keep a leader whose term is over from
// doing harm:
//
//   - Each of its transactions checks the term, so it can store nothing. Every outside write follows
//     a commit, so it can begin none.
//   - It counts the lease from before it asked for it, and stops calling out with time to spare.
//     [Candidate.Leads] reads the clock, so that holds even in the instant after a stalled process wakes.
//
// A request that was sent just before the term ended can still arrive late. docs/reference/reliability.md says what comes of that.
package leader

import (
	"context"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
)

const (
	leaseLength = 10 * time.Second
	// stopMargin is how long before the lease's end a leader stops.
	stopMargin = 2 * time.Second
	// renewInterval lets a leader outlast six seconds without the database.
	renewInterval = 2 * time.Second
	// retryInterval is how often a follower claims, and a failed renewal is repeated.
	retryInterval = 250 * time.Millisecond
	// callTimeout gives up on a connection that has gone dead, in time to try another.
	callTimeout = 3 * time.Second
	// pauseAfterTerm gives other replicas the first chance to lead after this one's term has ended.
	pauseAfterTerm = 2 * time.Second
	// reportInterval is how often claims that keep failing are logged.
	reportInterval = time.Minute
)

// ErrNotLeading means that another replica holds the lease.
var ErrNotLeading = errors.New("another replica leads")

// A Term is one replica's hold on the lease.
type Term struct {
	// Holder tells two terms apart that share an epoch because the database was restored.
	Holder string
	Epoch  int64
}

// A Lease is the record of who leads. Its methods return ErrNotLeading if another does.
type Lease interface {
	// Claim begins a new term, if the lease has run out or is this holder's own.
	Claim(ctx context.Context, holder string, length time.Duration) (Term, error)
	// Renew makes the lease end a length of time from now, if the term is still the latest.
	Renew(ctx context.Context, term Term, length time.Duration) error
}

// A Candidate is one replica. The zero value does not lead.
type Candidate struct {
	// until is when it must stop calling out, or nil.
	until atomic.Pointer[time.Time]
}

// Leads reports whether the replica may call out at this instant.
func (c *Candidate) Leads() bool {
	until, now := c.until.Load(), time.Now()
	// The monotonic clock may stand still while a machine is suspended, and the wall clock may be set back.
	return until != nil && now.Before(*until) && now.Round(0).Before(*until)
}

// Run claims the lease whenever it can, until the context ends. For each term it calls lead, which
// must return soon after its own context has ended. The lease is then given up.
func (c *Candidate) Run(ctx context.Context, lease Lease, log *zap.Logger, lead func(context.Context, Term) error) {
	holder := rand.Text()
	for reportAt := time.Now(); ctx.Err() == nil; {
		requestedAt := time.Now()
		// A claim that is cut off may still succeed, and would then keep the others waiting.
		claimCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
		term, err := lease.Claim(claimCtx, holder, leaseLength)
		cancel()
		wait := retryInterval
		switch {
		case err == nil:
			c.extend(requestedAt)
			c.runTerm(ctx, lease, term, log.With(zap.Int64("epoch", term.Epoch)), lead)
			wait = pauseAfterTerm
		case !errors.Is(err, ErrNotLeading) && !time.Now().Before(reportAt):
			reportAt = time.Now().Add(reportInterval)
			log.Error("the leader's lease could not be claimed; this replica tries again by itself", zap.Error(err))
		}
		sleep(ctx, wait)
	}
}

func (c *Candidate) extend(requestedAt time.Time) {
	c.until.Store(new(requestedAt.Add(leaseLength - stopMargin)))
}

func (c *Candidate) runTerm(ctx context.Context, lease Lease, term Term, log *zap.Logger, lead func(context.Context, Term) error) {
	log.Info("leading")
	termCtx, end := context.WithCancelCause(ctx)
	renewalStopped := make(chan struct{})
	go func() {
		defer close(renewalStopped)
		if err := c.keepRenewing(termCtx, lease, term); termCtx.Err() == nil {
			c.until.Store(nil)
			end(err)
		}
	}()
	err := lead(termCtx, term)
	if err != nil && termCtx.Err() == nil {
		log.Error("this replica could not start leading, and tries again by itself", zap.Error(err))
	}
	end(err)
	<-renewalStopped
	c.until.Store(nil)

	// If this fails, the lease runs out by itself.
	releaseCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	_ = lease.Renew(releaseCtx, term, 0)
	if ctx.Err() != nil {
		log.Info("no longer leading")
	} else {
		log.Warn("no longer leading", zap.Error(context.Cause(termCtx)))
	}
}

// keepRenewing renews the lease until the context ends, or else returns why it could not.
func (c *Candidate) keepRenewing(ctx context.Context, lease Lease, term Term) error {
	var failure error
	for wait := renewInterval; ; {
		until := *c.until.Load()
		if sleep(ctx, min(wait, time.Until(until))); ctx.Err() != nil {
			return ctx.Err()
		}
		if !c.Leads() {
			return errors.Join(errors.New("the lease was not renewed in time"), failure)
		}
		requestedAt := time.Now()
		// The renewal is not canceled with the term, since it could then reach the database after the release.
		renewCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), min(callTimeout, time.Until(until)))
		failure = lease.Renew(renewCtx, term, leaseLength)
		cancel()
		switch {
		case failure == nil:
			c.extend(requestedAt)
			wait = renewInterval
		case errors.Is(failure, ErrNotLeading):
			return failure
		default:
			wait = retryInterval
		}
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
