log: {format: json}

# The waits are far below their defaults, since a plan takes a second here.
sweep_interval: 10s

defaults:
  apply: guarded
  debounce: 500ms

bindings:
  - secret: kv-shop/orders-db-password
    workspace: orders
    variable: db_password_version

  - secret: kv-shop/mail-api-key
    workspace: storefront
    variable: mail_key_version

  - secret: kv-shop/reports-db-password
    workspace: reports
    variable: db_password_version

  - secret: kv-shop/dev-billing-password
    workspace: billing
    variable: db_password_version
