//go:build full

// Package leadership runs replicas on a real PostgreSQL inside the test's own process, where the
// race detector and the search for leaked goroutines can see them.
package leadership

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/app"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/postgres"
)

const (
	webhookToken = "planted-webhook-token"
	apiToken     = "planted-api-token"
	workspaces   = 6
	settings     = `
terraform: {organization: acme, token: {env: TFE_TOKEN}, poll_interval: 50ms, rate_limit: 1000}
webhook: {tokens: [{env: WEBHOOK}]}
api: {tokens: [{name: oncall, role: operator, env: API}]}
defaults: {debounce: 0s}
bindings:
`
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type cluster struct {
	*testing.T
	world                *sim.World
	configFile, database string
	client               *http.Client
	replicas             []*replica
	// caller is the replica that called out last.
	caller atomic.Pointer[replica]
}

type replica struct {
	cluster *cluster
	url     string
	reloads chan os.Signal
	stop    func()
}

func (r *replica) RoundTrip(req *http.Request) (*http.Response, error) {
	r.cluster.caller.Store(r)
	return r.cluster.world.RoundTrip(req)
}

func newCluster(t *testing.T, database string) *cluster {
	const quick = 50 * time.Millisecond
	c := &cluster{
		T: t, configFile: filepath.Join(t.TempDir(), "wobump.yaml"), database: database,
		world:  sim.New(sim.Options{Unlimited: true, PlanDuration: quick, ApplyDuration: quick, StepDuration: quick}),
		client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}},
	}
	text := []byte(settings)
	for i := range workspaces {
		name := fmt.Sprint("app-", i)
		c.world.Vault("kv-prod").SetWith(name, sim.VersionSpec{Age: time.Hour})
		c.world.AddWorkspace(sim.WorkspaceSpec{
			Name: name, Variables: []sim.Variable{{Key: "v", Value: "1"}},
			Resources: []sim.Resource{{Address: "postgresql_role.app", Variable: "v", Version: 1, Secret: "kv-prod/" + name}},
		})
		text = fmt.Appendf(text, "- {secret: kv-prod/%s, workspace: %[1]s, variable: v}\n", name)
	}
	must(t, os.WriteFile(c.configFile, text, 0o600))
	return c
}

func (c *cluster) start() {
	env := c.world.Env()
	env["WEBHOOK"], env["API"] = webhookToken, apiToken
	listener, err := new(net.ListenConfig).Listen(c.Context(), "tcp", "127.0.0.1:0")
	must(c.T, err)
	r := &replica{cluster: c, url: "http://" + listener.Addr().String(), reloads: make(chan os.Signal)}
	server, err := app.New(c.Context(), app.Options{
		ConfigFile: c.configFile, Flags: config.Flags{Database: c.database}, Log: io.Discard, Transport: r, Listener: listener,
		LookupEnv: func(name string) (string, bool) { value, ok := env[name]; return value, ok },
	})
	must(c.T, err)
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- server.Run(ctx, r.reloads) }()
	r.stop = func() {
		cancel()
		c.replicas = slices.DeleteFunc(c.replicas, func(other *replica) bool { return other == r })
		must(c.T, errors.Join(<-stopped, server.Close()))
	}
	c.replicas = append(c.replicas, r)
}

// changeAll sends each event to one replica, which also reloads.
func (c *cluster) changeAll() {
	for i := range workspaces {
		r := c.replicas[i%len(c.replicas)]
		r.reloads <- syscall.SIGHUP
		grid := sim.Subscription{Client: c.client, URL: r.url + "/webhooks/eventgrid", Token: webhookToken}
		_, err := grid.Deliver(c.Context(), c.world.Vault("kv-prod").Set(fmt.Sprint("app-", i)).Event())
		must(c.T, err)
	}
}

// await returns once every binding has a status, and its resource has had so many changes.
func (c *cluster) await(status api.Status, changes int) {
	c.Helper()
	client, err := api.NewClientWithResponses(c.replicas[0].url, api.WithHTTPClient(c.client), api.WithToken(apiToken))
	must(c.T, err)
	for deadline := time.After(time.Minute); ; {
		res, err := client.ListBindingsWithResponse(c.Context(), nil)
		must(c.T, err)
		if page := res.JSON200; page != nil && len(page.Bindings) == workspaces && !slices.ContainsFunc(page.Bindings, func(b api.Binding) bool {
			ws := c.world.Workspace(b.Workspace)
			return b.Status != status || len(ws.Sends()) != changes || ws.Variable("v").Value != fmt.Sprint(1+changes)
		}) {
			return
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-deadline:
			c.Fatalf("the bindings did not become %s after %d changes: %s", status, changes, res.Body)
		}
	}
}

func TestEachChangeLandsOnceThroughTakeovers(t *testing.T) {
	db, err := postgres.Start(t.Context(), "../../.tools/real/postgresql")
	must(t, err)
	defer db.Close()
	url, err := db.CreateDatabase(t.Context())
	must(t, err)
	c := newCluster(t, url)
	defer func() {
		for len(c.replicas) > 0 {
			c.replicas[0].stop()
		}
	}()
	for range 3 {
		c.start()
	}
	c.await(api.StatusAdopted, 0)

	for round, upset := range []func(){
		func() {},
		func() { c.caller.Load().stop() },
		func() {
			db.Crash()
			must(t, db.Restart(t.Context()))
		},
		func() { c.start(); c.caller.Load().stop() },
	} {
		c.changeAll()
		upset()
		c.await(api.StatusCurrent, round+1)
	}
	if violations := c.world.Violations(); len(violations) > 0 {
		t.Error(violations)
	}
}
