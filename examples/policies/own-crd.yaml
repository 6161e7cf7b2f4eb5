apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: queues
spec:
  rules:
    - name: queues
      resource: {group: example.com, kind: Queue, plural: queues}
      version: spec.version
      running: status.version
      ladder: {maxMinors: 1}
      downgrades: Patch
      replicas:
        - {rules: spec.pools, total: spec.replicas}
