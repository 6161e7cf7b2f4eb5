{{- $needs := .Files.Get "files/permissions.yaml" | fromYaml -}}
apiVersion: v1
kind: ServiceAccount
{{ include "skewgate.metadata" (list . "skewgate") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "skewgate.clusterMetadata" (list . "skewgate") }}
rules:
  {{- $needs.cluster | toYaml | nindent 2 }}
  {{- if .Values.auditIntervalSeconds }}
  {{- $needs.audit | toYaml | nindent 2 }}
  {{- end }}
  {{- range include "skewgate.readForPolicy" . | fromYamlArray }}
  - apiGroups: [{{ splitList "." . | rest | join "." | quote }}]
    resources: [{{ splitList "." . | first | quote }}]
    verbs: [get, list]
  {{- end }}
  {{- if (.Values.placement).enabled }}
  {{- $needs.placement | toYaml | nindent 2 }}
  {{- end }}
  {{- if .Values.kubermatic.listUserCluster }}
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ .Values.kubermatic.kubeconfigSecret | quote }}]
    verbs: [get]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "skewgate.clusterMetadata" (list . "skewgate-aggregated") }}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: {skewgate.dev/aggregate-to-skewgate: "true"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "skewgate.metadata" (list . "skewgate") }}
# With a name, create allows only a server-side apply of that one object, after someone has deleted it.
rules:
  {{- $needs.lease | toYaml | nindent 2 }}
  {{- if eq .Values.tls.source "own" }}
  {{- $needs.secret | toYaml | nindent 2 }}
  {{- end }}
{{- /* Whoever may write a GatePolicy can switch every guard off, so edit gets only Topologies. */}}
{{- range list (list "view" "[gatepolicies, topologies]" "[get, list, watch]") (list "edit" "[topologies]" "[create, update, patch, delete, deletecollection]") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "skewgate.clusterMetadata" (list $ (print "skewgate-" (first .))) }}
    rbac.authorization.k8s.io/aggregate-to-{{ first . }}: "true"
rules:
  - apiGroups: [skewgate.dev]
    resources: {{ index . 1 }}
    verbs: {{ last . }}
{{- end }}
{{- range list (list "ClusterRole" "skewgate") (list "ClusterRole" "skewgate-aggregated") (list "Role" "skewgate") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ first . }}Binding
{{ include (eq (first .) "Role" | ternary "skewgate.metadata" "skewgate.clusterMetadata") (list $ (last .)) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ first . }}, name: {{ last . }}}
subjects:
  - {kind: ServiceAccount, name: skewgate, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
