bindings:
  - secret: kv-prod/db-password
    workspace: db-prod
    variable: db_password_version
    resources: [postgresql_role.app]
