{{- /* Renders nothing. What values.schema.json could not explain is refused here, all at once. */ -}}
{{- $v := .Values -}}
{{- $faults := list -}}

{{- if not $v.image.repository -}}
  {{- $faults = append $faults "image.repository is empty. No image is published, so build one with make image, push it to your registry, and set image.repository." -}}
{{- end -}}
{{- if not $v.config.terraform.organization -}}
  {{- $faults = append $faults "config.terraform.organization is empty. Set it to your organization's name in HCP Terraform." -}}
{{- end -}}

{{- $env := dict -}}
{{- range $v.extraEnv -}}
  {{- $_ := set $env .name true -}}
  {{- if has .name (list "WOBUMP_DATABASE" "WOBUMP_LISTEN" "WOBUMP_WEBHOOK_LISTEN") -}}
    {{- $faults = append $faults (printf "extraEnv sets %s, but the chart must control that setting. Remove it, and use postgresql.existingSecret, service.port or apiService.port." .name) -}}
  {{- else if and .value (has .name (list "AZURE_CLIENT_SECRET" "AZURE_CLIENT_CERTIFICATE_PASSWORD" "PGPASSWORD")) -}}
    {{- $faults = append $faults (printf "extraEnv holds the value of %s, so anyone who can read the Deployment would see it. Put the value in a Secret, and use valueFrom.secretKeyRef." .name) -}}
  {{- end -}}
{{- end -}}
{{- if contains "@" $v.proxy.url -}}
  {{- $faults = append $faults "proxy.url holds a credential, so anyone who can read the Deployment would see it. Put the URL in a Secret, and set HTTPS_PROXY in extraEnv with valueFrom.secretKeyRef instead." -}}
{{- end -}}

{{- if eq $v.identity.type "workload" -}}
  {{- if not $v.identity.clientId -}}
    {{- $faults = append $faults "identity.clientId is empty. Set it to the client id of the Azure identity that may list the secrets, or choose another identity.type." -}}
  {{- end -}}
  {{- if or $env.AZURE_CLIENT_SECRET $env.AZURE_CLIENT_CERTIFICATE_PATH -}}
    {{- $faults = append $faults "extraEnv sets a client secret or certificate, which workload identity would ignore. To sign in with it, set identity.type to environment." -}}
  {{- end -}}
{{- else if eq $v.identity.type "environment" -}}
  {{- if not (and (or $v.identity.clientId $env.AZURE_CLIENT_ID) (or $v.identity.tenantId $env.AZURE_TENANT_ID) (or $env.AZURE_CLIENT_SECRET $env.AZURE_CLIENT_CERTIFICATE_PATH $env.AZURE_FEDERATED_TOKEN_FILE)) -}}
    {{- $faults = append $faults "identity.type is environment, but a setting that the server needs to sign in to Azure is missing. Set identity.clientId and identity.tenantId. In extraEnv, set AZURE_CLIENT_SECRET or AZURE_CLIENT_CERTIFICATE_PATH." -}}
  {{- end -}}
{{- end -}}
{{- if not (or $v.serviceAccount.create $v.serviceAccount.name) -}}
  {{- $faults = append $faults "serviceAccount.create is false, but serviceAccount.name is empty. Set it to the name of your own service account." -}}
{{- end -}}

{{- if not $v.postgresql.existingSecret -}}
  {{- if gt (int $v.replicas) 1 -}}
    {{- $faults = append $faults (printf "replicas is %d, but only one server can use a SQLite database. Set replicas to 1. To run more, set postgresql.existingSecret." (int $v.replicas)) -}}
  {{- end -}}
  {{- if regexMatch "azure-?(file|blob)" $v.sqlite.storageClass -}}
    {{- $faults = append $faults (printf "sqlite.storageClass is %s, a shared file system. SQLite can corrupt its data there, because it needs file locks and shared memory. Use a disk class such as managed-csi, or set postgresql.existingSecret." $v.sqlite.storageClass) -}}
  {{- end -}}
{{- end -}}
{{- if and $v.postgresql.importSQLite (or (not $v.postgresql.existingSecret) (gt (int $v.replicas) 0)) -}}
  {{- $faults = append $faults "postgresql.importSQLite needs an empty PostgreSQL database, and no server may run during the import. Set postgresql.existingSecret, and set replicas to 0." -}}
{{- end -}}
{{- with include "wobump.databaseFault" . }}{{ $faults = append $faults . }}{{ end -}}

{{- if $v.ingress.enabled -}}
  {{- if not (include "wobump.isOn" $v.config.webhook) -}}
    {{- $faults = append $faults "ingress.enabled is true, but the webhook is off, so wobump would refuse every event. Set config.webhook.entra or config.webhook.tokens. Or turn the Ingress off, and wobump finds changes by checking the vault regularly." -}}
  {{- end -}}
  {{- if not $v.ingress.host -}}
    {{- $faults = append $faults "ingress.host is empty. Set it to the public DNS name that Event Grid will call." -}}
  {{- end -}}
{{- end -}}
{{- if and (has ($v.apiService).type (list "LoadBalancer" "NodePort")) $v.networkPolicy.enabled (not $v.networkPolicy.apiFrom) -}}
  {{- $faults = append $faults (printf "apiService.type is %s, but the NetworkPolicy blocks every caller of the API. List the callers in networkPolicy.apiFrom." $v.apiService.type) -}}
{{- end -}}
{{- if and $v.ca.pem $v.ca.existingConfigMap -}}
  {{- $faults = append $faults "ca.pem and ca.existingConfigMap are both set, but the server reads only one file. Put all the certificates in one of them, and remove the other." -}}
{{- end -}}
{{- if contains "PRIVATE KEY" $v.ca.pem -}}
  {{- $faults = append $faults "ca.pem holds a private key, which would be stored in a ConfigMap. Remove the key, and keep only the certificates." -}}
{{- end -}}
{{- if and (not $v.metrics.enabled) (or $v.serviceMonitor.enabled $v.prometheusRule.enabled) -}}
  {{- $faults = append $faults "metrics.enabled is false, but serviceMonitor and prometheusRule need the metrics. Set metrics.enabled to true, or turn both of them off." -}}
{{- end -}}

{{- with $faults }}{{ fail (print "\n- " (join "\n- " .)) }}{{ end -}}
