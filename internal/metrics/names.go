package metrics

import (
	"fmt"
	"strings"
)

// These are read from the database.
var (
	bindings       = defineStored("wobump_bindings", "Bindings, by their status.", "status")
	bindingsByCode = defineStored("wobump_bindings_by_code",
		"Bindings, by whether their workspace's code `matches` them, `differs` or is `unread`.", "code")
	uses = defineStored("wobump_uses",
		"Places where a workspace's code takes a Key Vault secret, by their status.", "status")
	missedUses = defineStored("wobump_missed_uses",
		"Uses of bound secrets that no binding covers. They keep the old value when the secret rotates.")
	rotations = defineStored("wobump_rotations",
		"The bindings' rotations that are pending, blocked, running, held or failed.", "state", "reason")
	oldestBehind = defineStored("wobump_oldest_behind_age_seconds",
		"The age of the oldest change that has not landed, or 0. A retry does not reset the age. "+
			"A scheduled renewal counts from when it raised the counter.")
	oldestDue = defineStored("wobump_oldest_renewal_due_age_seconds",
		"The longest time that any producer's secret has been due for renewal, or 0.")
	secretsOlder = defineStored("wobump_secrets_older_than",
		"Bound secrets whose newest version is older than `days`, which is one of "+commas(ageDays)+". "+renewalLabel, "days", "renewal")
	secretsExpiring = defineStored("wobump_secrets_expiring_within",
		"Bound secrets whose newest version has not expired, but will within `days`, which is one of "+commas(expiryDays)+". "+renewalLabel,
		"days", "renewal")
	secretsExpired = defineStored("wobump_secrets_expired", "Bound secrets whose newest version has expired.")
	oldestSecret   = defineStored("wobump_oldest_secret_age_seconds", "The greatest age of any bound secret's newest version, or 0.")
	freezes        = defineStored("wobump_freezes", "Freezes in force.")
	lastSweep      = defineStored("wobump_last_sweep_success_timestamp_seconds",
		"The oldest time at which a bound secret was last checked successfully. One secret that cannot be checked keeps the time from advancing.")
	workspacesDue = defineStored("wobump_workspaces_due",
		"Workspaces whose next step is due or under way. This is the queue for `terraform.rate_limit`.")
	notices      = defineStored("wobump_notices_waiting", "Notifications that wait to be sent to a channel.", "channel")
	oldestNotice = defineStored("wobump_oldest_notice_age_seconds",
		"The longest time that any notification has waited to be sent to a channel, or 0.", "channel")
	tokenExpiry = defineStored("wobump_terraform_token_expiry_timestamp_seconds",
		"When an organization's token for HCP Terraform expires. The series is missing if the token never expires, "+
			"or if HCP Terraform does not say when.", "organization")
)

const renewalLabel = "`renewal` is `scheduled` if the secret's producer will renew it before any expiry, and otherwise `none`."

// These are each replica's own.
var (
	events = defineCounter("wobump_events_total",
		"Events that the webhook accepted. `result` is `stored`, `ignored` (not relevant to wobump) or `unreadable`.", "result")
	requests = defineCounter("wobump_http_requests_total",
		"Requests that the server answered. `route` is a pattern such as `/v1/rotations/{id}`, or `none`. `code` is the HTTP status.", "route", "code")
	transitions = defineCounter("wobump_rotation_transitions_total",
		"How often a rotation has entered a state with a reason.", "state", "reason")
	toApplied = defineHistogram("wobump_change_to_applied_seconds",
		"The time from a change until its rotation was applied. The time starts when the version was created (by the vault's clock), "+
			"when somebody asked for the rotation, or when a scheduled renewal raised the counter. If changes share a rotation, the oldest counts.", "trigger")
	calls = defineCounter("wobump_outgoing_calls_total",
		"Calls to other services. `destination` is `terraform`, `key_vault`, `entra` or `notification`. "+
			"`result` is `ok`, `throttled` (429), `refused` (any other 4xx), `failed` (5xx) or `unanswered`.", "destination", "result")
	callTimes = defineHistogram("wobump_outgoing_call_duration_seconds",
		"The time until another service began to answer a call.", "destination")
	leader = defineGauge("wobump_leader",
		"1 if this replica is the leader, which does the work. With SQLite it is always 1.")
	databaseUp = defineGauge("wobump_database_up",
		"1 if this replica could read the database. Otherwise the metrics that come from the database are missing.")
	workErrors = defineCounter("wobump_work_errors_total",
		"Errors that this replica logged while it tried to become the leader, or to store a step of its work.")
	reloadOK = defineGauge("wobump_config_last_reload_successful",
		"1 if the configuration files are in force, and 0 while this replica refuses to reload them.")
	reloadedAt = defineGauge("wobump_config_last_reload_success_timestamp_seconds",
		"When this replica last loaded the configuration files successfully.")
	sweepInterval = defineGauge("wobump_sweep_interval_seconds", "The configured `sweep_interval`.")
	buildInfo     = defineGauge("wobump_build_info", "Always 1. The labels have the server's version and commit.", "version", "commit")
)

func commas(numbers []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
}
