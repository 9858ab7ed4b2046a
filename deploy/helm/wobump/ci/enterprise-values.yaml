# Terraform Enterprise with a private CA, and a proxy for calls to the internet.
image:
  repository: acme.example.com/wobump
identity:
  clientId: 11111111-1111-4111-8111-111111111111
config:
  terraform:
    address: https://tfe.example.com
    organization: acme
    token: {secretName: tfe, key: team-token}
  api:
    tokens:
      - {name: oncall, role: operator, key: oncall-token}
  defaults:
    apply: manual
ca:
  existingConfigMap: company-roots
proxy:
  url: http://proxy.example.com:3128
  noProxy: tfe.example.com
bindings:
  - secret: kv-prod/db-password
    workspace: db-prod
    variable: db_password_version
