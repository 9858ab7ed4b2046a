bindings:
  - secret: kv-prod/archive-admin-password
    workspace: sql-archive
    variable: admin_password_version
    resources: [azapi_resource.sql_server]
