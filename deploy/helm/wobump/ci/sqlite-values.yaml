# The usual setup: one replica on a disk, workload identity, and Event Grid signing in through Entra.
image:
  repository: acme.example.com/wobump
identity:
  clientId: 11111111-1111-4111-8111-111111111111
config:
  terraform:
    organization: acme
  webhook:
    entra:
      tenant_id: 22222222-2222-4222-8222-222222222222
      audience: 33333333-3333-4333-8333-333333333333
  api:
    tokens:
      - {name: oncall, role: operator, key: oncall-token}
ingress:
  enabled: true
  className: public
  host: wobump.example.com
  tlsSecret: wobump-example-com
bindings:
  - secret: kv-prod/db-password
    workspace: db-prod
    variable: db_password_version
