{{/* Not empty if the pods mount the SQLite database: the server's, or the import's. */}}
{{- define "wobump.hasDisk" -}}
{{- if or (not .Values.postgresql.existingSecret) .Values.postgresql.importSQLite }}true{{ end -}}
{{- end -}}

{{/*
Why these values would leave the release's history behind, or nothing.

Only where Helm cannot ask the cluster does the lookup of a list return nothing at all, so that
tells helm template and Argo CD from a first install.
*/}}
{{- define "wobump.databaseFault" -}}
{{- $name := include "wobump.fullname" . -}}
{{- $namespace := .Release.Namespace -}}
{{- $wanted := ternary "postgresql" "sqlite" (empty (include "wobump.hasDisk" .)) -}}
{{- $current := .Values.currentDatabase | default "sqlite" -}}
{{- $override := printf "If the history is already in the new database, or you want to start without the history, set currentDatabase to %s." $wanted -}}
{{- $import := dict -}}

{{- if lookup "apps/v1" "Deployment" $namespace "" -}}
  {{- $current = $wanted -}}
  {{- $override = printf "To start without the history, delete the Deployment %s first." $name -}}
  {{- $import = lookup "batch/v1" "Job" $namespace (print $name "-import") -}}
  {{- $deployment := lookup "apps/v1" "Deployment" $namespace $name -}}
  {{- /* After an import both databases hold the history, until a server starts on one. */ -}}
  {{- if and $deployment (not ($import.status).succeeded) -}}
    {{- $current = "postgresql" -}}
    {{- range (first $deployment.spec.template.spec.containers).volumeMounts -}}
      {{- if eq .mountPath "/var/lib/wobump" }}{{ $current = "sqlite" }}{{ end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- if eq $current $wanted -}}
{{- else if eq $current "postgresql" -}}
  The release's history is in PostgreSQL, but these values would use an old or empty SQLite file instead. Set postgresql.existingSecret, and do not set postgresql.importSQLite. {{ $override }}
{{- else if $import -}}
  The release's history is still in SQLite, because the Job {{ $name }}-import has not succeeded. If the Job is running, wait for it. If it has failed, find out why with "kubectl --namespace {{ $namespace }} logs job/{{ $name }}-import". Then delete the Job, and import again. {{ $override }}
{{- else -}}
  postgresql.existingSecret is set, but the release's history is in SQLite. Copy the history first: run helm upgrade with --set replicas=0,postgresql.importSQLite=true. {{ $override }}
{{- end -}}
{{- end -}}
