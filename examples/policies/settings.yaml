apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: platform
spec:
  presets: [cilium, longhorn]
  guards:
    polardbx:
      mode: Warn
    cluster-api:
      scope: {excludeNamespaces: [sandbox]}
      forbidOverrides: true
  parameters:
    kubermatic: {maxLag: 3}
  severities:
    version-unreadable: error
  exceptions:
    - codes: [worker-too-old]
      namespace: legacy
      reason: the GPU pool waits for a driver
      expires: "2027-03-31"
