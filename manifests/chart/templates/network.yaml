{{- range dig "spec" "ports" list (lookup "v1" "Service" .Release.Namespace "skewgate") }}
{{- if and (eq .name "webhook") (ne (int .port) (int $.Values.port)) }}
{{- fail "the API server would call the old port during the rollout; uninstall and install again to change port" }}
{{- end }}
{{- end -}}
apiVersion: v1
kind: Service
{{ include "skewgate.metadata" (list . "skewgate") }}
spec:
  selector:
    {{- include "skewgate.selector" . | nindent 4 }}
  ports:
    - {name: webhook, port: {{ .Values.port }}, targetPort: {{ .Values.port }}}
    - {name: admin, port: {{ .Values.adminPort }}, targetPort: {{ .Values.adminPort }}}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "skewgate.metadata" (list . "skewgate") }}
spec:
  podSelector:
    matchLabels:
      {{- include "skewgate.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: {{ .Values.port }}}]
      {{- with .Values.networkPolicy.apiServerFrom }}
      from: {{ toJson . }}
      {{- end }}
    - ports: [{port: {{ .Values.adminPort }}}]
      {{- with .Values.networkPolicy.metricsFrom }}
      from: {{ toJson . }}
      {{- end }}
{{- end }}
