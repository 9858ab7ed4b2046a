package sandbox

import (
	_ "embed" // For the demo's settings.
	"time"

	"github.com/wobump/wobump/internal/sim"
)

//go:embed scene.yaml
var demoSettings string

const (
	vaultName      = "kv-shop"
	driftedAddress = "azurerm_network_security_rule.admin"
	// firstNumber is where every counter starts, in its variable and in state.
	firstNumber = 1
	// secretAge is the age of each secret's first version.
	secretAge = 90 * 24 * time.Hour
	// workspaceAge is that of a sample workspace's first apply.
	workspaceAge = secretAge - time.Hour
)

// A Binding is one of those in the server's configuration, with the resource that uses its secret.
type Binding struct {
	Vault     string
	Name      string // of the secret, without its vault
	Workspace string
	Variable  string
	Key       string // in the variable, if that is a map
	Address   string
	// Renew is a producer's schedule, in YAML.
	Renew string
}

// The demo's bindings. Each has a workspace to itself.
var (
	// Healthy lands.
	Healthy = Binding{vaultName, "orders-db-password", "orders", "db_password_version", "", "postgresql_role.orders", ""}
	// Drifted is held, since another resource in its workspace has drifted.
	Drifted = Binding{vaultName, "mail-api-key", "storefront", "mail_key_version", "", "kubernetes_secret_v1.mail", ""}
	// Unwired fails, since its resource does not read the counter.
	Unwired = Binding{vaultName, "reports-db-password", "reports", "db_password_version", "", "postgresql_role.reports", ""}
	// Misdirected is blocked once its workspace has a variable env, which makes its code read another secret.
	Misdirected = Binding{vaultName, "dev-billing-password", "billing", "db_password_version", "", "postgresql_role.billing", ""}

	demoBindings = []Binding{Healthy, Drifted, Unwired, Misdirected}
)

// Secret returns the secret as wobump writes it.
func (b Binding) Secret() string { return b.Vault + "/" + b.Name }

// Produces reports whether the binding is its secret's producer.
func (b Binding) Produces() bool { return b.Renew != "" }

// Writer returns the address of the resource with which a producer writes its secret.
func (b Binding) Writer() string { return "azurerm_key_vault_secret." + b.Variable }

var demoOptions = sim.Options{PlanDuration: time.Second, ApplyDuration: 500 * time.Millisecond, StepDuration: 100 * time.Millisecond}

func newWorld(options sim.Options) *sim.World {
	world := sim.New(options)
	code := repositoryOf(demoBindings)
	code.write(Unwired, Unwired.codeWithoutCounter())
	code.write(Misdirected, Misdirected.codeByEnvironment())
	code.addTo(world, demoBindings)
	drifted := world.Workspace(Drifted.Workspace)
	drifted.EditResource(Drifted.Address, func(r *sim.Resource) { r.Attribute = "data_wo_revision" })
	drifted.AddResource(sim.Resource{Address: driftedAddress, Drift: "source_address_prefix"})
	world.Workspace(Unwired.Workspace).EditResource(Unwired.Address, func(r *sim.Resource) { r.Variable = "" })
	return world
}
