package metrics

import (
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// A Definition describes one metric, to Prometheus and in docs/reference/metrics.md.
type Definition struct {
	Name, Type, Help string
	Labels           []string
	// Stored is set if the value is read from the database, and so is the same on every replica.
	Stored bool
}

// Definitions returns those of all metrics but the process's own.
func Definitions() []Definition { return slices.Clone(definitions) }

// definitions is complete once the package's variables are initialized.
var definitions []Definition

// Each type of metric has a Go type, so that none can be served as another type than it is documented with.
type (
	gaugeDefinition     Definition
	counterDefinition   Definition
	histogramDefinition Definition
)

func define(d Definition) Definition {
	definitions = append(definitions, d)
	return d
}

func defineStored(name, help string, labels ...string) gaugeDefinition {
	return gaugeDefinition(define(Definition{Name: name, Type: "gauge", Help: help, Labels: labels, Stored: true}))
}

func defineGauge(name, help string, labels ...string) gaugeDefinition {
	return gaugeDefinition(define(Definition{Name: name, Type: "gauge", Help: help, Labels: labels}))
}

func defineCounter(name, help string, labels ...string) counterDefinition {
	return counterDefinition(define(Definition{Name: name, Type: "counter", Help: help, Labels: labels}))
}

func defineHistogram(name, help string, labels ...string) histogramDefinition {
	return histogramDefinition(define(Definition{Name: name, Type: "histogram", Help: help, Labels: labels}))
}

func (d gaugeDefinition) desc() *prometheus.Desc {
	return prometheus.NewDesc(d.Name, d.Help, d.Labels, nil)
}

func (d gaugeDefinition) options() prometheus.GaugeOpts {
	return prometheus.GaugeOpts{Name: d.Name, Help: d.Help}
}

func (d counterDefinition) register(with promauto.Factory) *prometheus.CounterVec {
	return with.NewCounterVec(prometheus.CounterOpts{Name: d.Name, Help: d.Help}, d.Labels)
}

func (d histogramDefinition) register(with promauto.Factory, buckets ...float64) *prometheus.HistogramVec {
	return with.NewHistogramVec(prometheus.HistogramOpts{Name: d.Name, Help: d.Help, Buckets: buckets}, d.Labels)
}
