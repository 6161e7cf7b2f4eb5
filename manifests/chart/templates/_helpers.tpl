{{/* Every name is fixed: a cluster has one skewgate, and the emergency stop is the same everywhere. */}}

{{- define "skewgate.selector" -}}
app.kubernetes.io/name: skewgate
{{- end }}

{{- define "skewgate.labels" -}}
{{ include "skewgate.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* Takes the root and a name. */}}
{{- define "skewgate.clusterMetadata" -}}
metadata:
  name: {{ index . 1 }}
  labels:
    {{- include "skewgate.labels" (index . 0) | nindent 4 }}
{{- end }}

{{- define "skewgate.metadata" -}}
metadata:
  name: {{ index . 1 }}
  namespace: {{ (index . 0).Release.Namespace | quote }}
  labels:
    {{- include "skewgate.labels" (index . 0) | nindent 4 }}
{{- end }}

{{- define "skewgate.service" -}}
{{ .Release.Namespace }}/skewgate:{{ .Values.port }}
{{- end }}

{{/* The resources that the chart's policy has the server read, each as PLURAL.GROUP. */}}
{{- define "skewgate.readForPolicy" -}}
{{- $needs := .Files.Get "files/permissions.yaml" | fromYaml }}
{{- $policy := .Values.policy | default dict }}
{{- $systems := concat ($policy.systems | default list) ($policy.extend | default list) }}
{{- $names := empty $systems | ternary list $needs.carriers }}
{{- $references := dig "parameters" "cluster-api" "controlPlanes" list $policy }}
{{- range $systems }}
{{- range .resources }}{{ $references = append $references .resource }}{{ end }}
{{- end }}
{{- if .Values.auditIntervalSeconds }}
{{- range $policy.rules }}{{ $references = append $references .resource }}{{ end }}
{{- $enforced := $policy.presets | default list }}
{{- range $name, $guard := $policy.guards }}
{{- if and ($guard).mode (ne (toString $guard.mode) "Off") }}{{ $enforced = append $enforced $name }}{{ end }}
{{- end }}
{{- range $name, $own := $needs.presets }}
{{- if or (has $name $enforced) (has "all" $enforced) }}{{ $names = concat $names $needs.carriers $own }}{{ end }}
{{- end }}
{{- end }}
{{- range compact $references }}{{ $names = append $names (print .plural "." (.group | default "") | trimSuffix ".") }}{{ end }}
{{- /* No policy can guard Secrets, and one that tries must not get to read them. */}}
{{- without $names "secrets" | uniq | sortAlpha | toYaml }}
{{- end }}

{{/* The chart's GatePolicy, or nothing. */}}
{{- define "skewgate.policy" -}}
{{- $spec := deepCopy .Values.policy }}
{{- if .Values.kubermatic.listUserCluster }}
{{- $spec = mergeOverwrite $spec (dict "parameters" (dict "kubermatic" .Values.kubermatic)) }}
{{- end }}
{{- with $spec }}
{{- toYaml (dict "apiVersion" "skewgate.dev/v1alpha1" "kind" "GatePolicy" "metadata" (dict "name" "chart") "spec" .) }}
{{- end }}
{{- end }}
