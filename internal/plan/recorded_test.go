package plan_test

import "github.com/wobump/wobump/internal/plan"

// Addresses in testdata/cases.
const (
	appRole       = "postgresql_role.app"
	apiRole       = `module.service["api"].postgresql_role.login["eu.west"]`
	workerRole    = `module.service["worker"].postgresql_role.login["eu.west"]`
	sqlServer     = "azurerm_mssql_server.main"
	writtenSecret = "azurerm_key_vault_secret.written"
	pagerChannel  = "google_monitoring_notification_channel.pager"
	uptimeCheck   = "google_monitoring_uptime_check_config.site"
	helmRelease   = "helm_release.app"
	azapiMachine  = "azapi_resource.machine"
)

const changedOutput = `"output_changes":{"counters":{"actions":["update"]`

// recordedCases say what the guard must find in each plan of testdata/plans. Unless a case has bumps
// of its own, the run carries one, to 7.
var recordedCases = []recordedCase{
	// One role, with a version that is a string.
	{name: "the first bump after a create", plan: "role-bump", effects: deliveredTo(appRole)},
	{name: "the first bump after an import", plan: "role-bump-after-import", effects: deliveredTo(appRole)},
	{
		name: "a rise to another number", plan: "role-bump", bumps: []plan.Bump{{Target: 8}},
		unrelated: []plan.Unrelated{offDelivery(appRole, "password_wo_version")},
	},
	{name: "no changes", plan: "role-no-changes"},
	{name: "an undeclared variable", plan: "role-undeclared-variable"},
	{
		name: "another attribute too", plan: "role-bump-and-edit", effects: deliveredTo(appRole),
		unrelated: []plan.Unrelated{onDelivery(appRole, "connection_limit")},
	},
	{
		name: "another attribute, under allow_changes", plan: "role-bump-and-edit",
		bumps: []plan.Bump{{Target: 7, AllowChanges: []plan.Pattern{appRole}}}, effects: deliveredTo(appRole),
	},
	{
		name: "drift that the apply would revert", plan: "role-drift", effects: deliveredTo(appRole),
		unrelated: []plan.Unrelated{onDelivery(appRole, "create_database")},
	},
	{
		name: "drift that the configuration has caught up with", plan: "role-drift-accepted",
		shows: `"resource_drift"`, effects: deliveredTo(appRole),
	},
	{name: "a sensitive version", plan: "role-sensitive-version", effects: deliveredTo(appRole), redactedErr: plan.ErrDigest},
	{
		name: "a sensitive version that stays", plan: "role-sensitive-version-stays",
		unrelated: []plan.Unrelated{offDelivery(appRole, "connection_limit")},
	},
	{
		name: "a version from null", plan: "role-from-null", effects: deliveredTo(appRole),
		unrelated: []plan.Unrelated{onDelivery(appRole, "password_wo_version set for the first time")},
	},
	{
		name: "a version from null, under allow_changes", plan: "role-from-null",
		bumps: []plan.Bump{{Target: 7, AllowChanges: []plan.Pattern{appRole}}}, effects: deliveredTo(appRole),
	},

	// Modules, for_each and a map of counters.
	{name: "one key, and an output", plan: "modules-one-key", shows: changedOutput, effects: deliveredTo(apiRole)},
	{
		name: "resources names the module", plan: "modules-one-key",
		bumps: []plan.Bump{{Target: 7, Resources: []plan.Pattern{"module.service"}}}, effects: deliveredTo(apiRole),
	},
	{
		name: "resources leaves the keys out", plan: "modules-one-key",
		bumps: []plan.Bump{{Target: 7, Resources: []plan.Pattern{"module.service.postgresql_role.login"}}}, effects: deliveredTo(apiRole),
	},
	{
		name: "resources names another instance", plan: "modules-one-key",
		bumps:     []plan.Bump{{Target: 7, Resources: []plan.Pattern{workerRole}}},
		unrelated: []plan.Unrelated{offDelivery(apiRole, "password_wo_version")},
	},
	{
		name: "two keys, both ours", plan: "modules-two-keys", bumps: []plan.Bump{{Target: 7}, {Target: 8}},
		effects: []plan.Effect{{Delivered: []string{apiRole}}, {Delivered: []string{workerRole}}},
	},
	{
		name: "two keys, one a stranger's", plan: "modules-two-keys", effects: deliveredTo(apiRole),
		unrelated: []plan.Unrelated{offDelivery(workerRole, "password_wo_version")},
	},
	{
		name: "a stranger's key, under allow_changes", plan: "modules-two-keys",
		bumps: []plan.Bump{{Target: 7, AllowChanges: []plan.Pattern{`module.service["work*"]`}}}, effects: deliveredTo(apiRole),
	},
	{name: "a stranger's key, left out by a target", plan: "modules-targeted", effects: deliveredTo(apiRole)},
	{name: "only an output changes", plan: "modules-output-only", shows: changedOutput},
	{
		name: "an errored plan whose part looks like a clean bump", plan: "modules-errored",
		shows: `"password_wo_version":"7"`, err: plan.ErrNotUnderstood,
	},

	// What a bump drags along.
	{
		name: "dependents", plan: "dependents", effects: deliveredTo(appRole),
		unrelated: []plan.Unrelated{
			offDelivery("terraform_data.annotation", "input"), offDelivery("terraform_data.reader", "input"),
			offDelivery("terraform_data.restart", "replace"), offDelivery("terraform_data.rollout", "replace"),
		},
	},
	{
		name: "allow_changes allows no replacement", plan: "dependents",
		bumps: []plan.Bump{{Target: 7, AllowChanges: []plan.Pattern{"*"}}}, effects: deliveredTo(appRole),
		unrelated: []plan.Unrelated{offDelivery("terraform_data.restart", "replace"), offDelivery("terraform_data.rollout", "replace")},
	},
	{
		name: "allow_replace allows no update", plan: "dependents",
		bumps: []plan.Bump{{Target: 7, AllowReplace: []plan.Pattern{"*"}}}, effects: deliveredTo(appRole),
		unrelated: []plan.Unrelated{offDelivery("terraform_data.annotation", "input"), offDelivery("terraform_data.reader", "input")},
	},
	{
		name: "every dependent is allowed", plan: "dependents", effects: deliveredTo(appRole),
		bumps: []plan.Bump{{
			Target:       7,
			AllowChanges: []plan.Pattern{"terraform_data.annotation", "terraform_data.reader"},
			AllowReplace: []plan.Pattern{"terraform_data.restart", "terraform_data.rollout"},
		}},
	},
	{
		name: "an attribute that the binding names", plan: "dependents", effects: deliveredTo(appRole, "terraform_data.annotation"),
		bumps:     []plan.Bump{{Target: 7, Attribute: "input", AllowReplace: []plan.Pattern{"*"}}},
		unrelated: []plan.Unrelated{offDelivery("terraform_data.reader", "input")},
	},
	{
		name: "a deferred data read without its reader", plan: "dependents-deferred-read",
		shows: `"actions":["read"]`, effects: deliveredTo(appRole),
	},

	// Unknown values and a replacement, on the rotated resources themselves.
	{
		name: "unknown values", plan: "unknowns", effects: deliveredTo("postgresql_role.replaced", "postgresql_role.unknown_limit"),
		unrelated: []plan.Unrelated{
			onDelivery("postgresql_role.replaced", "replace"),
			onDelivery("postgresql_role.unknown_limit", "connection_limit"),
			offDelivery("postgresql_role.unknown_version", "password_wo_version"),
			offDelivery("terraform_data.relay", "input"),
		},
	},
	{
		name: "unknown values, all allowed", plan: "unknowns",
		bumps:   []plan.Bump{{Target: 7, AllowChanges: []plan.Pattern{"*"}, AllowReplace: []plan.Pattern{"postgresql_role.replaced"}}},
		effects: deliveredTo("postgresql_role.replaced", "postgresql_role.unknown_limit"),
	},

	// Moves, an import, a create, a delete and a removal from state.
	{
		name: "no list allows a refactoring", plan: "refactor",
		bumps:   []plan.Bump{{Target: 7, AllowChanges: []plan.Pattern{"*"}, AllowReplace: []plan.Pattern{"*"}}},
		effects: deliveredTo(appRole, "postgresql_role.created"),
		unrelated: []plan.Unrelated{
			onDelivery(appRole, "moved"),
			onDelivery("postgresql_role.created", "create"),
			offDelivery("postgresql_role.imported", "imported"),
			offDelivery("terraform_data.deleted", "delete"),
			offDelivery("terraform_data.forgotten", "forget"),
			offDelivery("terraform_data.moved", "moved"),
		},
	},

	// Nested blocks.
	{
		name: "one is updated and one replaced", plan: "nested", effects: deliveredTo(pagerChannel, uptimeCheck),
		unrelated: []plan.Unrelated{onDelivery(uptimeCheck, "replace")},
	},
	{
		name: "under allow_replace", plan: "nested",
		bumps: []plan.Bump{{Target: 7, AllowReplace: []plan.Pattern{uptimeCheck}}}, effects: deliveredTo(pagerChannel, uptimeCheck),
	},
	{
		name: "resources names only the one that is replaced", plan: "nested", effects: deliveredTo(uptimeCheck),
		bumps:     []plan.Bump{{Target: 7, Resources: []plan.Pattern{uptimeCheck}, AllowReplace: []plan.Pattern{uptimeCheck}}},
		unrelated: []plan.Unrelated{offDelivery(pagerChannel, "sensitive_labels[0].password_wo_version")},
	},

	// azurerm, with versions that are numbers.
	{
		name: "a password from an ephemeral secret", plan: "azure-bump", tofuShows: `"actions":["open"]`,
		bumps: []plan.Bump{{Target: 7, Secret: "kv-prod/sql-admin"}}, effects: deliveredTo(sqlServer),
	},
	{
		name: "the counter writes its own secret", plan: "azure-writes-secret",
		bumps:   []plan.Bump{{Target: 7, Secret: "kv-prod/api-key"}},
		effects: []plan.Effect{{Delivered: []string{writtenSecret, sqlServer}, OwnSecret: []string{writtenSecret}}},
	},
	{
		name: "it writes its own secret outside resources", plan: "azure-writes-secret",
		bumps:     []plan.Bump{{Target: 7, Secret: "kv-prod/api-key", Resources: []plan.Pattern{sqlServer}}},
		effects:   []plan.Effect{{Delivered: []string{sqlServer}, OwnSecret: []string{writtenSecret}}},
		unrelated: []plan.Unrelated{offDelivery(writtenSecret, "value_wo_version")},
	},
	{
		name: "it writes a namesake in another vault", plan: "azure-writes-secret",
		bumps:   []plan.Bump{{Target: 7, Secret: "kv-test/api-key"}},
		effects: []plan.Effect{{Delivered: []string{writtenSecret, sqlServer}, OtherSecrets: []string{writtenSecret}}},
	},
	{
		name: "it writes another secret, which a list names", plan: "azure-writes-secret",
		bumps:   []plan.Bump{{Target: 7, Secret: "kv-prod/sql-admin", AllowChanges: []plan.Pattern{writtenSecret}}},
		effects: deliveredTo(writtenSecret, sqlServer),
	},

	// helm, whose id and metadata turn unknown on every upgrade.
	{name: "a rise", plan: "helm-rise", shows: `"metadata":true`, effects: deliveredTo(helmRelease)},
	{
		name: "a fall", plan: "helm-fall", bumps: []plan.Bump{{Target: 1}},
		unrelated: []plan.Unrelated{offDelivery(helmRelease, "set_wo_revision")},
	},
	{
		name: "a reader of metadata", plan: "helm-metadata-reader", effects: deliveredTo(helmRelease),
		unrelated: []plan.Unrelated{offDelivery("terraform_data.reader", "replace")},
	},
	{
		name: "a new chart too", plan: "helm-new-chart", effects: deliveredTo(helmRelease),
		unrelated: []plan.Unrelated{onDelivery(helmRelease, "version")},
	},
}

// onOpenTofu are the plans that OpenTofu makes too, since its form of them could differ.
var onOpenTofu = []string{
	"role-bump", "role-no-changes", "role-sensitive-version", "modules-targeted", "modules-errored",
	"dependents", "refactor", "azure-bump",
}

// azapiCases are for the plans that no program made. They were written from the provider's source.
var azapiCases = []recordedCase{
	{name: "output turns unknown", plan: "azapi-rise", effects: deliveredTo(azapiMachine)},
	{
		name: "the body changes too", plan: "azapi-body-changed", effects: deliveredTo(azapiMachine),
		unrelated: []plan.Unrelated{onDelivery(azapiMachine, "body.properties.hardwareProfile.vmSize")},
	},
	{
		name: "part of the body turns unknown", plan: "azapi-body-unknown", effects: deliveredTo(azapiMachine),
		unrelated: []plan.Unrelated{onDelivery(azapiMachine, "body.properties.hardwareProfile.vmSize", "tags")},
	},
	{
		name: "another path is a stranger's", plan: "azapi-two-paths", effects: deliveredTo(azapiMachine),
		unrelated: []plan.Unrelated{onDelivery(azapiMachine, "sensitive_body_version.properties.osProfile.customData")},
	},
	{
		name: "both paths are ours", plan: "azapi-two-paths", bumps: []plan.Bump{{Target: 7}, {Target: 8}},
		effects: []plan.Effect{{Delivered: []string{azapiMachine}}, {Delivered: []string{azapiMachine}}},
	},
}
