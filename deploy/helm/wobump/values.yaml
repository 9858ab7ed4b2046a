# The comments that start with two dashes become the tables in README.md. After you edit one, run make generate.

image:
  # -- The repository that you pushed the image to. Build the image from the project's Dockerfile. Required.
  # @section -- Image
  repository: ""
  # -- The image's tag.
  # @default -- the chart's `appVersion`
  # @section -- Image
  tag: ""
  # -- The image's digest, as `sha256:...`. If you set it, the tag is not used.
  # @section -- Image
  digest: ""
  # -- When Kubernetes pulls the image. Use `Always` if you push new images under the same tag.
  # @section -- Image
  pullPolicy: IfNotPresent
# -- Secrets for a private registry, as `[{name: NAME}]`.
# @section -- Image
imagePullSecrets: []

# -- The Secret that holds each credential written as `{key: KEY}`. You create it. Set `""` if you do not need it.
# @section -- Server
existingSecret: wobump

config:
  terraform:
    # -- The organization in HCP Terraform or Terraform Enterprise. Required.
    # @section -- Server
    organization: ""
    # -- Where that organization's token is stored. See [Credentials](#credentials).
    # @section -- Server
    token:
      key: terraform-token
    # -- [More organizations](#teams-and-organizations), as `[{name, token}]`. Each may also set `address`, `rate_limit`, `max_runs` and `full_plans`.
    # @section -- Server
    organizations: []
  # -- How Event Grid signs in to the webhook: `entra: {tenant_id, audience}`, or `tokens`, a list of credentials. With neither, the webhook is off, and wobump finds each change by its regular check of the vault.
  # @section -- Server
  webhook: {}
  # -- Who may use the API and the web page: `entra: {tenant_id, audience, roles}`, or `tokens`, as `[{name, role, key}]`. With neither, both are off. Add `workspaces` to limit a token or a role to some workspaces.
  # @section -- Server
  api: {}
  # -- The notification channels, as `[{type: slack, url: {key: slack-url}}]`. The type `webhook` also needs a signing `secret`, which is a credential. Add `workspaces` to limit a channel to some workspaces.
  # @section -- Server
  notifications: []
  # -- Default settings for all bindings. A binding's own settings override them.
  # @section -- Server
  defaults: {}

# -- More flags for the server, such as `--adopt-before=2026-01-31T18:00:00Z`.
# @section -- Server
extraArgs: []
# -- Leave out the Job that [checks an upgrade](#the-check-before-an-upgrade). Set this if you apply the output of `helm template`, because kubectl does not understand Helm's hooks.
# @section -- Server
skipUpgradeCheck: false

# -- (list) The [bindings](#bindings). To remove the last binding from a running server, you must write `[]`.
# @section -- Bindings
bindings:
# -- Files that each hold a `bindings` list, as a map from a name of your choice to the file's text. Add a file with `--set-file bindingFiles.NAME=PATH`.
# @section -- Bindings
bindingFiles: {}
# -- The names of your own ConfigMaps. Each key in them must be a file with a `bindings` list.
# @section -- Bindings
bindingConfigMaps: []

identity:
  # -- How the server signs in to Azure. `workload`: AKS workload identity. `managed-identity`: the node's managed identity. `environment`: a client secret or certificate that you set in `extraEnv`.
  # @section -- Azure
  type: workload
  # -- The identity's client id. Required for `workload`.
  # @section -- Azure
  clientId: ""
  # -- The identity's tenant id. If it is empty, `workload` uses the cluster's tenant.
  # @section -- Azure
  tenantId: ""
serviceAccount:
  # -- Create the service account. With `false`, create it yourself and set `serviceAccount.name`.
  # @section -- Azure
  create: true
  # -- The service account's name. The identity's federated credential must trust this name.
  # @default -- the release's full name
  # @section -- Azure
  name: ""
  # -- More annotations for the service account.
  # @section -- Azure
  annotations: {}

# -- The number of pods. With SQLite it must be 0 or 1. With PostgreSQL, more pods improve availability, but not speed.
# @section -- Database
replicas: 1
# -- [Which database has the release's history](#changing-the-database): `sqlite` or `postgresql`. The chart uses it only when Helm cannot ask the cluster, as with `helm template` and Argo CD.
# @section -- Database
currentDatabase: sqlite
sqlite:
  # -- The disk's storage class, such as `managed-csi`. SQLite does not work on Azure Files or any other shared file system.
  # @default -- the cluster's default class
  # @section -- Database
  storageClass: ""
  # -- The disk's size. You can increase it later if the storage class allows that. You cannot decrease it.
  # @section -- Database
  size: 4Gi
  # -- Your own PersistentVolumeClaim to use instead of the chart's, for example a claim restored from a snapshot.
  # @section -- Database
  existingClaim: ""
postgresql:
  # -- The Secret that holds a `postgres://` URL. Setting it turns SQLite off.
  # @section -- Database
  existingSecret: ""
  # -- The URL's key in that Secret.
  # @section -- Database
  key: url
  # -- Run a Job that [copies the SQLite database](#from-sqlite-to-postgresql) into the empty PostgreSQL one. Needs `replicas: 0`.
  # @section -- Database
  importSQLite: false
podDisruptionBudget:
  # -- With several replicas, limit how many pods a node drain may stop at once.
  # @section -- Database
  enabled: true
  # -- How many pods a node drain may stop at once, as a number or a percentage.
  # @section -- Database
  maxUnavailable: 1

ingress:
  # -- Expose `/webhooks/eventgrid`, and no other path. Needs `config.webhook`.
  # @section -- Network
  enabled: false
  # -- The public DNS name that Event Grid calls. Required with an Ingress.
  # @section -- Network
  host: ""
  # -- The ingress class.
  # @default -- the cluster's default class
  # @section -- Network
  className: ""
  # -- The Secret with the host's certificate, which must come from a public CA. Leave it empty if the ingress controller has its own certificate.
  # @section -- Network
  tlsSecret: ""
  # -- Annotations for the ingress controller or for cert-manager. They override the chart's annotations.
  # @section -- Network
  annotations: {}
service:
  # -- The type of the Service `wobump`, which serves only the webhook.
  # @section -- Network
  type: ClusterIP
  # -- (int) The Service's port.
  # @default -- 80, or 443 with TLS
  # @section -- Network
  port:
  # -- Annotations for the Service.
  # @section -- Network
  annotations: {}
apiService:
  # -- The type of the Service `wobump-api`, which serves [the API and the web page](#reaching-the-api).
  # @section -- Network
  type: ClusterIP
  # -- (int) The port of the Service `wobump-api`.
  # @default -- 80, or 443 with TLS
  # @section -- Network
  port:
  # -- Annotations for the Service `wobump-api`, for example to make its load balancer internal.
  # @section -- Network
  annotations: {}
tls:
  # -- A `kubernetes.io/tls` Secret. If you set it, the pod itself serves HTTPS. A renewed certificate needs no restart.
  # @section -- Network
  existingSecret: ""
ca:
  # -- More root certificates for outgoing calls, as PEM text. Set it with `--set-file ca.pem=PATH`.
  # @section -- Network
  pem: ""
  # -- Your own ConfigMap with root certificates, to use instead of `ca.pem`.
  # @section -- Network
  existingConfigMap: ""
  # -- The key of the certificates in that ConfigMap.
  # @section -- Network
  key: ca.crt
proxy:
  # -- The proxy's URL, for `HTTPS_PROXY`. If the URL has a password, set `HTTPS_PROXY` in `extraEnv` from a Secret instead.
  # @section -- Network
  url: ""
  # -- The hosts to call without the proxy, separated by commas, for `NO_PROXY`.
  # @section -- Network
  noProxy: ""
networkPolicy:
  # -- Create a NetworkPolicy. It closes every unused port, and limits the other ports as the next values say.
  # @section -- Network
  enabled: true
  # -- Who may reach the webhook, as NetworkPolicy peers. An empty list allows everyone, because some ingress controllers are not pods.
  # @section -- Network
  from: []
  # -- Who may reach the API and the web page, as NetworkPolicy peers. An empty list allows nobody, but `kubectl port-forward` still works.
  # @section -- Network
  apiFrom: []
  # -- Who may read the metrics, as NetworkPolicy peers.
  # @default -- every pod of the cluster
  # @section -- Network
  metricsFrom:
    - namespaceSelector: {}
  # -- Egress rules for [outgoing calls](#outgoing-calls). The chart adds a rule for DNS. With an empty list, this policy does not limit outgoing calls.
  # @section -- Network
  egress: []

metrics:
  # -- Serve `/metrics` on port 9090, with its own Service.
  # @section -- Monitoring
  enabled: true
serviceMonitor:
  # -- Have the Prometheus Operator scrape every replica. The `job` label is the release's name.
  # @section -- Monitoring
  enabled: false
  # -- The labels that make your Prometheus select the ServiceMonitor, often `release: kube-prometheus-stack`.
  # @section -- Monitoring
  labels: {}
  # -- The time between scrapes.
  # @section -- Monitoring
  interval: 30s
prometheusRule:
  # -- Install the alerts. If `serviceMonitor` is also enabled, they cover only this release.
  # @section -- Monitoring
  enabled: false
  # -- The labels that make your Prometheus select the PrometheusRule.
  # @section -- Monitoring
  labels: {}
  # -- Labels to add to every alert, for routing in Alertmanager.
  # @section -- Monitoring
  alertLabels: {}
  # -- The URL of your copy of the project's `docs` folder. Each alert links to [its section](../../../docs/monitoring.md) there.
  # @section -- Monitoring
  runbookUrl: https://github.com/wobump/wobump/blob/main/docs
dashboard:
  # -- Put the dashboard in a ConfigMap for Grafana's sidecar.
  # @section -- Monitoring
  enabled: false
  # -- The labels that the sidecar looks for.
  # @section -- Monitoring
  labels:
    grafana_dashboard: "1"
  # -- Annotations for the ConfigMap, such as the sidecar's folder.
  # @section -- Monitoring
  annotations: {}

# -- The container's CPU and memory. An idle server uses about 50 MiB. Reading a plan takes up to four times the plan's size, and the server reads at most two large plans (8 to 64 MiB) at once. Evaluating code takes up to 384 MiB. `1Gi` is enough for all of this together.
# @default -- requests `50m` and `128Mi`; a limit of `1Gi`
# @section -- Pod
resources:
  requests:
    cpu: 50m
    memory: 128Mi
  limits:
    memory: 1Gi
# -- The timing of the startup probe, which calls `/healthz`. A start may include a database migration.
# @default -- every 2 s, for at least 5 minutes
# @section -- Pod
startupProbe:
  periodSeconds: 2
  timeoutSeconds: 2
  failureThreshold: 150
# -- The timing of the liveness probe. It calls `/healthz`, which does not depend on the database.
# @default -- every 10 s; 6 failures
# @section -- Pod
livenessProbe:
  periodSeconds: 10
  timeoutSeconds: 5
  failureThreshold: 6
# -- The timing of the readiness probe. It calls `/readyz`, which writes to the database.
# @default -- every 5 s; 3 failures
# @section -- Pod
readinessProbe:
  periodSeconds: 5
  timeoutSeconds: 5
  failureThreshold: 3
# -- With PostgreSQL, how many seconds a stopping pod keeps serving while Kubernetes removes it from the Service. Raise it if your load balancer is slow.
# @section -- Pod
drainSeconds: 5
# -- The pod's security context.
# @default -- user and group 65532; the runtime's seccomp profile
# @section -- Pod
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault
# -- The container's security context.
# @default -- a read-only root; no capabilities or escalation
# @section -- Pod
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
# -- More environment variables, as in a container's `env`.
# @section -- Pod
extraEnv: []
# -- More volumes, as in a pod's `volumes`.
# @section -- Pod
extraVolumes: []
# -- Where to mount those volumes, as in a container's `volumeMounts`.
# @section -- Pod
extraVolumeMounts: []
# -- More labels for the pods.
# @section -- Pod
podLabels: {}
# -- More annotations for the pods.
# @section -- Pod
podAnnotations: {}
# -- The nodes that may run a pod.
# @section -- Pod
nodeSelector:
  kubernetes.io/os: linux
# -- The taints that a pod tolerates.
# @section -- Pod
tolerations: []
# -- The pods' affinity.
# @section -- Pod
affinity: {}
# -- How the pods are spread.
# @default -- with PostgreSQL, over zones and nodes where there is room
# @section -- Pod
topologySpreadConstraints: []
# -- The pods' priority class.
# @section -- Pod
priorityClassName: ""

# -- The name of the Deployment, the Service and the other objects.
# @default -- the release's name, plus `-wobump` unless the name contains `wobump`
# @section -- Names
fullnameOverride: ""
# -- More labels for every object and pod.
# @section -- Names
commonLabels: {}
