{{- if eq .Values.tls.source "own" }}
# The server fills it. With no data here, rendering gives the same bytes and applying keeps the CA.
apiVersion: v1
kind: Secret
{{ include "skewgate.metadata" (list . "skewgate-tls") }}
type: Opaque
{{- else if eq .Values.tls.source "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "skewgate.metadata" (list . "skewgate") }}
spec:
  secretName: skewgate-cert-manager
  commonName: skewgate
  dnsNames: [skewgate.{{ .Release.Namespace }}.svc]
  privateKey: {algorithm: ECDSA, rotationPolicy: Always}
  issuerRef:
    {{- .Values.tls.issuerRef | default (dict "kind" "Issuer" "name" "skewgate") | toYaml | nindent 4 }}
{{- if not .Values.tls.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "skewgate.metadata" (list . "skewgate") }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
