# Static tokens, and TLS all the way to the pod. The server signs in to Azure with a client secret instead of workload identity.
image:
  repository: acme.example.com/wobump
identity:
  type: environment
  clientId: 11111111-1111-4111-8111-111111111111
  tenantId: 22222222-2222-4222-8222-222222222222
extraEnv:
  - name: AZURE_CLIENT_SECRET
    valueFrom:
      secretKeyRef: {name: wobump-azure, key: client-secret}
config:
  terraform:
    organization: acme
  webhook:
    tokens:
      - key: webhook-token
      - key: next-webhook-token
  api:
    tokens:
      - {name: oncall, role: operator, key: oncall-token}
tls:
  existingSecret: wobump-tls
ingress:
  enabled: true
  className: nginx
  host: wobump.example.com
  tlsSecret: wobump-example-com
sqlite:
  storageClass: managed-csi
bindings:
  - secret: kv-prod/db-password
    workspace: db-prod
    variable: db_password_version
