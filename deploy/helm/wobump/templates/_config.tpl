{{/* The file that holds a credential. Takes the root and the credential. */}}
{{- define "wobump.credentialFile" -}}
{{- $root := index . 0 -}}
{{- $credential := index . 1 -}}
{{- $secret := $credential.secretName | default $root.Values.existingSecret -}}
{{- if $credential.file -}}
  {{- $credential.file -}}
{{- else if $secret -}}
  /etc/wobump/secrets/{{ $secret }}/{{ $credential.key }}
{{- else -}}
  {{- fail (printf "The credential with the key %s names no Secret. Set existingSecret, or add a secretName to the credential." $credential.key) -}}
{{- end -}}
{{- end -}}

{{/*
The values' config with each credential turned into a file, and the Secrets that hold those files,
as JSON. existingSecret is always among them, so that a further token in it changes no pod.
*/}}
{{- define "wobump.resolved" -}}
{{- $config := deepCopy .Values.config -}}
{{- $credentials := concat (list $config.terraform.token) (($config.webhook).tokens | default list) (($config.api).tokens | default list) -}}
{{- range $config.terraform.organizations -}}
  {{- $credentials = append $credentials .token -}}
{{- end -}}
{{- range $config.notifications -}}
  {{- $credentials = concat $credentials (compact (list .url .secret)) -}}
{{- end -}}
{{- $secrets := list .Values.existingSecret -}}
{{- range $credential := $credentials -}}
  {{- if not $credential.file }}{{ $secrets = append $secrets $credential.secretName }}{{ end -}}
  {{- $_ := set $credential "file" (include "wobump.credentialFile" (list $ $credential)) -}}
  {{- $_ := unset (unset $credential "key") "secretName" -}}
{{- end -}}
{{- dict "config" $config "secrets" ($secrets | compact | uniq | sortAlpha) | toJson -}}
{{- end -}}

{{/* The server's configuration without its bindings, as JSON. */}}
{{- define "wobump.settings" -}}
{{- $config := (include "wobump.resolved" . | fromJson).config -}}
{{- $_ := set $config "webhook_listen" ":8080" -}}
{{- $_ := set $config "listen" ":8081" -}}
{{- if .Values.metrics.enabled -}}
  {{- $_ := set $config "metrics_listen" ":9090" -}}
{{- end -}}
{{- if not .Values.postgresql.existingSecret -}}
  {{- $_ := set $config "database" "/var/lib/wobump/wobump.db" -}}
{{- end -}}
{{- if .Values.tls.existingSecret -}}
  {{- $_ := set $config "tls" (dict "cert_file" "/etc/wobump/tls/tls.crt" "key_file" "/etc/wobump/tls/tls.key") -}}
{{- end -}}
{{- if .Values.ca.pem -}}
  {{- $_ := set $config "ca_file" "/etc/wobump/config/ca.pem" -}}
{{- else if .Values.ca.existingConfigMap -}}
  {{- $_ := set $config "ca_file" (print "/etc/wobump/ca/" .Values.ca.key) -}}
{{- end -}}
{{- $credential := ternary "managed-identity" "environment" (eq .Values.identity.type "managed-identity") -}}
{{- $_ := set $config "azure" (set ($config.azure | default dict) "credential" $credential) -}}
{{- range $key, $value := $config -}}
  {{- if and (empty $value) (or (kindIs "map" $value) (kindIs "slice" $value)) }}{{ $_ := unset $config $key }}{{ end -}}
{{- end -}}
{{- toJson $config -}}
{{- end -}}

{{/* Covers all that the server reads only at its start. */}}
{{- define "wobump.checksum" -}}
{{- $config := omit (include "wobump.settings" . | fromJson) "defaults" "ignore_uses" "webhook" "api" -}}
{{- print (toJson $config) .Values.ca.pem | sha256sum -}}
{{- end -}}

{{/* The ConfigMap's files, as JSON. They share one, so that the kubelet swaps them all at once. */}}
{{- define "wobump.files" -}}
{{- $files := dict -}}
{{- $config := include "wobump.settings" . | fromJson -}}
{{- $include := list -}}
{{- range $name, $text := .Values.bindingFiles -}}
  {{- $file := printf "bindings-%s.yaml" $name -}}
  {{- $_ := set $files $file $text -}}
  {{- $include = append $include $file -}}
{{- end -}}
{{- range .Values.bindingConfigMaps -}}
  {{- $include = append $include (printf "/etc/wobump/bindings/%s/*" .) -}}
{{- end -}}
{{- with $include }}{{ $_ := set $config "include" . }}{{ end -}}
{{- $main := print (toYaml $config) "\n" -}}
{{- /* "bindings: []" lets a reload remove them all, which a forgotten values file must not do. */ -}}
{{- if kindIs "slice" .Values.bindings -}}
  {{- $main = print $main (toYaml (dict "bindings" .Values.bindings)) "\n" -}}
{{- end -}}
{{- $_ := set $files "wobump.yaml" $main -}}
{{- with .Values.ca.pem }}{{ $_ := set $files "ca.pem" . }}{{ end -}}
{{- toJson $files -}}
{{- end -}}

{{/* Those files as a ConfigMap's data. In quotes, a user's file keeps every byte. */}}
{{- define "wobump.data" -}}
{{- $files := include "wobump.files" . | fromJson -}}
{{- $size := values $files | join "" | len -}}
{{- if gt $size 1048576 -}}
  {{- fail (printf "The configuration takes %d KiB, but a ConfigMap can hold only 1024 KiB. Move some bindings to your own ConfigMaps, and list those in bindingConfigMaps." (div $size 1024)) -}}
{{- end -}}
{{- range $name, $text := omit $files "wobump.yaml" -}}
{{ $name }}: {{ toJson $text }}
{{ end -}}
wobump.yaml: | {{- get $files "wobump.yaml" | trim | nindent 2 }}
{{- end -}}

{{/* Not empty if a route has callers. Takes config.webhook or config.api. */}}
{{- define "wobump.isOn" -}}
{{- if and . (or .tokens .entra) }}true{{ end -}}
{{- end -}}
