package main

import (
	"io/fs"

	"github.com/goccy/go-yaml"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/metrics"
)

const alertsFile = "deploy/helm/wobump/monitoring/alerts.yaml"

// ruleFile is the part of a Prometheus rule file that the page shows.
type ruleFile struct {
	Groups []struct {
		Rules []struct {
			Alert, For  string
			Labels      struct{ Severity string }
			Annotations struct{ Summary string }
		}
	}
}

func monitoring(project fs.FS) (any, error) {
	text, err := fs.ReadFile(project, alertsFile)
	if err != nil {
		return nil, err
	}
	var alerts ruleFile
	if err := yaml.Unmarshal(text, &alerts); err != nil {
		return nil, err
	}
	return struct {
		Stored, Own []metrics.Definition
		Alerts      ruleFile
	}{
		Stored: lists.Keep(metrics.Definitions(), func(d metrics.Definition) bool { return d.Stored }),
		Own:    lists.Keep(metrics.Definitions(), func(d metrics.Definition) bool { return !d.Stored }),
		Alerts: alerts,
	}, nil
}
