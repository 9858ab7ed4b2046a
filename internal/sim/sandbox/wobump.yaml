listen: 127.0.0.1:0
log: {format: json}
ca_file: ca.pem # the stand-ins' proxy; macOS would ignore SSL_CERT_FILE

# The waits are far below their defaults, since a plan takes a second here.
sweep_interval: 10s

terraform:
  organization: acme
  token: {env: TFE_TOKEN}
  poll_interval: 200ms

webhook:
  tokens: [{env: WOBUMP_WEBHOOK_TOKEN}]

api:
  tokens:
    - {name: oncall, role: operator, env: WOBUMP_API_TOKEN}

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
