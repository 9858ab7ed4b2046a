# Add this binding after the first apply has created the secret.
bindings:
  - secret: kv-prod/payments-api-key
    workspace: payments-secrets
    variable: api_key_version
    renew: {} # There is no schedule, because a scheduled renewal would only store the same key again.
    resources: [azurerm_key_vault_secret.api_key]
