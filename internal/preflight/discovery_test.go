package preflight_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/wobump/wobump/internal/clients"
	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/preflight"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/sim"
)

const day = 24 * time.Hour

// consumer adds a workspace that was applied ten days ago, and takes a secret of its own name that is older than that.
func (s *scene) consumer(name string, settings sim.Settings) *sim.Workspace {
	ws := s.world.AddWorkspace(sim.WorkspaceSpec{
		Name: name, Code: sending(`"` + name + `"`), Settings: settings,
		Variables: []sim.Variable{{Key: "v", Value: "1"}, {Key: "unused", Value: "planted-variable"}},
		Resources: []sim.Resource{{Address: role, Variable: "v", Version: 1, Secret: "kv-prod/" + name}},
	})
	ws.CreatedAgo(10 * day)
	s.world.Vault("kv-prod").SetWith(name, sim.VersionSpec{Age: 30 * day})
	return ws
}

func (s *scene) newDiscovery() preflight.Discovery {
	terraform := s.terraform()
	return preflight.Discovery{
		Terraform: terraform, Reader: clients.Reader(terraform), Vault: s.newCheck().Vault, Limits: limits, Progress: quietly,
		Scope: discover.Scope{Organization: sim.Organization, Address: sim.TerraformAddress, CreatedAt: time.Now()},
	}
}

// discovered returns "workspace step" for each use, with its delivery if it has one.
func (s *scene) discovered(ctx context.Context, d preflight.Discovery) (uses []string) {
	report := must(d.Run(ctx))
	if text := must(json.Marshal(report)); strings.Contains(string(text), "planted") {
		s.Errorf("the report holds a secret: %s", text)
	}
	for _, u := range report.Uses {
		uses = append(uses, strings.TrimSpace(fmt.Sprint(u.Workspace, " ", u.Step, " ", u.Delivery)))
	}
	return uses
}

// readingOnly fails the test at any request but a GET of what a discovery needs, none of which is state.
type readingOnly struct{ *scene }

var discoveryRoutes = regexp.MustCompile(`^/(api/v2/(organizations/acme/(workspaces|projects)|workspaces/[^/]+/(vars|varsets|runs)|` +
	`configuration-versions/[^/]+/download|runs/[^/]+|plans/[^/]+/json-output-redacted)|api/registry/v1/modules/.*|v1/object/[^/]+)$`)

func (r readingOnly) RoundTrip(req *http.Request) (*http.Response, error) {
	asksForState := strings.Contains(req.URL.RawQuery, "state") || strings.Contains(req.URL.RawQuery, "outputs")
	if req.Method != http.MethodGet || !discoveryRoutes.MatchString(req.URL.Path) || asksForState {
		r.Errorf("it sent %s %s", req.Method, req.URL)
	}
	return r.world.RoundTrip(req)
}

func TestADiscoveryOnlyReadsAndSaysWhoIsBehind(t *testing.T) {
	play(t, func(s *scene) {
		s.transport = readingOnly{s}
		for name, changedAgo := range map[string]time.Duration{"behind": day, "delivered": 20 * day, "plans-lost": 20 * day, "runs-down": 20 * day} {
			s.consumer(name, sim.Settings{})
			s.world.Vault("kv-prod").SetWith(name, sim.VersionSpec{Age: changedAgo})
		}
		s.consumer("unchanged", sim.Settings{})
		s.consumer("vault-denies", sim.Settings{})
		s.world.Workspace("plans-lost").Configure(func(set *sim.Settings) { set.RedactedPlan = sim.NeverServed })
		s.world.Inject(sim.Fault{Op: sim.OpListRuns, Subject: "runs-down", Hook: sim.Status(http.StatusBadGateway)})
		s.world.Inject(sim.Fault{Op: sim.OpReadRun, Subject: "delivered", Times: 1, Hook: sim.Status(http.StatusBadGateway)})
		s.world.Inject(sim.Fault{Op: sim.OpListVersions, Subject: "kv-prod/vault-denies", Hook: sim.Status(http.StatusForbidden)})

		d := s.newDiscovery()
		d.Scope.CheckedBehind, d.Scope.Selection.Projects = true, []string{"default project"}
		equal(s, "the uses", s.discovered(s.Context(), d), []string{
			"behind bind behind", "delivered bind current", "plans-lost bind unknown", "runs-down bind unchecked", "unchanged bind current", "vault-denies bind unchecked",
		})
		for _, call := range s.world.Calls(sim.OpListRuns) {
			if call.Subject == "behind" || call.Subject == "unchanged" {
				s.Errorf("it listed the runs of %s, which it did not need", call.Subject)
			}
		}
	})
}

func TestADiscoveryTakesThreeCallsForEachWorkspace(t *testing.T) {
	play(t, func(s *scene) {
		source := s.world.PublishModule("role/postgresql", "1.0.0", sending(`"db"`))
		for _, name := range []string{"a", "b", "c"} {
			s.world.AddWorkspace(sim.WorkspaceSpec{Name: name, Code: sim.Files{"main.tf": "variable \"v\" {}\nmodule \"m\" {\nsource = \"" + source + "\"\nv = var.v\n}"}})
		}
		s.world.AddWorkspace(sim.WorkspaceSpec{Name: "empty", Settings: sim.Settings{NoConfiguration: true}})
		equal(s, "the uses", s.discovered(s.Context(), s.newDiscovery()), []string{"a bind", "b bind", "c bind"})
		const list, module = 1, 2
		equal(s, "the calls to the API", len(s.world.Calls())-len(s.world.Calls(sim.OpReadArchive)), list+module+3*3)
	})
}

func TestADiscoveryGoesOnAfterABadWorkspace(t *testing.T) {
	play(t, func(s *scene) {
		for _, name := range []string{"download-down", "good", "throttled", "variables-down"} {
			s.consumer(name, sim.Settings{})
		}
		s.consumer("local", sim.Settings{ExecutionMode: "local"})
		s.consumer("no-syntax", sim.Settings{}).Upload(sim.Files{"main.tf": `password = "planted`})
		s.world.Inject(sim.Fault{Op: sim.OpDownloadConfiguration, Subject: "download-down", Hook: sim.Status(http.StatusBadGateway)})
		s.world.Inject(sim.Fault{Op: sim.OpListVariables, Subject: "variables-down", Hook: sim.Status(http.StatusBadGateway)})
		s.world.Inject(sim.Fault{Subject: "throttled", Times: 5, Hook: sim.Status(http.StatusTooManyRequests)})
		equal(s, "the uses", s.discovered(s.Context(), s.newDiscovery()), []string{
			"download-down unread", "good bind", "local unread", "no-syntax unread", "throttled bind", "variables-down unread",
		})
	})
}

func TestCodeThatMigrateCannotRewriteIsStillReported(t *testing.T) {
	play(t, func(s *scene) {
		literal := strings.Replace(sending(`"db"`)["main.tf"], "var.v", "3", 1)
		asUTF16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(literal))
		s.consumer("utf-8", sim.Settings{}).Upload(sim.Files{"main.tf": literal})
		s.consumer("utf-16", sim.Settings{}).Upload(sim.Files{"main.tf": asUTF16})
		equal(s, "the uses", s.discovered(s.Context(), s.newDiscovery()), []string{"utf-16 manual", "utf-8 migrate"})
	})
}

func TestAnInterruptedDiscoveryLeavesTheRestUnread(t *testing.T) {
	for _, op := range []sim.Op{sim.OpListVariableSets, sim.OpDownloadConfiguration} {
		playAs(t, string(op), func(s *scene) {
			s.consumer("a", sim.Settings{})
			ctx, interrupt := context.WithCancel(s.Context())
			s.before(op, interrupt)
			equal(s, "the uses", s.discovered(ctx, s.newDiscovery()), []string{"a unread"})
		})
	}
}

func TestADiscoveryWithoutTheWholeListFails(t *testing.T) {
	for want, fault := range map[string]sim.Fault{
		"check the address and the network": {Op: sim.OpListWorkspaces, Hook: sim.Status(http.StatusBadGateway)},
		"does not accept the token":         {Op: sim.OpListWorkspaces, Hook: sim.Status(http.StatusUnauthorized)},
		"the organization is named acme":    {Op: sim.OpListWorkspaces, Hook: sim.Status(http.StatusNotFound)},
		"listing the projects":              {Op: sim.OpListProjects, Hook: sim.Status(http.StatusBadGateway)},
		"listing the workspaces: HTTP 502":  {Op: sim.OpListWorkspaces, Skip: 1, Hook: sim.Status(http.StatusBadGateway)},
	} {
		playAs(t, want, func(s *scene) {
			s.consumer("a", sim.Settings{})
			s.world.Inject(fault)
			d := s.newDiscovery()
			d.Scope.Selection.Projects = []string{"Default Project"}
			if _, err := d.Run(s.Context()); err == nil || !strings.Contains(err.Error(), want) {
				s.Errorf("got the error %v", err)
			}
		})
	}
}

func TestADiscoveryIsNarrowedByHCPTerraformsFilters(t *testing.T) {
	play(t, func(s *scene) {
		for name, settings := range map[string]sim.Settings{
			"app-wanted":     {Project: "Pay", Tags: []string{"azure", "env=prod"}},
			"app-elsewhere":  {Project: "Shop", Tags: []string{"azure", "env=prod"}},
			"app-no-name":    {Project: "Pay", Tags: []string{"env=prod"}},
			"app-dev":        {Project: "Pay", Tags: []string{"azure", "env=dev"}},
			"named-uniquely": {Project: "Pay", Tags: []string{"azure", "env=prod"}},
		} {
			s.consumer(name, settings)
		}
		d := s.newDiscovery()
		d.Scope.Selection = discover.Selection{Workspaces: []ref.Workspace{"app-*"}, Projects: []string{"pay"}, Tags: []string{"Azure", "env=prod"}}
		equal(s, "the uses", s.discovered(s.Context(), d), []string{"app-wanted bind"})
	})
}
