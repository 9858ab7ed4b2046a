# Each case looks at ALERTS, so it also shows that no other alert fires. One sample a minute.
rule_files: [../../../deploy/helm/wobump/monitoring/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: two healthy replicas, a takeover and short troubles fire nothing
    interval: 1m
    input_series:
      - {series: 'wobump_leader{job="w", pod="a"}', values: 1x10 0x50}
      - {series: 'wobump_leader{job="w", pod="b"}', values: 0x11 1x49}
      - {series: 'wobump_database_up{job="w", pod="a"}', values: 1x5 0 0 1x53}
      - {series: 'wobump_work_errors_total{job="w", pod="a"}', values: 0x5 60 120x54}
      - {series: 'wobump_oldest_behind_age_seconds{job="w", pod="a"}', values: 0+60x20 0x39}
      - {series: 'wobump_rotations{job="w", pod="a", state="held", reason="policy"}', values: 1x5 0x55}
      - {series: 'wobump_rotations{job="w", pod="a", state="running", reason="planning"}', values: 3x60}
      - {series: 'wobump_bindings{job="w", pod="a", status="broken"}', values: 1x9 0x50}
      - {series: 'wobump_bindings{job="w", pod="a", status="current"}', values: 2000x60}
      - {series: 'wobump_last_sweep_success_timestamp_seconds{job="w", pod="a"}', values: -300+60x60}
      - {series: 'wobump_missed_uses{job="w", pod="a"}', values: 1x45 0x15}
      - {series: 'wobump_sweep_interval_seconds{job="w", pod="a"}', values: 300x60}
      - {series: 'wobump_config_last_reload_successful{job="w", pod="a"}', values: 1 0 0 1x57}
      - {series: 'wobump_http_requests_total{job="w", pod="a", route="/webhooks/eventgrid", code="401"}', values: 0+1x60}
      - {series: 'wobump_events_total{job="w", pod="b", result="stored"}', values: 0+1x60}
      - {series: 'wobump_outgoing_calls_total{job="w", pod="a", destination="terraform", result="ok"}', values: 0+60x60}
      - {series: 'wobump_outgoing_calls_total{job="w", pod="a", destination="terraform", result="failed"}', values: 0+6x60}
      - {series: 'wobump_outgoing_calls_total{job="w", pod="a", destination="terraform", result="throttled"}', values: 0+5x5 25x54}
      - {series: 'wobump_outgoing_calls_total{job="w", pod="a", destination="entra", result="failed"}', values: 0x60}
      - {series: 'wobump_oldest_notice_age_seconds{job="w", pod="a", channel="slack"}', values: 30x60}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 60m, exp_samples: []}

  - name: the last server goes
    interval: 1m
    input_series:
      - {series: 'wobump_leader{job="w", pod="a"}', values: 1x4 stale}
    promql_expr_test:
      - {expr: &firing 'count without (alertstate) (ALERTS{alertstate="firing"})', eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="WobumpDown", severity="critical"}', value: 1}]

  - name: another installation's leader does not count
    interval: 1m
    input_series:
      - {series: 'wobump_leader{namespace="prod", job="w", pod="a"}', values: 0x5}
      - {series: 'wobump_leader{namespace="prod", job="w", pod="b"}', values: 0x5}
      - {series: 'wobump_leader{namespace="test", job="w", pod="a"}', values: 1x5}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples: [{labels: '{alertname="WobumpNoLeader", severity="critical", namespace="prod", job="w"}', value: 1}]

  - name: one replica loses the database, and one refuses a reload
    interval: 1m
    input_series:
      - &leader {series: 'wobump_leader{job="w", pod="a"}', values: 1x120}
      - {series: 'wobump_database_up{job="w", pod="a"}', values: 1x10}
      - {series: 'wobump_database_up{job="w", pod="b"}', values: 0x10}
      - {series: 'wobump_config_last_reload_successful{job="w", pod="a"}', values: 0x10}
      - {series: 'wobump_config_last_reload_successful{job="w", pod="b"}', values: 1x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="WobumpDatabaseUnavailable", severity="critical", job="w"}', value: 1}
          - {labels: '{alertname="WobumpReloadRefused", severity="warning", job="w"}', value: 1}

  - name: a hold warns, and then pages, once for both replicas and through the loss of one
    interval: 1m
    input_series:
      - *leader
      - {series: 'wobump_rotations{job="w", pod="a", state="held", reason="unrelated_changes"}', values: 2x40}
      - {series: 'wobump_rotations{job="w", pod="b", state="held", reason="unrelated_changes"}', values: 2x30 stale}
      - {series: 'wobump_oldest_behind_age_seconds{job="w", pod="a"}', values: 0+60x40}
      - {series: 'wobump_oldest_behind_age_seconds{job="w", pod="b"}', values: 0+60x30 stale}
    alert_rule_test:
      - {alertname: WobumpBindingBehind, eval_time: 30m}
      - alertname: WobumpRotationNeedsPerson
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, job: w, state: held, reason: unrelated_changes}
            exp_annotations:
              summary: A rotation has stopped, and needs a person.
              description: "2 rotation(s) are held with the reason unrelated_changes. To see what to do, run: wobump status"
              runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumprotationneedsperson
      - alertname: WobumpBindingBehind
        eval_time: 32m
        exp_alerts:
          - exp_labels: {severity: critical, job: w}
            exp_annotations:
              summary: A secret has changed, but Terraform has not sent the new value.
              description: "A binding has been behind for 32m 0s, so its resource still has the old value. To see which binding, and what to do, run: wobump status"
              runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumpbindingbehind

  - name: a renewal waits a week for its window, and another for ever
    interval: 1m
    input_series:
      - {series: 'wobump_oldest_renewal_due_age_seconds{job="weekly", pod="a"}', values: 604800+60x30}
      - {series: 'wobump_oldest_renewal_due_age_seconds{job="w", pod="a"}', values: 691200+60x30}
    alert_rule_test:
      - {alertname: WobumpRenewalOverdue, eval_time: 10m}
      - alertname: WobumpRenewalOverdue
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, job: w}
            exp_annotations:
              summary: A secret is overdue for renewal.
              description: "The renewal has been due for 8d 0h 11m 0s, and the secret may expire. To see what the renewal is waiting for, run: wobump status"
              runbook_url: https://github.com/wobump/wobump/blob/main/docs/monitoring.md#wobumprenewaloverdue

  - name: the Azure credential expires, and only the shorter sweep_interval has passed three times
    interval: 1m
    input_series:
      - *leader
      - {series: 'wobump_bindings{job="w", pod="a", status="broken"}', values: 7x30}
      - {series: 'wobump_last_sweep_success_timestamp_seconds{job="w", pod="a"}', values: 0x30}
      - {series: 'wobump_sweep_interval_seconds{job="w", pod="a"}', values: 300x30}
      - {series: 'wobump_last_sweep_success_timestamp_seconds{job="hourly", pod="a"}', values: 0x30}
      - {series: 'wobump_sweep_interval_seconds{job="hourly", pod="a"}', values: 3600x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 21m
        exp_samples:
          - {labels: '{alertname="WobumpBindingBroken", severity="warning", job="w"}', value: 1}
          - {labels: '{alertname="WobumpSweepStale", severity="warning", job="w"}', value: 1}

  - name: a single refused delivery counts, and a refused call of the API does not
    interval: 1m
    input_series:
      - *leader
      - {series: 'wobump_http_requests_total{job="w", pod="a", route="/webhooks/eventgrid", code="401"}', values: 0x19 1x20}
      - {series: 'wobump_http_requests_total{job="w", pod="a", route="/v1/rotations", code="401"}', values: 0+1x40}
      - {series: 'wobump_events_total{job="w", pod="a", result="stored"}', values: 5x40}
    promql_expr_test:
      - {expr: *firing, eval_time: 19m, exp_samples: []}
      - expr: *firing
        eval_time: 25m
        exp_samples: [{labels: '{alertname="WobumpEventsRefused", severity="warning", job="w"}', value: 1}]

  - name: one service is down, one throttles, and a channel takes nothing
    interval: 1m
    input_series:
      - *leader
      - {series: 'wobump_outgoing_calls_total{job="w", pod="a", destination="terraform", result="ok"}', values: 0+1x40}
      - {series: 'wobump_outgoing_calls_total{job="w", pod="a", destination="terraform", result="unanswered"}', values: 0+2x40}
      - {series: 'wobump_outgoing_calls_total{job="w", pod="a", destination="key_vault", result="ok"}', values: 0+400x40}
      - {series: 'wobump_outgoing_calls_total{job="w", pod="a", destination="key_vault", result="throttled"}', values: 0+1x40}
      - {series: 'wobump_outgoing_calls_total{job="w", pod="a", destination="notification", result="failed"}', values: 0+1x40}
      - {series: 'wobump_oldest_notice_age_seconds{job="w", pod="a", channel="teams"}', values: 0+60x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="WobumpCallsFailing", severity="warning", job="w", destination="terraform"}', value: 1}
          - {labels: '{alertname="WobumpThrottled", severity="warning", job="w", destination="key_vault"}', value: 1}
          - {labels: '{alertname="WobumpNotificationsStuck", severity="warning", job="w", channel="teams"}', value: 1}

  - name: a use stays missed for an hour, on both replicas
    interval: 1m
    input_series:
      - *leader
      - {series: 'wobump_missed_uses{job="w", pod="a"}', values: 3x70}
      - {series: 'wobump_missed_uses{job="w", pod="b"}', values: 3x70}
    promql_expr_test:
      - {expr: *firing, eval_time: 59m, exp_samples: []}
      - expr: *firing
        eval_time: 60m
        exp_samples: [{labels: '{alertname="WobumpUsesMissed", severity="warning", job="w"}', value: 1}]

  - name: a secret nears 90 days beside five that stay older, and is rotated; one on a schedule nears them too
    interval: 1m
    input_series:
      - *leader
      - {series: 'wobump_secrets_older_than{job="w", pod="a", days="80", renewal="none"}', values: 5x9 6x69 5x40}
      - {series: 'wobump_secrets_older_than{job="w", pod="a", days="90", renewal="none"}', values: 5x120}
      - {series: 'wobump_secrets_older_than{job="w", pod="b", days="80", renewal="none"}', values: 5x9 6x69 5x40}
      - {series: 'wobump_secrets_older_than{job="w", pod="b", days="90", renewal="none"}', values: 5x120}
      - {series: 'wobump_secrets_older_than{job="w", pod="a", days="80", renewal="scheduled"}', values: 1x120}
      - {series: 'wobump_secrets_older_than{job="w", pod="a", days="90", renewal="scheduled"}', values: 0x9 1x5 0x104}
    promql_expr_test:
      - expr: *firing
        eval_time: 69m
        exp_samples: [&tooOld {labels: '{alertname="WobumpSecretTooOld", severity="info", job="w", renewal="none"}', value: 1}]
      - expr: *firing
        eval_time: 70m
        exp_samples: [*tooOld, {labels: '{alertname="WobumpSecretAging", severity="warning", job="w"}', value: 1}]
      - {expr: *firing, eval_time: 80m, exp_samples: [*tooOld]}

  - name: a secret that nobody renews warns two weeks before its expiry, and one on a schedule two days before
    interval: 1m
    input_series:
      - *leader
      - {series: 'wobump_secrets_expiring_within{job="w", pod="a", days="14", renewal="none"}', values: 1x69 0x50}
      - {series: 'wobump_secrets_expiring_within{job="w", pod="a", days="30", renewal="none"}', values: 3x120}
      - {series: 'wobump_secrets_expiring_within{job="w", pod="a", days="14", renewal="scheduled"}', values: 1x120}
      - {series: 'wobump_secrets_expiring_within{job="w", pod="a", days="2", renewal="scheduled"}', values: 0x19 1x100}
      - {series: 'wobump_secrets_expired{job="w", pod="a"}', values: 0x19 1x100}
    promql_expr_test:
      - expr: *firing
        eval_time: 60m
        exp_samples: [{labels: '{alertname="WobumpSecretExpiring", severity="warning", job="w", renewal="none"}', value: 1}]
      - expr: *firing
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="WobumpSecretExpiring", severity="warning", job="w", renewal="scheduled"}', value: 1}
          - {labels: '{alertname="WobumpSecretExpired", severity="warning", job="w"}', value: 1}

  - name: one token comes within 30 days of its expiry and is replaced, one has expired, and one lasts
    interval: 1m
    input_series:
      - *leader
      - {series: 'wobump_terraform_token_expiry_timestamp_seconds{job="w", pod="a", organization="soon"}', values: 2592270x29 60000000x10}
      - {series: 'wobump_terraform_token_expiry_timestamp_seconds{job="w", pod="b", organization="soon"}', values: 2592270x29 60000000x10}
      - {series: 'wobump_terraform_token_expiry_timestamp_seconds{job="w", pod="a", organization="expired"}', values: 60x40}
      - {series: 'wobump_terraform_token_expiry_timestamp_seconds{job="w", pod="a", organization="lasting"}', values: 60000000x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 14m
        exp_samples: [&expired {labels: '{alertname="WobumpTokenExpiring", severity="warning", job="w", organization="expired"}', value: 1}]
      - expr: *firing
        eval_time: 15m
        exp_samples: [*expired, {labels: '{alertname="WobumpTokenExpiring", severity="warning", job="w", organization="soon"}', value: 1}]
      - {expr: *firing, eval_time: 30m, exp_samples: [*expired]}

  - name: a replica logs once a minute that it cannot claim the lease, while another leads
    interval: 1m
    input_series:
      - *leader
      - {series: 'wobump_work_errors_total{job="w", pod="b"}', values: 0+1x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - expr: *firing
        eval_time: 11m
        exp_samples: [{labels: '{alertname="WobumpWorkFailing", severity="critical", job="w"}', value: 1}]
