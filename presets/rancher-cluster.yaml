apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: rancher-cluster
spec:
  systems:
    - name: rancher-cluster
      title: K3s and RKE2 clusters under Rancher
      isKubernetes: true
      summary: >-
        A K3s or RKE2 cluster that Rancher manages moves one minor at a time. It goes back a minor only by restoring an etcd
        snapshot together with its Kubernetes version.
      sources:
        - https://github.com/rancher/rke2-docs/blob/main/docs/upgrades/automated.md
        - https://docs.k3s.io/upgrades/automated
        - https://ranchermanager.docs.rancher.com/getting-started/installation-and-upgrade/upgrade-and-roll-back-kubernetes
      checked: "2026-12-29"
      newest: "1.37"
      limits:
        - RKE1 clusters and hosted ones (EKS, GKE and AKS) are not read.
        - A provisioned cluster does not show what runs, so a step starts from the version written before.
        - While a restore stands in the spec a downgrade only warns, since Rancher lowers the version in a later write.
        - Whether this Rancher release offers the target version is not checked.
      resources:
        - resource: {group: provisioning.cattle.io, kind: Cluster, plural: clusters, scope: Namespaced}
          version: spec.kubernetesVersion
          isRemote: true
        - resource: {group: management.cattle.io, kind: Cluster, plural: clusters, scope: Cluster}
          version: spec.k3sConfig.kubernetesVersion
          isRemote: true
          running: status.version.gitVersion
        - resource: {group: management.cattle.io, kind: Cluster, plural: clusters, scope: Cluster}
          version: spec.rke2Config.kubernetesVersion
          isRemote: true
          running: status.version.gitVersion
      upgrades:
        - {maxMinors: 1, strength: Documented}
      downgrades:
        - {maxMinors: 0, strength: Documented, way: restore an etcd snapshot together with its Kubernetes version}
      exemptions:
        - reason: the spec has the restore of an etcd snapshot with its Kubernetes version, which may be an earlier one
          isUnsure: true
          moves: Down
          when: [{path: spec.rkeConfig.etcdSnapshotRestore.restoreRKEConfig, equals: [kubernetesVersion, all]}]
