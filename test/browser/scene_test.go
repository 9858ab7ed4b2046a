//go:build full

package browser

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/test/built"
)

var settings = sandbox.TeamSettings("operator", "orders") + sandbox.TerraformSettings + "log: {format: json}\ndefaults: {debounce: 10ms, retries: 0}\n"

var (
	orders  = sandbox.Binding{Vault: "kv-shop", Name: "db-password", Workspace: "orders", Variable: "db_version", Address: "postgresql_role.orders"}
	reports = sandbox.Binding{Vault: "kv-shop", Name: "db-password", Workspace: "reports", Variable: "db_version", Address: "postgresql_role.reports"}
	mail    = sandbox.Binding{Vault: "kv-shop", Name: "mail-key", Workspace: "mail", Variable: "key_version", Address: "postgresql_role.mail"}
)

// A scene is a server whose bindings are healthy and adopted.
type scene struct {
	*sandbox.Sandbox
	tb     testing.TB
	server *sandbox.Server
	page   string // its address
}

// newScene binds orders, reports and mail, and any more that it is given.
func newScene(t *testing.T, more ...sandbox.Binding) *scene {
	t.Helper()
	world := quickWorld()
	fleet := append(sandbox.Fleet{orders, reports, mail}, more...)
	for _, b := range fleet {
		b.AddTo(world)
	}
	return serve(t, world, fleet)
}

func quickWorld() *sim.World {
	const quick = 50 * time.Millisecond
	return sim.New(sim.Options{PlanDuration: quick, ApplyDuration: quick, StepDuration: quick})
}

// serve starts a server that binds a fleet, which the world has already.
func serve(t *testing.T, world *sim.World, fleet sandbox.Fleet) *scene {
	t.Helper()
	s := start(t, world, settings+fleet.YAML())
	_, err := s.server.AwaitAdoption(t.Context())
	must(t, err)
	return s
}

// start starts a server with a configuration, and does not wait for its bindings to be healthy.
func start(t *testing.T, world *sim.World, configuration string) *scene {
	t.Helper()
	box, err := sandbox.NewWith(t.Context(), built.Binary(t, "server"), world, configuration)
	must(t, err)
	t.Cleanup(func() {
		for _, violation := range world.Violations() {
			t.Errorf("violation: %s", violation)
		}
		must(t, box.Close())
	})
	// Its context outlasts the test's, so that the tabs close before their server goes.
	server, err := box.Start(chromium)
	must(t, err)
	return &scene{box, t, server, server.URL + "/"}
}

func (s *scene) operator() *tab {
	s.tb.Helper()
	return signedIn(s.tb, s.page, s.APIToken)
}

// change gives a secret a new version, and returns the rotation once that has ended or waits for a person.
func (s *scene) change(b sandbox.Binding, want api.State) api.Rotation {
	s.tb.Helper()
	version := s.ChangeSecret(b)
	must(s.tb, s.server.Announce(s.tb.Context(), version))
	var found api.Rotation
	must(s.tb, s.server.Await(s.tb.Context(), "a rotation that is "+string(want), func() (bool, error) {
		rotations, err := s.server.Rotations(s.tb.Context(), b)
		for _, r := range rotations {
			if r.Workspace == b.Workspace && r.SecretVersion == version.ID && r.State == want {
				found = r
			}
		}
		return found.ID != "", err
	}))
	return found
}

func (s *scene) hold(b sandbox.Binding) api.Rotation {
	s.tb.Helper()
	s.World.Workspace(b.Workspace).AddResource(sim.Resource{Address: "azurerm_subnet.main", Drift: "address_prefixes"})
	return s.change(b, api.StateHeld)
}

// fail leaves a rotation that a retry will land.
func (s *scene) fail(b sandbox.Binding) api.Rotation {
	s.tb.Helper()
	s.World.Workspace(b.Workspace).FailApplies(sim.ApplyFailure{Times: 1})
	return s.change(b, api.StateFailed)
}

func (s *scene) freeze(workspace, reason string) (id string) {
	s.tb.Helper()
	reply, err := s.server.Client.CreateFreezeWithResponse(s.tb.Context(), api.FreezeRequest{Workspace: &workspace, Reason: reason})
	must(s.tb, err)
	if reply.JSON201 == nil {
		s.tb.Fatalf("freezing: %s", reply.Body)
	}
	return reply.JSON201.ID
}

// reconfigure edits the configuration, and has the server read it.
func (s *scene) reconfigure(old, replacement string) {
	s.tb.Helper()
	text, err := os.ReadFile(s.ConfigFile)
	must(s.tb, err)
	must(s.tb, os.WriteFile(s.ConfigFile, []byte(strings.Replace(string(text), old, replacement, 1)), 0o600))
	must(s.tb, s.server.Signal(syscall.SIGHUP))
}

// wantSent checks that a binding's resource has the secret's newest version.
func (s *scene) wantSent(b sandbox.Binding) {
	s.tb.Helper()
	versions := s.World.Vault(b.Vault).Versions(b.Name)
	if got, want := s.World.Workspace(b.Workspace).LastSend(b.Address).SecretVersion, versions[len(versions)-1].ID; got != want {
		s.tb.Errorf("%s was sent version %q, want %s", b.Address, got, want)
	}
}

// A faultyProxy serves the page under a prefix, and can spoil the server's replies.
type faultyProxy struct {
	page  string
	spoil atomic.Pointer[replyFault]
}

// A replyFault changes a reply, or loses it by returning an error.
type replyFault struct{ edit func(*http.Response) error }

func (s *scene) behindProxy() *faultyProxy {
	s.tb.Helper()
	target, err := url.Parse(s.server.URL)
	must(s.tb, err)
	f, proxy := &faultyProxy{}, httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(reply *http.Response) error {
		if spoil := f.spoil.Load(); spoil != nil {
			return spoil.edit(reply)
		}
		return nil
	}
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) {
		http.Error(w, "<h1>Bad Gateway</h1>", http.StatusBadGateway)
	}
	listener := httptest.NewServer(http.StripPrefix("/tools/wobump", proxy))
	s.tb.Cleanup(listener.Close)
	f.page = listener.URL + "/tools/wobump/"
	return f
}
