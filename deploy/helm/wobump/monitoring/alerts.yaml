# Prometheus rules for wobump. docs/monitoring.md says what to do about each alert. The tests are in test/monitoring.
#
# Every replica reports the same figures from the database. Each rule drops the replica's labels,
# so that one problem fires one alert, and the alert continues when the leader changes.
groups:
  - name: wobump
    rules:
      - alert: WobumpDown
        expr: absent(wobump_leader)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Prometheus cannot reach any wobump server.
          description: "If the server is down, no secret is being rotated. wobump's other alerts cannot fire. Check that the pods are running, and read their logs."
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpdown

      - alert: WobumpNoLeader
        expr: max by (namespace, job) (wobump_leader) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No wobump replica is the leader.
          description: "Only the leader rotates secrets, so no secret is being rotated. Read the server's log, and check the database."
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpnoleader

      - alert: WobumpDatabaseUnavailable
        expr: min by (namespace, job) (wobump_database_up) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: wobump cannot read its database.
          description: "The alerts about bindings and rotations may not fire until this is fixed. The server's log has the error."
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpdatabaseunavailable

      - alert: WobumpWorkFailing
        expr: sum by (namespace, job) (increase(wobump_work_errors_total[3m])) > 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: A wobump replica cannot save its work, or cannot become the leader.
          description: "The replica may look ready and accept events while it rotates nothing. Read the errors in its log."
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpworkfailing

      - alert: WobumpBindingBehind
        expr: max by (namespace, job) (wobump_oldest_behind_age_seconds) > 30 * 60
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: A secret has changed, but Terraform has not sent the new value.
          description: "A binding has been behind for {{ $value | humanizeDuration }}, so its resource still has the old value. To see which binding, and what to do, run: wobump status"
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpbindingbehind

      - alert: WobumpRenewalOverdue
        expr: max by (namespace, job) (wobump_oldest_renewal_due_age_seconds) > 8 * 24 * 3600
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A secret is overdue for renewal.
          description: "The renewal has been due for {{ $value | humanizeDuration }}, and the secret may expire. To see what the renewal is waiting for, run: wobump status"
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumprenewaloverdue

      - alert: WobumpSecretAging
        expr: |
          max by (namespace, job) (wobump_secrets_older_than{days="80", renewal="none"}
            - ignoring (days) wobump_secrets_older_than{days="90", renewal="none"}) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: A secret will be 90 days old within ten days, and wobump will not renew it.
          description: "{{ $value }} secret(s) are 80 to 90 days old, and need a new value. To list them, run: wobump report --max-age 80d"
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpsecretaging

      - alert: WobumpSecretTooOld
        expr: max by (namespace, job, renewal) (wobump_secrets_older_than{days="90"}) > 0
        for: 1h
        labels:
          severity: info
        annotations:
          summary: A secret is more than 90 days old.
          description: "{{ $value }} secret(s) are too old, and need a new value (renewal by wobump: {{ $labels.renewal }}). To list them, run: wobump report --max-age 90d"
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpsecrettooold

      - alert: WobumpSecretExpiring
        expr: |
          max by (namespace, job, renewal) (wobump_secrets_expiring_within{days="14", renewal="none"}
            or wobump_secrets_expiring_within{days="2", renewal="scheduled"}) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: A secret is about to expire.
          description: "{{ $value }} secret(s) expire soon, and need a new value (renewal by wobump: {{ $labels.renewal }}). To see the dates, run: wobump report --max-age 90d"
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpsecretexpiring

      - alert: WobumpSecretExpired
        expr: max by (namespace, job) (wobump_secrets_expired) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: A secret has expired.
          description: "{{ $value }} secret(s) have expired, and need a new value. To list them, run: wobump report --max-age 90d"
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpsecretexpired

      - alert: WobumpRotationNeedsPerson
        expr: max by (namespace, job, state, reason) (wobump_rotations{state=~"held|blocked|failed"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A rotation has stopped, and needs a person.
          description: "{{ $value }} rotation(s) are {{ $labels.state }} with the reason {{ $labels.reason }}. To see what to do, run: wobump status"
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumprotationneedsperson

      - alert: WobumpBindingBroken
        expr: max by (namespace, job) (wobump_bindings{status="broken"}) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A binding is broken, so wobump could not send its secret's next change.
          description: "{{ $value }} binding(s) fail a check. To see what to fix, run: wobump status"
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpbindingbroken

      - alert: WobumpTokenExpiring
        expr: min by (namespace, job, organization) (wobump_terraform_token_expiry_timestamp_seconds) - time() < 30 * 24 * 3600
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: wobump's token for HCP Terraform expires within 30 days, or has expired.
          description: "Without the token, wobump can rotate nothing in the organization {{ $labels.organization }}. Create a new token, and give it to wobump."
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumptokenexpiring

      - alert: WobumpUsesMissed
        expr: max by (namespace, job) (wobump_missed_uses) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: A resource uses a secret without a binding, so it will keep the old value when the secret changes.
          description: "{{ $value }} use(s) of bound secrets have no binding. To see where, run: wobump uses --missed"
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpusesmissed

      - alert: WobumpSweepStale
        expr: |
          max by (namespace, job) (time() - wobump_last_sweep_success_timestamp_seconds)
            > 3 * max by (namespace, job) (wobump_sweep_interval_seconds)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: wobump cannot check a secret in Key Vault, so it could miss a change.
          description: "The last successful check of that secret was {{ $value | humanizeDuration }} ago. To see the cause, run: wobump status"
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpsweepstale

      - alert: WobumpReloadRefused
        expr: min by (namespace, job) (wobump_config_last_reload_successful) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: wobump has refused its new configuration.
          description: "The server still uses the last good configuration, but only until it restarts. Search its log for config.refused, and fix the mistake."
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpreloadrefused

      - alert: WobumpEventsRefused
        expr: |
          sum by (namespace, job) (increase(wobump_http_requests_total{route="/webhooks/eventgrid", code=~"400|401|403|413|503"}[1h])) > 0
            unless sum by (namespace, job) (increase(wobump_events_total[1h])) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: wobump's webhook is refusing requests.
          description: "The webhook has accepted no event for an hour. wobump still finds each change by checking the vault, but later. The server's log has the cause of each refusal."
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpeventsrefused

      - alert: WobumpCallsFailing
        expr: |
          sum by (namespace, job, destination) (rate(wobump_outgoing_calls_total{destination!="notification", result=~"failed|unanswered"}[10m]))
            / sum by (namespace, job, destination) (rate(wobump_outgoing_calls_total[10m])) > 0.5
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: wobump cannot reach a service.
          description: "{{ $value | humanizePercentage }} of wobump's calls to {{ $labels.destination }} are failing. wobump keeps trying by itself. The server's log has the errors."
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpcallsfailing

      - alert: WobumpThrottled
        expr: sum by (namespace, job, destination) (rate(wobump_outgoing_calls_total{result="throttled"}[10m])) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: A service keeps throttling wobump.
          description: "Some of wobump's calls to {{ $labels.destination }} have got 429 (too many requests) for 30 minutes. For HCP Terraform, lower terraform.rate_limit. For Key Vault, raise sweep_interval."
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpthrottled

      - alert: WobumpNotificationsStuck
        expr: max by (namespace, job, channel) (wobump_oldest_notice_age_seconds) > 15 * 60
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: wobump's notifications are not arriving.
          description: "The channel {{ $labels.channel }} has accepted no notification for {{ $value | humanizeDuration }}. Read the server's log to see why, and check the channel's URL."
          runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpnotificationsstuck
