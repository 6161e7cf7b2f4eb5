apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: kops
spec:
  systems:
    - name: kops
      title: Kubernetes under kOps
      isKubernetes: true
      summary: kOps recommends one minor at a time, and says that a jump may work.
      sources:
        - https://github.com/kubernetes/kops/blob/master/docs/operations/updates_and_upgrades.md
      checked: "2026-12-29"
      newest: "1.37"
      limits:
        - Whether the kOps release in use supports the target version is not checked.
        - A version that is given as the URL of a build is not compared.
      resources:
        - resource: {group: kops.k8s.io, kind: Cluster, plural: clusters, scope: Cluster}
          version: spec.kubernetesVersion
          isFile: true
      upgrades:
        - {maxMinors: 1, strength: Recommended}
      downgrades:
        - {maxMinors: 0, strength: Unconfirmed, way: restore an etcd backup of the older version}
