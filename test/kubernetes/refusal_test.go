//go:build full

package kubernetes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

func TestAnInstallWithoutValuesNamesAllThatIsMissing(t *testing.T) {
	t.Parallel()
	_, err := template(t)
	wantError(t, err, "image.repository is empty", "config.terraform.organization is empty", "identity.clientId is empty")
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	const planted = "planted-credential"
	for name, c := range map[string]struct{ values, want string }{
		"replicas on SQLite":            {"replicas: 2", "replicas is 2, but only one server can use a SQLite database"},
		"Azure Files":                   {"sqlite: {storageClass: azurefile-csi-premium}", "azurefile-csi-premium, a shared file system"},
		"an Ingress with no webhook":    {"ingress: {enabled: true, host: a.example.com}", "the webhook is off"},
		"an Ingress with no host":       {"ingress: {enabled: true}", "ingress.host is empty"},
		"an import beside a server":     {"postgresql: {existingSecret: db, importSQLite: true}", "replicas to 0"},
		"an import into nothing":        {"{replicas: 0, postgresql: {importSQLite: true}}", "Set postgresql.existingSecret"},
		"PostgreSQL without an import":  {"postgresql: {existingSecret: db}", "set currentDatabase to postgresql"},
		"SQLite after PostgreSQL":       {"currentDatabase: postgresql", "history is in PostgreSQL"},
		"a second import":               {"{replicas: 0, currentDatabase: postgresql, postgresql: {existingSecret: db, importSQLite: true}}", "history is in PostgreSQL"},
		"a load balancer with no peers": {"apiService: {type: LoadBalancer}", "List the callers in networkPolicy.apiFrom"},
		"alerts without metrics":        {"prometheusRule: {enabled: true}", "metrics.enabled is false"},
		"two CAs":                       {"ca: {pem: a, existingConfigMap: b}", "both set"},
		"a key for a CA":                {"ca: {pem: BEGIN PRIVATE KEY " + planted + "}", "holds a private key"},
		"an account with no name":       {"serviceAccount: {create: false}", "serviceAccount.name is empty"},
		"no way to sign in":             {"identity: {type: environment}", "needs to sign in to Azure is missing"},
		"a secret that would be idle":   {"extraEnv: [{name: AZURE_CLIENT_SECRET, valueFrom: {}}]", "workload identity would ignore"},
		"a database past the chart":     {"extraEnv: [{name: WOBUMP_DATABASE, value: " + planted + "}]", "use postgresql.existingSecret"},
		"a credential in no Secret":     {`existingSecret: ""`, "terraform-token names no Secret"},
		"a password in a variable":      {"extraEnv: [{name: PGPASSWORD, value: " + planted + "}]", "use valueFrom.secretKeyRef"},
		"a password in the proxy":       {"proxy: {url: 'http://me:" + planted + "@proxy.example.com'}", "proxy.url holds a credential"},
		"an inline token":               {"config: {webhook: {tokens: [" + planted + "]}}", "/config/webhook/tokens/0"},
		"an organization with no token": {"config: {terraform: {organizations: [{name: acme-dev}]}}", "missing property 'token'"},
		"an unsigned webhook":           {"config: {notifications: [{type: webhook, url: {key: a}}]}", "missing property 'secret'"},
		"a bare section":                {"ingress:", "missing property 'ingress'"},
		"a bare number of replicas":     {"replicas:", "missing property 'replicas'"},
		"a bare identity type":          {"identity: {type: null}", "missing property 'type'"},
		"a misspelt value":              {"replica: 1", "'replica' not allowed"},
		"a misspelt setting":            {"config: {terraform: {max_run: 1}}", "'max_run' not allowed"},
		"a misspelt key of a binding":   {"bindings: [{secret: a/b, workspace: c, variable: d, resource: [e]}]", "'resource' not allowed"},
		"a setting of the chart's":      {"config: {listen: ':80'}", "'listen' not allowed"},
		"a key that Helm would alter":   {"bindings: [{secret: a/b, workspace: c, variable: d, key: 007}]", "/bindings/0/key"},
		"a duration without a unit":     {"config: {sweep_interval: 300}", "/config/sweep_interval"},
		"a tag in the repository":       {"image: {repository: 'acme.example.com/wobump:1'}", "/image/repository"},
		"too much for a ConfigMap":      {"bindingFiles: {all: " + strings.Repeat("x", 1<<20) + "}", "list those in bindingConfigMaps"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := template(t, example(t, "sweep"), c.values)
			wantError(t, err, c.want)
			if strings.Contains(err.Error(), planted) {
				t.Errorf("the refusal quotes the credential: %v", err)
			}
		})
	}
}

// Helm removes a key that is set to null, with its default, so a template that reaches into it finds nothing.
func TestANullValueBreaksNoTemplate(t *testing.T) {
	t.Parallel()
	var defaults map[string]any
	must(t, yaml.Unmarshal([]byte(readFile(t, chart+"/values.yaml")), &defaults))
	nulls := map[string]string{}
	for name, value := range defaults {
		nulls[name] = name + ":"
		section, _ := value.(map[string]any)
		for key := range section {
			nulls[name+"."+key] = fmt.Sprintf("%s: {%s: null}", name, key)
		}
	}
	// That example turns on the Ingress and all monitoring, and SQLite adds the claim.
	const onSQLite = `{replicas: 1, currentDatabase: sqlite, postgresql: {existingSecret: ""}}`
	render(t, example(t, "postgresql"), onSQLite)
	for name, values := range nulls {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := template(t, example(t, "postgresql"), onSQLite, values)
			// Helm puts "execution error" before the chart's own refusals.
			if err != nil && !strings.Contains(err.Error(), "missing property") && !strings.Contains(err.Error(), "execution error") {
				t.Errorf("values.schema.json should require it: %v", err)
			}
		})
	}
}
