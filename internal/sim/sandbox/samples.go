package sandbox

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// sampleHistory is how far back the server counts a change from before its start.
const sampleHistory = 24 * time.Hour

// samplePatience is long, because a busy machine needs a while to read the code of every sample.
const samplePatience = 2 * time.Minute

// sampleLimits are above HCP Terraform's real limits, under which the sandbox's first minute would be spent waiting.
const sampleLimits = "  rate_limit: 200\n  max_runs: 30\n"

// teamWorkspaces are those that the team's token is limited to.
const teamWorkspaces = "payments-*"

// sampleIncludes have the server take up the bindings that a person drafts by the guide.
const sampleIncludes = "include: [bindings.d/*.yaml]\n"

// newWithSamples is [New] with the sample bindings as well as the demo's, and the newcomers' workspaces.
func newWithSamples(ctx context.Context, binary string) (*Sandbox, error) {
	options := demoOptions
	options.Unlimited, options.RunSlots = true, 30
	world := newWorld(options)
	world.ExpectNewVariables()
	addSamples(world)
	if err := addNewcomers(world); err != nil {
		return nil, err
	}
	for _, ws := range world.Workspaces() {
		label(ws)
	}
	var entries strings.Builder
	for _, s := range samples {
		ws := world.Workspace(s.Workspace)
		if strings.HasPrefix(s.Address, kubernetesPrefix) {
			ws.EditResource(s.Address, func(r *sim.Resource) { r.Attribute = "data_wo_revision" })
		}
		if s.changed > 0 {
			world.Vault(s.Vault).SetWith(s.Name, sim.VersionSpec{Age: s.changed})
		}
		if s.setUp != nil {
			s.setUp(ws, s.Binding)
		}
		ws.CreatedAgo(workspaceAge)
		// A failed apply should wait for a person to retry it.
		entries.WriteString(s.Entry("retries: 0"))
	}
	settings := TeamSettings("operator", teamWorkspaces) + TerraformSettings + sampleLimits + "\n" + sampleIncludes + sampleIgnores + demoSettings + "\n" + entries.String()
	box, err := NewWith(ctx, binary, world, settings)
	if err != nil {
		return nil, err
	}
	box.Patience = samplePatience
	// An include that matches no file draws a warning from every command.
	if err := WriteFiles(box.dir, sim.Files{"bindings.d/empty.yaml": "bindings: []\n"}); err != nil {
		return nil, errors.Join(err, box.Close())
	}
	return box, nil
}

// label gives a workspace a repository of its own name, a project unless it has one, and a tag for each provider that is
// sent a secret.
func label(ws *sim.Workspace) {
	name, tags := ws.Name(), []string{}
	for _, r := range ws.Resources() {
		provider, _, _ := strings.Cut(r.Type(), "_")
		if !slices.Contains(tags, provider) {
			tags = append(tags, provider)
		}
	}
	ws.Configure(func(s *sim.Settings) {
		s.Repository, s.Project, s.Tags = sim.Organization+"/"+name, cmp.Or(s.Project, "shop"), tags
	})
}

const kubernetesPrefix = "kubernetes_secret_v1."

// A sample is one of the bindings that wobump-sandbox run adds to the demo's.
type sample struct {
	Binding
	// changed is how long before the server's start its secret got a new version; 0 if it did not.
	changed time.Duration
	setUp   workspaceSetup
	// code is set if the code is not wired as the binding says.
	code func(Binding) string
}

// A workspaceSetup makes a workspace differ from a healthy, quick one.
type workspaceSetup func(*sim.Workspace, Binding)

type sampleList []sample

var (
	producer = Binding{"kv-data", "warehouse-password", "sql-warehouse", "password_version", "", "azurerm_mssql_server.warehouse", "{every: 120d}"}
	frozen   = sampleBinding("payments-api", "kv-payments/psp-api-key")
)

// samples are the bindings of an imaginary shop. They are varied enough to fill every part of the status page.
var samples = sampleList{
	{Binding: sampleBinding("accounts", "kv-shop/accounts-db-password"), changed: 12 * time.Second},
	{Binding: sampleBinding("catalog", "kv-shop/catalog-db-password"), changed: 25 * time.Second},
	{Binding: sampleBinding("checkout", "kv-shop/checkout-db-password"), changed: 40 * time.Second},
	{Binding: sampleBinding("ingress", "kv-platform/dns-api-token"), changed: 4 * time.Minute},
	{Binding: sampleBinding("monitoring", "kv-platform/grafana-db-password"), changed: 18 * time.Second},
	{Binding: sampleBinding("inventory", "kv-shop/inventory-db-password"), changed: 9 * time.Second},
	{Binding: sampleBinding("accounts", "kv-shop/session-signing-key"), changed: 35 * time.Minute},
	{Binding: sampleBinding("catalog", "kv-shop/images-storage-key"), changed: 6 * time.Second},
	{Binding: sampleBinding("monitoring", "kv-platform/pager-routing-key"), changed: 70 * time.Second},
	// This one has its workspace to itself, so its rotation is the same in every sandbox, and the manual can show it.
	{Binding: sampleBinding("wishlist", "kv-shop/wishlist-db-password"), changed: 15 * time.Second},
	{Binding: sampleBinding("accounts", "kv-shop/oauth-client-secret")},
	{Binding: sampleBinding("checkout", "kv-shop/tax-api-key")},
	{Binding: sampleBinding("ingress", "kv-platform/waf-api-token")},
	{Binding: sampleBinding("inventory", "kv-shop/supplier-sftp-key")},

	// One secret with several consumers.
	{Binding: sampleBinding("accounts", "kv-platform/registry-token"), changed: 30 * time.Second},
	{Binding: sampleBinding("catalog", "kv-platform/registry-token")},
	{Binding: sampleBinding("checkout", "kv-platform/registry-token")},
	{Binding: sampleBinding("ingress", "kv-platform/registry-token")},
	{Binding: sampleBinding("inventory", "kv-platform/registry-token")},

	{Binding: producer},
	{Binding: sampleBinding("analytics", producer.Secret())},
	{Binding: sampleBinding("dashboards", producer.Secret())},
	{Binding: sampleBinding("etl", producer.Secret())},
	{Binding: sampleBinding("analytics", "kv-data/events-hub-key")},
	{Binding: sampleBinding("etl", "kv-data/lake-storage-key")},

	{Binding: frozen},
	{Binding: sampleBinding("payments-webhooks", frozen.Secret())},
	{Binding: sampleBinding("payments-api", "kv-payments/payments-db-password")},
	{Binding: sampleBinding("payments-ledger", "kv-payments/ledger-db-password")},

	// Held, failed, blocked and broken. A retry lands the first two.
	{Binding: sampleBinding("search", "kv-data/search-admin-key"), changed: 20 * time.Second, setUp: drifts},
	{Binding: sampleBinding("shipping", "kv-shop/shipping-db-password"), changed: 3 * time.Hour, setUp: failsOnce},
	{Binding: sampleBinding("notifications", "kv-shop/sms-api-token"), changed: 9 * time.Hour, setUp: hidesItsCounter},
	{Binding: sampleBinding("legacy-crm", "kv-data/crm-db-password"), setUp: isOutOfDate},
	{Binding: sampleBinding("reviews", "kv-shop/reviews-db-password"), code: pinsItsSecret},
	// This change is older than sampleHistory, so only the workspace's runs show that it never landed.
	{Binding: sampleBinding("loyalty", "kv-shop/loyalty-db-password"), changed: 11 * 24 * time.Hour},
}

// sampleBinding binds a secret in a workspace, with a variable and a resource named after the secret.
func sampleBinding(workspace, secret string) Binding {
	vault, name, _ := strings.Cut(secret, "/")
	label := strings.ReplaceAll(name, "-", "_")
	b := Binding{Vault: vault, Name: name, Workspace: workspace, Variable: label + "_version", Address: kubernetesPrefix + label}
	if role, ok := strings.CutSuffix(label, "_db_password"); ok {
		b.Variable, b.Address = "db_password_version", "postgresql_role."+role
	}
	return b
}

func drifts(ws *sim.Workspace, _ Binding) {
	ws.AddResource(sim.Resource{Address: "azurerm_search_service.main", Drift: "replica_count"})
}

func failsOnce(ws *sim.Workspace, _ Binding) { ws.FailApplies(sim.ApplyFailure{Times: 1}) }

func hidesItsCounter(ws *sim.Workspace, b Binding) {
	v := ws.Variable(b.Variable)
	v.Sensitive = true
	ws.SetVariable(v)
}

func isOutOfDate(ws *sim.Workspace, _ Binding) {
	ws.Configure(func(s *sim.Settings) { s.TerraformVersion = "1.9.8" })
}

func (list sampleList) bindings() (all []Binding) {
	for _, s := range list {
		all = append(all, s.Binding)
	}
	return all
}
