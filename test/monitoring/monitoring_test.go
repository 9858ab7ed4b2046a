//go:build full

// Package monitoring holds the metrics, the alert rules and the dashboard against the real promtool and a live server.
package monitoring

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/test/built"
)

const (
	root      = "../.."
	rulesFile = root + "/deploy/helm/wobump/monitoring/alerts.yaml"
	casesFile = "testdata/alerts_test.yaml"
)

func TestMain(m *testing.M) { built.Main(m, root) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func promtool(t *testing.T, stdin string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), root+"/.tools/real/promtool", args...)
	cmd.Stdin = strings.NewReader(stdin)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("promtool %s: %v\n%s", strings.Join(args, " "), err, output)
	}
}

type rule struct {
	Alert, Expr string
	Annotations struct {
		RunbookURL string `yaml:"runbook_url"`
	}
}

func rules(t *testing.T) []rule {
	t.Helper()
	var file struct{ Groups []struct{ Rules []rule } }
	must(t, yaml.Unmarshal([]byte(read(t, rulesFile)), &file))
	if len(file.Groups) != 1 || len(file.Groups[0].Rules) == 0 {
		t.Fatalf("want one group of rules, got %+v", file)
	}
	return file.Groups[0].Rules
}

// queries returns the dashboard's queries, as Grafana would send them.
func queries(t *testing.T) (all []string) {
	t.Helper()
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	must(t, json.Unmarshal([]byte(read(t, root+"/deploy/helm/wobump/monitoring/dashboard.json")), &dashboard))
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			all = append(all, strings.NewReplacer("$__rate_interval", "5m", "$namespace", ".*", "$job", ".*").Replace(target.Expr))
		}
	}
	if len(all) == 0 {
		t.Fatal("the dashboard has no query")
	}
	return all
}

func TestRulesPassTheirUnitTests(t *testing.T) {
	promtool(t, "", "check", "rules", "--lint-fatal", rulesFile)
	promtool(t, "", "test", "rules", casesFile)
}

func TestEachAlertIsTestedAndLinksToItsRemedy(t *testing.T) {
	cases, page := read(t, casesFile), read(t, root+"/docs/monitoring.md")
	for _, r := range rules(t) {
		if !strings.Contains(cases, r.Alert) {
			t.Errorf("%s has no case in %s", r.Alert, casesFile)
		}
		if !strings.HasSuffix(r.Annotations.RunbookURL, "/docs/monitoring.md#"+strings.ToLower(r.Alert)) || !strings.Contains(page, "\n### "+r.Alert+"\n") {
			t.Errorf("%s links to %q, which is not its section", r.Alert, r.Annotations.RunbookURL)
		}
	}
}

func TestTheDashboardsQueriesParse(t *testing.T) {
	text := []byte("groups:\n- name: dashboard\n  rules:\n")
	for i, query := range queries(t) {
		text = fmt.Appendf(text, "  - {record: query_%d, expr: %q}\n", i, query)
	}
	file := filepath.Join(t.TempDir(), "queries.yaml")
	must(t, os.WriteFile(file, text, 0o600))
	promtool(t, "", "check", "rules", file)
}

// The server has only asked when its token expires, so whatever is found here is there from the start.
func TestLiveMetricsAreSoundAndHaveAllThatIsQueried(t *testing.T) {
	world := sim.New(sim.Options{})
	world.ExpireTerraformToken(time.Now().AddDate(2, 0, 0))
	box, err := sandbox.NewWith(t.Context(), built.Binary(t, "server"), world, sandbox.TerraformSettings+`
metrics_listen: 127.0.0.1:0
notifications: [{type: slack, url: {env: SLACK_URL}}]
bindings: []
`)
	must(t, err)
	defer func() { must(t, box.Close()) }()
	box.Env = append(box.Env, "SLACK_URL=https://slack.example/unused")
	server, err := box.Start(t.Context())
	must(t, err)
	var page string
	for deadline := time.Now().Add(time.Minute); !strings.Contains(page, "token_expiry") && time.Now().Before(deadline); {
		page, err = server.Metrics(t.Context())
		must(t, err)
	}

	promtool(t, page, "check", "metrics")
	series := slices.DeleteFunc(slices.Collect(strings.Lines(page)), func(line string) bool { return line[0] == '#' })
	t.Logf("%d series in %d bytes", len(series), len(page))
	for _, line := range series {
		if !strings.HasPrefix(line, "wobump_") {
			t.Errorf("a metric is not wobump's: %s", line)
		}
		if operatorLabel.MatchString(line) {
			t.Errorf("a scrape would rename a label of %s", line)
		}
	}
	all := queries(t)
	for _, r := range rules(t) {
		all = append(all, r.Expr)
	}
	for _, query := range all {
		for _, lacking := range lacks(series, query) {
			t.Errorf("no series has %s, which this needs: %s", lacking, query)
		}
	}
	const misspelt = `sum by (stat) (wobump_binding + wobump_rotations{state=~"held|hold", job="x"})`
	if got, want := lacks(series, misspelt), []string{"wobump_binding", `wobump_rotations{state="hold"}`, "the label stat"}; !slices.Equal(got, want) {
		t.Errorf("a misspelt query lacks %q, want %q", got, want)
	}
}

var (
	selector = regexp.MustCompile(`(wobump_\w+)(?:\{(.*?)\})?`)
	matcher  = regexp.MustCompile(`(\w+)=~?"(.*?)"`)
	grouping = regexp.MustCompile(`by \((.*?)\)`)
	// operatorLabel finds a label that the Prometheus Operator gives each target.
	operatorLabel = regexp.MustCompile(`[{,](container|endpoint|instance|job|namespace|pod|service)="`)
	// A query may use these labels of the Prometheus Operator, although the server does not export them.
	targetLabels = []string{"namespace", "job"}
)

// lacks returns the metrics, the labels and the labels' values that a query names and no series has.
func lacks(series []string, query string) (lacking []string) {
	var selected []string
	for _, s := range selector.FindAllStringSubmatch(query, -1) {
		own := strings.Join(slices.DeleteFunc(slices.Clone(series), func(line string) bool { return line[:strings.IndexAny(line, "{ ")] != s[1] }), "")
		if selected = append(selected, own); own == "" {
			lacking = append(lacking, s[1])
		}
		for _, m := range matcher.FindAllStringSubmatch(s[2], -1) {
			for value := range strings.SplitSeq(m[2], "|") {
				if pair := fmt.Sprintf("%s=%q", m[1], value); !slices.Contains(targetLabels, m[1]) && !strings.Contains(own, pair) {
					lacking = append(lacking, s[1]+"{"+pair+"}")
				}
			}
		}
	}
	for _, g := range grouping.FindAllStringSubmatch(query, -1) {
		for label := range strings.SplitSeq(g[1], ", ") {
			if !slices.Contains(targetLabels, label) && !strings.Contains(strings.Join(selected, ""), label+`="`) {
				lacking = append(lacking, "the label "+label)
			}
		}
	}
	return lacking
}
