# Add this binding after the first apply has created the secret.
bindings:
  - secret: kv-prod/orders-admin-password
    workspace: sql-orders
    variable: admin_password_version
    renew:
      every: 90d
      before_expiry: 14d
      windows: ["Mon-Fri 09:00-16:00 Europe/Berlin"]
    resources: [azurerm_key_vault_secret.admin_password, azurerm_mssql_server.main]
    allow_replace: [terraform_data.renewed_at]
  # If another workspace reads the secret, give it an ordinary binding. wobump rotates it after each renewal:
  # - {secret: kv-prod/orders-admin-password, workspace: orders-app, variable: sql_password_version}
