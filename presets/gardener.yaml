apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: gardener
spec:
  systems:
    - name: gardener
      title: Gardener shoots
      isKubernetes: true
      summary: Gardener's API lets a Shoot move one minor at a time, and refuses every downgrade, patches included.
      sources:
        - https://github.com/gardener/gardener/blob/master/pkg/api/core/validation/shoot.go
        - https://github.com/gardener/gardener/blob/master/docs/usage/shoot-operations/worker_pool_k8s_versions.md
      checked: "2026-12-29"
      newest: "1.36"
      limits:
        - A worker pool is judged only in files. In a cluster, Gardener's own API does that.
        - A file does not show an upgrade that Gardener made by itself during maintenance.
        - Whether the cloud profile offers the target version is not checked.
      resources:
        - resource: {group: core.gardener.cloud, kind: Shoot, plural: shoots, scope: Namespaced}
          version: spec.kubernetes.version
          pools: "spec.provider.workers[*].kubernetes.version"
          poolsInPlace: [{path: updateStrategy, equals: [AutoInPlaceUpdate, ManualInPlaceUpdate]}]
          isRemote: true
      upgrades:
        - {maxMinors: 1, strength: Enforced}
      downgrades:
        - {never: true, strength: Enforced, way: create a new shoot and move the workloads}
