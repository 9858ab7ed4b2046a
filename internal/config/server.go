package config

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"time"
)

// overrides beat the file's values. Each is nil unless it is set.
type overrides struct {
	listen, database, address, organization *node
}

// server reads all but the bindings, and what needs a look at the host.
func (l *loader) server(root *node, over overrides) *Config {
	log, terraform, azure := root.get("log"), root.get("terraform"), root.get("azure")
	fullPlans := terraform.get("full_plans")
	listen := l.listen(cmp.Or(over.listen, root.get("listen")))
	return &Config{
		Listen:        listen,
		MetricsListen: l.metricsListen(root.get("metrics_listen"), listen),
		Log: Log{
			Level:  log.get("level").textOr("info"),
			Format: log.get("format").textOr("auto"),
		},
		SweepInterval: l.interval(root.get("sweep_interval"), 5*time.Minute),
		CheckInterval: l.interval(root.get("check_interval"), time.Hour),
		Retention:     l.interval(root.get("retention"), 400*24*time.Hour),
		StuckAfter:    l.duration(root.get("stuck_after"), 2*time.Minute),
		Terraform: Terraform{
			Address:      l.address(cmp.Or(over.address, terraform.get("address"))),
			Organization: l.organization(root, cmp.Or(over.organization, terraform.get("organization"))),
			PollInterval: l.interval(terraform.get("poll_interval"), 2*time.Second),
			RateLimit:    terraform.get("rate_limit").numberOr(28),
			MaxRuns:      terraform.get("max_runs").countOr(10),
			FullPlans:    fullPlans.usable() && fullPlans.truth,
		},
		Azure: Azure{
			Cloud:      cloud(azure.get("cloud")),
			Credential: azure.get("credential").textOr("environment"),
		},
	}
}

// cloud is empty after a fault.
func cloud(n *node) string {
	if n == nil {
		return "public"
	}
	return n.textOr("")
}

func (l *loader) address(n *node) string {
	const remedy = "write only the scheme and host, such as https://app.terraform.io"
	switch u, err := url.Parse(n.textOr("https://app.terraform.io")); {
	case err != nil || u.Scheme != "https" || u.Hostname() == "":
		l.reject(n, "it is not an https URL", remedy)
	case strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" || u.User != nil:
		l.reject(n, "the URL has a path, a query or a user", remedy)
	default:
		return "https://" + strings.ToLower(u.Host)
	}
	return ""
}

var organizationName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// organization is empty after a fault.
func (l *loader) organization(root, n *node) string {
	switch {
	case n == nil && l.purpose == ToRead:
		l.warn(root.placeOf("terraform", "organization"), "it is missing", "write the organization's name here, unless the server has TFE_ORGANIZATION")
	case n == nil:
		l.report(root.placeOf("terraform", "organization"), "it is missing", "write the organization's name here, or set TFE_ORGANIZATION")
	case !organizationName.MatchString(n.text):
		l.reject(n, "it is not an organization's name", "use only letters, digits, - and _")
	}
	return n.textOr("")
}
