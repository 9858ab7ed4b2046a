listen: 127.0.0.1:0
ca_file: ca.pem # the stand-ins' proxy; macOS would ignore SSL_CERT_FILE

webhook:
  tokens: [{env: WOBUMP_WEBHOOK_TOKEN}]

api:
  tokens:
    - {name: oncall, role: operator, env: WOBUMP_API_TOKEN}
    - {name: auditor, role: viewer, env: WOBUMP_VIEWER_TOKEN}
    - {name: lead, role: admin, env: WOBUMP_ADMIN_TOKEN}
