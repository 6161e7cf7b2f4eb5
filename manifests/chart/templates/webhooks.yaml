{{- range list "ValidatingWebhookConfiguration" "MutatingWebhookConfiguration" }}
---
# The server fills in the entries. A webhooks key here would have each upgrade reset them.
apiVersion: admissionregistration.k8s.io/v1
kind: {{ . }}
{{ include "skewgate.clusterMetadata" (list $ "skewgate") }}
  annotations:
    skewgate.dev/service: {{ include "skewgate.service" $ | quote }}
    # AKS would otherwise rewrite the namespace selectors, and the server would write them back.
    admissions.enforcer/disabled: "true"
{{- end }}
