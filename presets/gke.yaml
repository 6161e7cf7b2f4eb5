apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: gke
spec:
  systems:
    - name: gke
      title: Google Kubernetes Engine
      isKubernetes: true
      summary: >-
        A GKE control plane moves one minor at a time. The version in a manifest is only a minimum, which GKE passes by itself,
        so a lower one changes nothing.
      sources:
        - https://cloud.google.com/kubernetes-engine/versioning
      checked: "2026-12-29"
      newest: "1.37"
      limits:
        - Only the status shows where a step starts, and files seldom have one.
        - A node pool may skip minors, so it is only held against its control plane, and only in Terraform.
        - Whether the cluster's release channel offers the target version is not checked.
        - A version under spec.initProvider is not read, since it counts only at creation.
      resources:
        - resource: {group: container.gcp.upbound.io, kind: Cluster, plural: clusters, scope: Cluster}
          version: spec.forProvider.minMasterVersion
          isRemote: true
          running: status.atProvider.masterVersion
          isMinimum: true
        - resource: {group: container.gcp.m.upbound.io, kind: Cluster, plural: clusters, scope: Namespaced}
          version: spec.forProvider.minMasterVersion
          isRemote: true
          running: status.atProvider.masterVersion
          isMinimum: true
        - resource: {group: container.cnrm.cloud.google.com, kind: ContainerCluster, plural: containerclusters, scope: Namespaced}
          version: spec.minMasterVersion
          isRemote: true
          running: status.masterVersion
          isMinimum: true
      terraform:
        - {resources: [google_container_cluster], version: min_master_version, running: master_version, name: name, isMinimum: true}
        - {resources: [google_container_cluster], version: node_version, isPool: true}
        - {resources: [google_container_cluster], version: "node_pool[*].version", isPool: true}
        - {resources: [google_container_node_pool], version: version, isPool: true, cluster: cluster}
        - modules: &modules
            - terraform-google-modules/kubernetes-engine/google
            - terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-private-cluster
            - terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-public-cluster
            - terraform-google-modules/kubernetes-engine/google//modules/beta-private-cluster
            - terraform-google-modules/kubernetes-engine/google//modules/beta-private-cluster-update-variant
            - terraform-google-modules/kubernetes-engine/google//modules/beta-public-cluster
            - terraform-google-modules/kubernetes-engine/google//modules/beta-public-cluster-update-variant
            - terraform-google-modules/kubernetes-engine/google//modules/private-cluster
            - terraform-google-modules/kubernetes-engine/google//modules/private-cluster-update-variant
            - terraform-google-modules/kubernetes-engine/google//modules/safer-cluster
            - terraform-google-modules/kubernetes-engine/google//modules/safer-cluster-update-variant
          version: kubernetes_version
          name: name
          isMinimum: true
        - {modules: *modules, version: "node_pools[*].version", isPool: true}
      upgrades:
        - {maxMinors: 1, strength: Documented}
