package migrate

import (
	"slices"

	"github.com/wobump/wobump/internal/lists"
)

// This file has what migrate knows of providers. A twin is never derived from a name, since some arguments that look alike
// have none, and some twins are not safe to switch to.

// A provider is the release of a provider, or of Terraform itself, that first had a feature.
type provider struct{ source, since string }

var (
	terraformWithTwins   = provider{"", "1.11.0"}
	azurermWithEphemeral = provider{azurerm, "4.11.0"}
	// azurermAfterRetirement looks vaults up with a version of Azure's API that is not retired on 27 February 2027.
	azurermAfterRetirement = provider{azurerm, "4.81.0"}
)

const (
	azurerm = "hashicorp/azurerm"
	aws     = "hashicorp/aws"
	google  = "hashicorp/google"
	tfe     = "hashicorp/tfe"
	vault   = "hashicorp/vault"
)

// A twin is the write-only argument that can take the place of a plain one.
type twin struct {
	name, version string
	provider
	// note says what the switch does besides sending the value.
	note advice
	// trap says why the switch is not safe. Nothing else is set then.
	trap advice
}

// advice is two clauses: what is so, and what a person can do about it.
type advice struct{ message, remedy string }

func usual(plain, source, since string) twin {
	return twin{name: plain + "_wo", version: plain + "_wo_version", provider: provider{source, since}}
}

func kubernetesMap(plain string) twin {
	return twin{name: plain + "_wo", version: plain + "_wo_revision", provider: provider{"hashicorp/kubernetes", "2.36.0"}, note: advice{
		"the kubernetes provider keeps the old " + plain + " in state, even after the rewrite", "write a new value for the secret, so that the copy in state no longer works",
	}}
}

var (
	replacedBySwitch = twin{trap: advice{"switching to the write-only argument replaces the resource", "switch by hand, at a time when it is safe to replace the resource"}}
	droppedByHelm    = twin{trap: advice{
		"Helm drops the values of set_wo in any upgrade that does not raise set_wo_revision",
		"put the secret in a kubernetes_secret_v1, give the chart its name, and run wobump migrate again",
	}}
	movedByHand = twin{trap: advice{"only a part of body is secret, and migrate moves only whole arguments", "move that part to sensitive_body by hand, and run wobump migrate again to add the counter"}}
)

// twins are keyed by a resource's type and its plain argument.
var twins = map[string]twin{
	"azurerm_mssql_server.administrator_login_password":         usual("administrator_login_password", azurerm, "4.21.0"),
	"azurerm_mssql_job_credential.password":                     usual("password", azurerm, "4.21.0"),
	"azurerm_mysql_flexible_server.administrator_password":      usual("administrator_password", azurerm, "4.21.0"),
	"azurerm_postgresql_flexible_server.administrator_password": usual("administrator_password", azurerm, "4.21.0"),
	"azurerm_postgresql_server.administrator_login_password":    usual("administrator_login_password", azurerm, "4.21.0"),
	"azurerm_key_vault_secret.value": {name: "value_wo", version: "value_wo_version", provider: provider{azurerm, "4.23.0"}, note: advice{
		"applying the rewrite writes a new version of this secret, with the same value", "expect one rotation for each binding of this secret",
	}},

	"kubernetes_secret.data":           kubernetesMap("data"),
	"kubernetes_secret.binary_data":    kubernetesMap("binary_data"),
	"kubernetes_secret_v1.data":        kubernetesMap("data"),
	"kubernetes_secret_v1.binary_data": kubernetesMap("binary_data"),

	"postgresql_role.password":      usual("password", "cyrilgdn/postgresql", "1.26.0"),
	"mysql_user.password":           usual("password", "petoju/mysql", "3.0.87"),
	"mysql_user.plaintext_password": usual("password", "petoju/mysql", "3.0.87"),

	"aws_ssm_parameter.value":                              usual("value", aws, "5.100.0"),
	"aws_rds_cluster.master_password":                      usual("master_password", aws, "5.100.0"),
	"aws_docdb_cluster.master_password":                    usual("master_password", aws, "5.100.0"),
	"aws_redshift_cluster.master_password":                 usual("master_password", aws, "5.100.0"),
	"aws_redshiftserverless_namespace.admin_user_password": usual("admin_user_password", aws, "5.100.0"),

	"google_sql_user.password":                   usual("password", google, "6.23.0"),
	"google_sql_database_instance.root_password": usual("root_password", google, "7.13.0"),
	"google_alloydb_user.password":               usual("password", google, "7.13.0"),

	"tfe_variable.value":                        usual("value", tfe, "0.75.0"),
	"tfe_test_variable.value":                   usual("value", tfe, "0.75.0"),
	"tfe_policy_set_parameter.value":            usual("value", tfe, "0.75.0"),
	"tfe_organization_run_task.hmac_key":        usual("hmac_key", tfe, "0.75.0"),
	"tfe_saml_settings.private_key":             usual("private_key", tfe, "0.75.0"),
	"tfe_notification_configuration.token":      usual("token", tfe, "0.75.0"),
	"tfe_team_notification_configuration.token": usual("token", tfe, "0.75.0"),

	"vault_kv_secret_v2.data_json":         usual("data_json", vault, "5.0.0"),
	"vault_gcp_secret_backend.credentials": usual("credentials", vault, "5.0.0"),

	"aws_db_instance.password":                         {trap: advice{"switching to password_wo is known to have left some instances with an empty password", "switch by hand, then log in to check the password"}},
	"aws_secretsmanager_secret_version.secret_string":  replacedBySwitch,
	"google_secret_manager_secret_version.secret_data": replacedBySwitch,
	"tfe_ssh_key.key":                                  replacedBySwitch,
	"helm_release.set":                                 droppedByHelm,
	"helm_release.set_sensitive":                       droppedByHelm,
	"azapi_resource.body":                              movedByHand,
	"azapi_update_resource.body":                       movedByHand,
	"azapi_data_plane_resource.body":                   movedByHand,
	"azapi_resource_action.body":                       movedByHand,
}

// A secretSource is a data source that has an ephemeral resource with the same arguments.
type secretSource struct {
	ephemeralType string
	// values are the attributes that hold the secret.
	values []string
}

var secretSources = map[string]secretSource{
	"azurerm_key_vault_secret":           {"azurerm_key_vault_secret", []string{"value"}},
	"azurerm_key_vault_certificate_data": {"azurerm_key_vault_certificate", []string{"pem", "key", "hex"}},
}

// canGive reports whether some attributes include the secret, and the ephemeral resource has them all.
func (s secretSource) canGive(attributes []string) bool {
	isValue := func(name string) bool { return slices.Contains(s.values, name) }
	return slices.ContainsFunc(attributes, isValue) && lists.ContainsAll(append([]string{"name", "key_vault_id", "version"}, s.values...), attributes)
}
