//go:build full

package kubernetes

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A release is installed for real, in a namespace of its own.
type release struct {
	t         *testing.T
	cluster   cluster
	namespace string
}

func (c cluster) newRelease(t *testing.T, namespace string) release {
	t.Helper()
	c.addRestrictedNamespace(t, namespace)
	return release{t, c, namespace}
}

func (r release) helm(args ...string) string {
	r.t.Helper()
	output, err := run(r.t, r.cluster.kubeconfig, "", "helm", append(args, "--namespace", r.namespace)...)
	must(r.t, err)
	return output
}

func (r release) upgradeArgs(values []string, flags ...string) []string {
	r.t.Helper()
	return slices.Concat([]string{"upgrade", "--install", "wobump", chart, "--namespace", r.namespace}, flags, valuesFlags(r.t, values...))
}

// upgrade installs the release if need be, and returns its notes. It leaves out the check, which needs a node.
func (r release) upgrade(values ...string) string {
	r.t.Helper()
	notes, err := run(r.t, r.cluster.kubeconfig, "", "helm", r.upgradeArgs(values, "--no-hooks")...)
	must(r.t, err)
	return notes
}

// plan asks the cluster what an upgrade would ask it, and changes nothing.
func (r release) plan(values ...string) error {
	r.t.Helper()
	_, err := run(r.t, r.cluster.kubeconfig, "", "helm", r.upgradeArgs(values, "--dry-run=server")...)
	return err
}

// endJob reports a pod's exit status as the Job controller would.
func (r release) endJob(name string, exitStatus int) {
	r.t.Helper()
	const at = `"2026-01-31T18:00:00Z"`
	status := `succeeded: 1, completionTime: ` + at + `, conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]`
	if exitStatus != 0 {
		status = `failed: 1, conditions: [{type: FailureTarget, status: "True"}, {type: Failed, status: "True"}]`
	}
	r.cluster.kubectl(r.t, "", "patch", "job", name, "--namespace", r.namespace, "--subresource=status", "--type=merge",
		"--patch", "status: {startTime: "+at+", "+status+"}")
}

func (r release) get(kind, name string) object {
	r.t.Helper()
	return parse(r.t, r.cluster.kubectl(r.t, "", "get", kind, name, "--namespace", r.namespace, "--output", "yaml")).objects[0]
}

func (r release) wantObjects(want ...string) {
	r.t.Helper()
	const kinds = "configmaps,deployments,ingresses,jobs,networkpolicies,persistentvolumeclaims,poddisruptionbudgets,secrets,serviceaccounts,services"
	got := r.cluster.kubectl(r.t, "", "get", kinds, "--namespace", r.namespace, "--output", "name")
	if strings.Join(strings.Fields(got), " ") != strings.Join(want, " ") {
		r.t.Errorf("the namespace holds:\n%swant only %q", got, want)
	}
}

func (c cluster) keepsTheDisk(t *testing.T) {
	r, values := c.newRelease(t, "keep"), example(t, "sqlite")
	wantTexts(t, r.upgrade(values), "https://wobump.example.com/webhooks/eventgrid", "system:serviceaccount:keep:wobump", "you have created these Secrets: wobump.")
	claim := r.get("persistentvolumeclaim", "wobump").Metadata.UID

	// The API server raises the generation whenever the Deployment's spec changes.
	wantTexts(t, r.upgrade(values, "bindings: null"), "WARNING: these values hold no bindings")
	wantTexts(t, r.upgrade(values, secondBinding), "without a restart")
	wantTexts(t, r.get("configmap", "wobump").Data["wobump.yaml"], second.Secret())
	if got := r.get("deployment", "wobump").Metadata.Generation; got != 1 {
		t.Errorf("generation = %d after a change of bindings, want 1", got)
	}
	r.upgrade(values, "config: {sweep_interval: 1m}")
	if got := r.get("deployment", "wobump").Metadata.Generation; got != 2 {
		t.Errorf("generation = %d after a change of sweep_interval, want 2", got)
	}

	r.helm("uninstall", "wobump")
	r.wantObjects("persistentvolumeclaim/wobump")
	r.upgrade(values)
	if got := r.get("persistentvolumeclaim", "wobump"); got.Metadata.UID != claim || strings.Contains(got.text, "deletionTimestamp") {
		t.Errorf("after a second install the claim is not the first one, %s, in good standing:\n%s", claim, got.text)
	}
}

func (c cluster) changesDatabase(t *testing.T) {
	r, values := c.newRelease(t, "move"), example(t, "sqlite")
	// What the cluster shows beats currentDatabase, so a release needs no such value.
	const secretAlone = "postgresql: {existingSecret: wobump-database}"
	must(t, r.plan(values, secretAlone))
	r.upgrade(values)
	wantError(t, r.plan(values, postgresValues), "history is in SQLite", "postgresql.importSQLite=true")

	wantTexts(t, r.upgrade(values, importValues), "job/wobump-import")
	wantError(t, r.plan(values, postgresValues), "the Job wobump-import has not succeeded")
	r.endJob("wobump-import", 0)

	r.upgrade(values, secretAlone, "replicas: 2")
	if got := r.get("deployment", "wobump").Spec.Strategy.Type; got != "RollingUpdate" {
		t.Errorf("the strategy with PostgreSQL is %s, want RollingUpdate", got)
	}
	wantError(t, r.plan(values), "history is in PostgreSQL", "delete the Deployment wobump")
	r.helm("rollback", "wobump", "1")
	if got := r.get("deployment", "wobump").Spec.Strategy.Type; got != "Recreate" {
		t.Errorf("the strategy back on SQLite is %s, want Recreate", got)
	}
	r.helm("uninstall", "wobump")
	r.wantObjects("persistentvolumeclaim/wobump")
}

// Helm keeps the values and the manifest in one Secret, whose size has a limit too.
func (c cluster) holdsAFleet(t *testing.T) {
	const size = 6000
	r := c.newRelease(t, "fleet")
	r.upgrade(example(t, "sweep"), fleet(size))
	got := r.cluster.kubectl(t, "", "get", "configmap", "wobump", "--namespace", r.namespace, "--output", `jsonpath={.data.wobump\.yaml}`)
	if n := strings.Count(got, "secret: "); n != size {
		t.Errorf("the ConfigMap holds %d bindings, want %d", n, size)
	}
}

// fleet returns bindings with names of a usual length, and one address each.
func fleet(size int) string {
	var text strings.Builder
	text.WriteString("bindings:\n")
	for i := range size {
		fmt.Fprintf(&text, "- {secret: kv-production-%02d/database-password-%04d, workspace: application-%03d, variable: password_version_%04[2]d, "+
			"resources: [postgresql_role.role_%04[2]d]}\n", i%20, i, i%300)
	}
	return text.String()
}
