// Package metrics reports the server's work to Prometheus.
//
// Every name begins with wobump_. A label's values are the server's own words or a channel's name,
// never a secret's or a workspace's, so the number of series does not grow with the bindings. Series
// that an alert or a panel relies on start at zero, since Prometheus sees no increase in one that appears.
package metrics

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/rotation"
)

// Metrics are those of one server.
type Metrics struct {
	registry *prometheus.Registry
	log      *zap.Logger

	stored, ignored, unreadable prometheus.Counter
	workErrors                  prometheus.Counter
	requests                    *prometheus.CounterVec
	transitions                 *prometheus.CounterVec
	toApplied                   *prometheus.HistogramVec
	calls                       *prometheus.CounterVec
	callTimes                   *prometheus.HistogramVec
	reloadOK, reloadedAt        prometheus.Gauge
}

// Options are what the metrics say of the server itself.
type Options struct {
	Version, Commit string
	// Leads reports whether this replica does the work.
	Leads func() bool
	Log   *zap.Logger
}

// New returns metrics that have counted nothing.
func New(o Options) *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry(), log: o.Log}
	m.registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{Namespace: "wobump"}))
	with := promauto.With(m.registry)

	with.NewGaugeVec(buildInfo.options(), buildInfo.Labels).WithLabelValues(o.Version, o.Commit).Set(1)
	with.NewGaugeFunc(leader.options(), func() float64 { return oneIf(o.Leads()) })
	m.reloadOK, m.reloadedAt = with.NewGauge(reloadOK.options()), with.NewGauge(reloadedAt.options())
	m.workErrors = workErrors.register(with).WithLabelValues()

	byResult := events.register(with)
	m.stored, m.ignored, m.unreadable = byResult.WithLabelValues("stored"), byResult.WithLabelValues("ignored"), byResult.WithLabelValues("unreadable")
	m.requests = requests.register(with)

	m.transitions = transitions.register(with)
	for _, c := range record.Conditions() {
		m.transitions.WithLabelValues(string(c.State), string(c.Reason))
	}
	m.toApplied = toApplied.register(with, 15, 30, 60, 120, 300, 600, 1800, 3600, 4*3600, 24*3600)
	for _, trigger := range record.Triggers() {
		m.toApplied.WithLabelValues(string(trigger))
	}

	m.calls = calls.register(with)
	m.callTimes = callTimes.register(with, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30)
	for _, destination := range destinations {
		m.callTimes.WithLabelValues(string(destination))
		for _, result := range results {
			m.calls.WithLabelValues(string(destination), result)
		}
	}
	return m
}

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// Server returns a server for /metrics alone.
func (m *Metrics) Server() *http.Server {
	errorLog := zap.NewStdLog(m.log)
	routes := http.NewServeMux()
	// The reply is about 20 KiB, which is not worth the memory that compression takes.
	routes.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{ErrorLog: errorLog, MaxRequestsInFlight: 8, DisableCompression: true}))
	return &http.Server{
		Handler: routes, ErrorLog: errorLog, MaxHeaderBytes: 16 << 10,
		ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
	}
}

// Events counts the events of one acknowledged delivery.
func (m *Metrics) Events(stored, ignored, unreadable int) {
	m.stored.Add(float64(stored))
	m.ignored.Add(float64(ignored))
	m.unreadable.Add(float64(unreadable))
}

// Requests returns the counter of one route's answers with a status, and creates it if it is new. The route is a pattern, or
// empty if none matched.
func (m *Metrics) Requests(route string, status int) prometheus.Counter {
	return m.requests.WithLabelValues(cmp.Or(route, "none"), strconv.Itoa(status))
}

// CountingErrors returns a log whose errors are counted as those of the work.
func (m *Metrics) CountingErrors(log *zap.Logger) *zap.Logger {
	return log.WithOptions(zap.Hooks(func(entry zapcore.Entry) error {
		if entry.Level >= zap.ErrorLevel {
			m.workErrors.Inc()
		}
		return nil
	}))
}

// Reloaded records whether the configuration could be loaded.
func (m *Metrics) Reloaded(ok bool) {
	if m.reloadOK.Set(oneIf(ok)); ok {
		m.reloadedAt.SetToCurrentTime()
	}
}

// Committed counts what a transaction has done to its rotations.
func (m *Metrics) Committed(tx *rotation.Transaction) {
	for _, move := range tx.Moves {
		m.transitions.WithLabelValues(string(move.State), string(move.Reason)).Inc()
		if r := move.Rotation; move.State == record.Applied {
			m.toApplied.WithLabelValues(string(r.Trigger)).Observe(r.FinishedAt.Sub(r.ChangedAt).Seconds())
		}
	}
}
