bindings:
  - secret: kv-prod/sql-admin-password
    workspace: sql-prod
    variable: admin_password_version
    resources: [azurerm_mssql_server.main]
