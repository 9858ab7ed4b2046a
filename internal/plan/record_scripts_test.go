//go:build full

package plan_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/terraform"
)

// planScripts bring each configuration to a state, and plan from there.
var planScripts = []struct {
	name string
	run  func(*testing.T, *recorder)
	tofu bool // it makes one of the plans in onOpenTofu
}{
	{"role", recordRole, true},
	{"imported role", recordImportedRole, false},
	{"modules", recordModules, true},
	{"dependents", recordDependents, true},
	{"unknowns", recordUnknowns, false},
	{"refactor", recordRefactor, true},
	{"nested", recordNested, false},
	{"helm", recordHelm, false},
	{"azure", recordAzure, true},
}

func recordRole(t *testing.T, from *recorder) {
	r := from.openOnDatabase(t, "role")
	r.apply()
	r.plan("role-bump", "counter = 7")
	r.plan("role-no-changes")
	r.plan("role-undeclared-variable", "countre = 7")
	r.plan("role-bump-and-edit", "counter = 7", "connection_limit = 20")

	r.sql("ALTER ROLE app CONNECTION LIMIT 20")
	r.plan("role-drift-accepted", "counter = 7", "connection_limit = 20")
	r.sql("ALTER ROLE app CONNECTION LIMIT 10 CREATEDB")
	r.plan("role-drift", "counter = 7")

	r.apply("hide_counter = true")
	r.plan("role-sensitive-version", "hide_counter = true", "counter = 7")
	r.plan("role-sensitive-version-stays", "hide_counter = true", "connection_limit = 20")
}

func recordImportedRole(t *testing.T, from *recorder) {
	const name = `name = "imported"`
	r := from.openOnDatabase(t, "role")
	r.sql("CREATE ROLE imported LOGIN CONNECTION LIMIT 10")
	r.apply(name, `imports = ["imported"]`, "counter = null")
	r.plan("role-from-null", name, "counter = 7")
	r.apply(name)
	r.plan("role-bump-after-import", name, "counter = 7")
}

func recordModules(t *testing.T, from *recorder) {
	const twoKeys = "counters = { api = 7, worker = 8, unused = 1 }"
	r := from.openOnDatabase(t, "modules")
	r.apply()
	r.plan("modules-one-key", "counters = { api = 7, worker = 1, unused = 1 }")
	r.plan("modules-two-keys", twoKeys)
	r.planTarget("modules-targeted", apiRole, twoKeys)
	r.plan("modules-output-only", "counters = { api = 1, worker = 1, unused = 7 }")
	r.planErrored("modules-errored", "Invalid index", "counters = { api = 7 }")
}

func recordDependents(t *testing.T, from *recorder) {
	r := from.openOnDatabase(t, "dependents")
	r.apply()
	r.plan("dependents", "counter = 7")
	r.planTarget("dependents-deferred-read", "data.postgresql_schemas.all", "counter = 7")
}

func recordUnknowns(t *testing.T, from *recorder) {
	r := from.openOnDatabase(t, "unknowns")
	r.apply()
	r.plan("unknowns", "counter = 7")
}

func recordRefactor(t *testing.T, from *recorder) {
	r := from.openOnDatabase(t, "refactor/before")
	r.apply()
	r.sql("CREATE ROLE stray")
	after, err := os.ReadFile(filepath.Join(casesDir, "refactor/after/main.tf"))
	r.must(err)
	r.must(r.folder.Write("main.tf", string(after)))
	r.plan("refactor", "counter = 7")
}

func recordNested(t *testing.T, from *recorder) {
	r := from.open(t, "nested", terraform.Spec{}, map[string]string{
		"GOOGLE_MONITORING_CUSTOM_ENDPOINT": serveMonitoring(t) + "/",
		// Google's client for the metadata server takes no proxy, so it gets a dead end of its own.
		"GCE_METADATA_HOST": "127.0.0.1:0",
	})
	r.apply()
	r.plan("nested", "counter = 7")
}

func recordHelm(t *testing.T, from *recorder) {
	// Releases are kept in PostgreSQL, so the cluster has nothing to store.
	env := from.database.Env()
	env["HELM_DRIVER"], env["HELM_DRIVER_SQL_CONNECTION_STRING"] = "sql", "dbname=postgres"
	env["KUBE_HOST"] = serveEmptyCluster(t)
	r := from.open(t, "helm", terraform.Spec{}, env)
	r.apply()
	r.plan("helm-rise", "counter = 7")
	r.plan("helm-fall", "counter = 1")
	r.plan("helm-metadata-reader", "counter = 7", "read_metadata = true")
	r.must(r.folder.Write("chart/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.1.0\n"))
	r.plan("helm-new-chart", "counter = 7")
}

func recordAzure(t *testing.T, from *recorder) {
	world := sim.New(sim.Options{})
	vault := world.Vault("kv-prod")
	vault.Set("sql-admin")
	env := world.ProviderEnv()
	env["TF_VAR_key_vault_id"] = vault.ID()
	r := from.open(t, "azure", serveAzure(t, world), env)
	r.apply()
	r.plan("azure-bump", "counter = 7")
	r.plan("azure-writes-secret", "counter = 7", "secret_counter = 7")
}
