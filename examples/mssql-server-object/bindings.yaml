bindings:
  - secret: kv-prod/reports-admin-password
    workspace: sql-reports
    variable: admin_password
    key: version
    resources: [azurerm_mssql_server.main]
