# scripts/generate-deploy renders the base from the chart with these values. An overlay replaces the placeholder names.
image:
  repository: wobump
identity:
  clientId: 00000000-0000-0000-0000-000000000000
config:
  terraform:
    organization: your-organization
  api:
    tokens:
      - {name: oncall, role: operator, key: oncall-token}
skipUpgradeCheck: true
bindingConfigMaps: [wobump-bindings]
# The base takes its client id from the service account alone, so that an overlay patches one place.
extraEnv:
  - {name: AZURE_CLIENT_ID}
