bindings:
  - secret: kv-prod/db-password
    workspace: db-owner
    variable: password_version
    renew: {}
