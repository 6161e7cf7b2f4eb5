{{- $policy := include "skewgate.policy" . }}
{{- if or $policy .Values.tls.clientCA }}
apiVersion: v1
kind: ConfigMap
{{ include "skewgate.metadata" (list . "skewgate") }}
data:
  {{- with $policy }}
  policy.yaml: {{ toJson . }}
  {{- end }}
  {{- with .Values.tls.clientCA }}
  client-ca.crt: {{ toJson . }}
  {{- end }}
{{- end }}
