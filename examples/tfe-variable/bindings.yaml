bindings:
  - secret: kv-staging/db-password
    workspace: db-staging
    variable: db_password_version
    resources: [postgresql_role.app]
