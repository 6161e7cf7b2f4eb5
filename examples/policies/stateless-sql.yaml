# Every default, for a stateless SQL tier whose pods take generated ports on the host's network.
apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: stateless-sql
spec:
  parameters:
    deployments:
      recreate: true # leave this out to keep serving during a rollout
      terminationGracePeriodSeconds: 60
      shareProcessNamespace: true
      sidecarLimits: {cpu: 100m, memory: 128Mi}
      images:
        engine: {repository: polardbx/polardbx-sql, version: v2.4.0}
      portLock: true
      volatilePaths:
        - spec.template.spec.containers[*].ports[*].containerPort
        - spec.template.metadata.labels["skewgate.dev/port-lock"]
        - spec.template.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution
