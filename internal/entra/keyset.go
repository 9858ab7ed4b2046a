package entra

import (
	"context"
	"crypto/rsa"
	"errors"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"
)

const (
	// freshFor is how long keys are used before they are fetched again, so also how long a withdrawn one works.
	freshFor = time.Hour
	// usableFor is how long keys go on working while Entra cannot be reached.
	usableFor = 24 * time.Hour
	// retryAfter is how long after a failed fetch a token with a known key is verified without another.
	retryAfter = time.Minute

	// Anybody can make up a key id, so fetches are limited.
	fetchEvery = 10 * time.Second
	fetchBurst = 3
)

var errNotFetched = errors.New("the token's signing key is unknown, and Entra was asked for its keys too recently to ask again")

// A keySet keeps the keys of one source. Only a token that needs them makes it fetch.
type keySet struct {
	source source
	log    *zap.Logger

	fetches singleflight.Group
	limit   *rate.Limiter
	known   atomic.Pointer[snapshot]
}

// A snapshot is what the fetches so far have found. It is never changed.
type snapshot struct {
	published
	fetchedAt time.Time
	// failure is that of the last fetch, if it failed.
	failure  error
	failedAt time.Time
}

func newKeySet(from source, log *zap.Logger) *keySet {
	s := &keySet{source: from, log: log, limit: rate.NewLimiter(rate.Every(fetchEvery), fetchBurst)}
	s.known.Store(&snapshot{})
	return s
}

// find returns a key, and the issuer that it signs for.
func (s *keySet) find(ctx context.Context, id string) (key *rsa.PublicKey, issuer string, err error) {
	known, fetched := s.known.Load(), false
	if known.key(id) == nil || known.needsFetch() {
		_, _, _ = s.fetches.Do("", func() (any, error) {
			fetched = s.fetch(ctx)
			return nil, nil
		})
		known = s.known.Load()
	}
	switch key := known.key(id); {
	case key != nil:
		return key, known.issuer, nil
	case known.failure != nil:
		return nil, "", known.failure
	case !fetched:
		// The key may be newer than any fetch that began before this token came.
		return nil, "", errNotFetched
	default:
		return nil, "", errUnknownKey
	}
}

// fetch reports whether it has fetched the keys. Others wait for it, so it goes on if its own caller leaves.
func (s *keySet) fetch(ctx context.Context) bool {
	if !s.limit.Allow() {
		return false
	}
	found, err := s.source.fetch(context.WithoutCancel(ctx))
	if err == nil {
		s.known.Store(&snapshot{published: found, fetchedAt: time.Now()})
		return true
	}
	kept := *s.known.Load()
	kept.failure, kept.failedAt = err, time.Now()
	s.known.Store(&kept)
	if kept.usable() {
		s.log.Warn("Entra's signing keys could not be refreshed, so wobump keeps using the keys that it has",
			zap.Time("until", kept.fetchedAt.Add(usableFor)), zap.Error(err))
	}
	return false
}

func (s *snapshot) usable() bool { return time.Since(s.fetchedAt) < usableFor }

func (s *snapshot) needsFetch() bool {
	return time.Since(s.fetchedAt) >= freshFor && time.Since(s.failedAt) >= retryAfter
}

func (s *snapshot) key(id string) *rsa.PublicKey {
	if !s.usable() {
		return nil
	}
	return s.keys[id]
}
