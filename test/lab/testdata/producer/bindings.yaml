bindings:
  - secret: kv-prod/db-password
    workspace: db-owner
    variable: password_version
    renew: {before_expiry: 14d}
    resources: [azurerm_key_vault_secret.db, postgresql_role.owner]
  - secret: kv-prod/db-password
    workspace: db-prod
    variable: db_password_version
    resources: [postgresql_role.app]
