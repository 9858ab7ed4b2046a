# Nothing reaches the pod from outside, and there is no Event Grid. wobump finds each change by its regular check of the vault.
image:
  repository: acme.example.com/wobump
identity:
  clientId: 11111111-1111-4111-8111-111111111111
config:
  terraform:
    organization: acme
  sweep_interval: 1m
metrics:
  enabled: false
bindings:
  - secret: kv-prod/db-password
    workspace: db-prod
    variable: db_password_version
