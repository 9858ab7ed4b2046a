package metrics

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/status"
)

const (
	// readTimeout ends before a scrape's default timeout, so that the other metrics still arrive.
	readTimeout = 8 * time.Second
	// A reading is reused for reuseFactor times as long as it took, up to maxReuse. A small database is then read for each
	// scrape, and frequent scrapes cannot keep a large one busy.
	reuseFactor = 20
	maxReuse    = 30 * time.Second
)

// A Store has the figures that outlast a process, and are the same on every replica.
type Store interface {
	Totals(ctx context.Context, sweepInterval time.Duration) (*status.Totals, error)
	CountUses(ctx context.Context) (status.UseCounts, error)
	WorkspacesDue(ctx context.Context) (int, error)
	Backlog(ctx context.Context, channel string) (engine.Backlog, error)
	Token(ctx context.Context, organization string) (record.Token, error)
}

// Watch adds the figures that are read from the database at each scrape.
func (m *Metrics) Watch(store Store, sweepInterval time.Duration, organizations, channels []string) {
	m.registry.MustRegister(&storeCollector{store: store, sweepInterval: sweepInterval, organizations: organizations, channels: channels, log: m.log})
}

type storeCollector struct {
	store         Store
	sweepInterval time.Duration
	organizations []string
	channels      []string
	log           *zap.Logger

	mu sync.Mutex
	// last is nil if the database could not be read.
	last       *reading
	freshUntil time.Time
}

type reading struct {
	totals        *status.Totals
	uses          status.UseCounts
	workspacesDue int
	tokens        map[string]record.Token
	backlogs      map[string]engine.Backlog
}

func (*storeCollector) Describe(out chan<- *prometheus.Desc) {
	out <- databaseUp.desc()
	out <- sweepInterval.desc()
	for _, d := range definitions {
		if d.Stored {
			out <- gaugeDefinition(d).desc()
		}
	}
}

func (sc *storeCollector) Collect(out chan<- prometheus.Metric) {
	gauge := func(d gaugeDefinition, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(d.desc(), prometheus.GaugeValue, value, labels...)
	}
	r, now := sc.cachedReading(), time.Now()
	age := func(since time.Time) float64 { return max(0, now.Sub(cmp.Or(since, now)).Seconds()) }

	gauge(sweepInterval, sc.sweepInterval.Seconds())
	if gauge(databaseUp, oneIf(r != nil)); r == nil {
		return
	}
	for status, n := range r.totals.Bindings {
		gauge(bindings, float64(n), string(status))
	}
	for result, n := range r.totals.Code {
		gauge(bindingsByCode, float64(n), string(result))
	}
	for _, status := range code.UseStatuses() {
		gauge(uses, float64(r.uses.ByStatus[status]), string(status))
	}
	gauge(missedUses, float64(r.uses.Missed))
	for c, n := range r.totals.Rotations {
		gauge(rotations, float64(n), string(c.State), string(c.Reason))
	}
	gauge(oldestBehind, age(r.totals.BehindSince))
	gauge(oldestDue, age(r.totals.DueSince))
	collectSecrets(gauge, r.totals.Secrets, now)
	gauge(freezes, float64(r.totals.Freezes))
	gauge(lastSweep, float64(cmp.Or(r.totals.SweptAt, now).Unix()))
	gauge(workspacesDue, float64(r.workspacesDue))
	for organization, token := range r.tokens {
		if !token.ExpiresAt.IsZero() {
			gauge(tokenExpiry, float64(token.ExpiresAt.Unix()), organization)
		}
	}
	for channel, backlog := range r.backlogs {
		gauge(notices, float64(backlog.Notices), channel)
		gauge(oldestNotice, age(backlog.Since), channel)
	}
}

func (sc *storeCollector) cachedReading() *reading {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	if began := time.Now(); !began.Before(sc.freshUntil) {
		var err error
		if sc.last, err = sc.read(); err != nil {
			sc.log.Warn("the database could not be read for the metrics", zap.Error(err))
		}
		sc.freshUntil = time.Now().Add(min(reuseFactor*time.Since(began), maxReuse))
	}
	return sc.last
}

func (sc *storeCollector) read() (_ *reading, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	r := &reading{tokens: map[string]record.Token{}, backlogs: map[string]engine.Backlog{}}
	if r.totals, err = sc.store.Totals(ctx, sc.sweepInterval); err != nil {
		return nil, err
	}
	if r.uses, err = sc.store.CountUses(ctx); err != nil {
		return nil, err
	}
	if r.workspacesDue, err = sc.store.WorkspacesDue(ctx); err != nil {
		return nil, err
	}
	for _, organization := range sc.organizations {
		if r.tokens[organization], err = sc.store.Token(ctx, organization); err != nil {
			return nil, err
		}
	}
	for _, channel := range sc.channels {
		if r.backlogs[channel], err = sc.store.Backlog(ctx, channel); err != nil {
			return nil, err
		}
	}
	return r, nil
}
