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
