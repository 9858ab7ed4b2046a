package sandbox

import (
	"strings"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

const kubernetesPrefix = "kubernetes_secret_v1."

// A member is a binding of the estate, with its past.
type member struct {
	Binding
	// changed is how long before the server's start its secret got a new version; 0 if it did not.
	changed time.Duration
	// trickles is set if its secret goes on changing.
	trickles bool
	twist    twist
}

// A twist makes a workspace differ from a healthy, quick one.
type twist func(*sim.Workspace, Binding)

type members []member

var (
	producer = Binding{"kv-data", "warehouse-password", "sql-warehouse", "password_version", "azurerm_mssql_server.warehouse", "{every: 120d}"}
	frozen   = uses("payments-api", "kv-payments/psp-api-key")
)

// estate is the rest of the shop whose scene the demo shows: enough to make the page worth a look.
var estate = members{
	{Binding: uses("accounts", "kv-shop/accounts-db-password"), changed: 12 * time.Second, trickles: true},
	{Binding: uses("catalog", "kv-shop/catalog-db-password"), changed: 25 * time.Second, trickles: true, twist: plansFor(3 * time.Second)},
	{Binding: uses("checkout", "kv-shop/checkout-db-password"), changed: 40 * time.Second, trickles: true, twist: plansFor(5 * time.Second)},
	{Binding: uses("ingress", "kv-platform/dns-api-token"), changed: 4 * time.Minute, trickles: true, twist: plansFor(2 * time.Second)},
	{Binding: uses("monitoring", "kv-platform/grafana-db-password"), changed: 18 * time.Second, trickles: true, twist: plansFor(7 * time.Second)},
	{Binding: uses("inventory", "kv-shop/inventory-db-password"), changed: 9 * time.Second, trickles: true, twist: plansFor(4 * time.Second)},
	{Binding: uses("accounts", "kv-shop/session-signing-key"), changed: 35 * time.Minute, trickles: true},
	{Binding: uses("catalog", "kv-shop/images-storage-key"), changed: 6 * time.Second, trickles: true},
	{Binding: uses("monitoring", "kv-platform/pager-routing-key"), changed: 70 * time.Second, trickles: true},
	{Binding: uses("accounts", "kv-shop/oauth-client-secret")},
	{Binding: uses("checkout", "kv-shop/tax-api-key")},
	{Binding: uses("ingress", "kv-platform/waf-api-token")},
	{Binding: uses("inventory", "kv-shop/supplier-sftp-key")},

	// One secret with several consumers.
	{Binding: uses("accounts", "kv-platform/registry-token"), changed: 30 * time.Second, trickles: true},
	{Binding: uses("catalog", "kv-platform/registry-token")},
	{Binding: uses("checkout", "kv-platform/registry-token")},
	{Binding: uses("ingress", "kv-platform/registry-token")},
	{Binding: uses("inventory", "kv-platform/registry-token")},

	{Binding: producer},
	{Binding: uses("analytics", producer.Secret())},
	{Binding: uses("dashboards", producer.Secret())},
	{Binding: uses("etl", producer.Secret())},
	{Binding: uses("analytics", "kv-data/events-hub-key")},
	{Binding: uses("etl", "kv-data/lake-storage-key")},

	{Binding: frozen},
	{Binding: uses("payments-webhooks", frozen.Secret())},
	{Binding: uses("payments-api", "kv-payments/payments-db-password")},
	{Binding: uses("payments-ledger", "kv-payments/ledger-db-password")},

	// Held, failed, blocked and broken. A retry lands the first two.
	{Binding: uses("search", "kv-data/search-admin-key"), changed: 47 * time.Minute, twist: drifts},
	{Binding: uses("shipping", "kv-shop/shipping-db-password"), changed: 3 * time.Hour, twist: failsOnce},
	{Binding: uses("notifications", "kv-shop/sms-api-token"), changed: 9 * time.Hour, twist: hidesItsCounter},
	{Binding: uses("legacy-crm", "kv-data/crm-db-password"), twist: isOutOfDate},
}

// uses binds a secret in a workspace, under the names that its code would have.
func uses(workspace, secret string) Binding {
	vault, name, _ := strings.Cut(secret, "/")
	label := strings.ReplaceAll(name, "-", "_")
	b := Binding{Vault: vault, Name: name, Workspace: workspace, Variable: label + "_version", Address: kubernetesPrefix + label}
	if role, ok := strings.CutSuffix(label, "_db_password"); ok {
		b.Variable, b.Address = "db_password_version", "postgresql_role."+role
	}
	return b
}

func plansFor(d time.Duration) twist {
	return func(ws *sim.Workspace, _ Binding) { ws.Configure(func(s *sim.Settings) { s.PlanDuration = d }) }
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

func (ms members) bindings() (all []Binding) {
	for _, m := range ms {
		all = append(all, m.Binding)
	}
	return all
}

// lively returns the bindings whose secrets go on changing.
func (ms members) lively() (some []Binding) {
	for _, m := range ms {
		if m.trickles {
			some = append(some, m.Binding)
		}
	}
	return some
}
