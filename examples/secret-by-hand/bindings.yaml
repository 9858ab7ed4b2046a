# Add this once the first apply has made the secret.
bindings:
  - secret: kv-prod/payments-api-key
    workspace: payments-secrets
    variable: api_key_version
    renew: {} # no schedule, which would only store the same key again
    resources: [azurerm_key_vault_secret.api_key]
