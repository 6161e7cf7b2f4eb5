image:
  repository: skewgate
  # By default the chart's appVersion. A digest wins over it.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

replicas: 2

# Of the webhook entries, the Service and the container. Private GKE clusters let 10250 through.
port: 8443
# Probes and metrics.
adminPort: 8080

# The spec of a GatePolicy named "chart", in force from the first review: {mode: Warn}, say.
# {presets: [all]} enforces every built-in system, which otherwise only warn. The account's permissions follow it.
policy: {}

tls:
  # own: skewgate makes and renews its certificates.
  # cert-manager: a Certificate from issuerRef, or a self-signed one without it.
  # secret: the Secret secretName, with tls.crt, tls.key and ca.crt, for skewgate.NAMESPACE.svc.
  source: own
  issuerRef: {}
  secretName: ""
  # As PEM. Only callers whose certificate it signed are answered, so give the API server one first.
  clientCA: ""

kubermatic:
  # Lists each user cluster's workers. This lets skewgate get the Secrets of one name in every namespace.
  listUserCluster: false
  kubeconfigSecret: internal-admin-kubeconfig

placement:
  # Places the pods that name a Topology. This lets skewgate list, patch and delete pods in every namespace,
  # and read their owners, their volumes and the nodes.
  enabled: false

crds:
  # They are upgraded with the chart and outlive it. Those that something else installed are left alone.
  install: true

# How often the leader judges what the cluster stores, for a metric, an alert, Events and reports.
# With 0 it never does, and the account may not list the guarded resources.
auditIntervalSeconds: 300

# How long a replica goes on serving after it has turned unready.
shutdownDelaySeconds: 5
log: warn,skewgate=info

resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {cpu: "2", memory: 256Mi}

podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}

networkPolicy:
  enabled: false
  # Peers of a NetworkPolicy. An empty list lets anyone reach that port.
  apiServerFrom: []
  metricsFrom: []

# Both need the Prometheus operator.
serviceMonitor:
  enabled: false
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
