apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: aks
spec:
  systems:
    - name: aks
      title: Azure Kubernetes Service
      isKubernetes: true
      summary: >-
        An AKS cluster on a supported version moves one minor at a time. It may skip minors with long-term support, or to leave
        a version that is out of support.
      sources:
        - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/supported-kubernetes-versions.md
        - https://docs.azure.cn/en-us/aks/upgrade-aks-faq
      checked: "2026-12-29"
      newest: "1.37"
      limits:
        - Versions from 1.35 on count as supported, so a skip from one that has since left support needs an override.
        - A skip from an older version warns, whether or not AKS offers its target.
        - No skip is checked on a cluster with long-term support, or on the stable or rapid upgrade channel.
        - A node pool is only held against its control plane, and only in Terraform.
        - A version under spec.initProvider is not read, since it counts only at creation.
      resources:
        - resource:
            group: containerservice.azure.upbound.io
            kind: KubernetesCluster
            plural: kubernetesclusters
            scope: Cluster
          version: spec.forProvider.kubernetesVersion
          isRemote: true
          running: status.atProvider.currentKubernetesVersion
        - resource:
            group: containerservice.azure.m.upbound.io
            kind: KubernetesCluster
            plural: kubernetesclusters
            scope: Namespaced
          version: spec.forProvider.kubernetesVersion
          isRemote: true
          running: status.atProvider.currentKubernetesVersion
        - resource: {group: containerservice.azure.com, kind: ManagedCluster, plural: managedclusters, scope: Namespaced}
          version: spec.kubernetesVersion
          isRemote: true
          running: status.currentKubernetesVersion
      terraform:
        - {resources: [azurerm_kubernetes_cluster], version: kubernetes_version, running: current_kubernetes_version, name: name}
        - {resources: [azurerm_kubernetes_cluster], version: "default_node_pool[0].orchestrator_version", isPool: true}
        - {resources: [azurerm_kubernetes_cluster_node_pool], version: orchestrator_version, isPool: true, cluster: kubernetes_cluster_id}
        - {modules: &module [Azure/aks/azurerm], version: kubernetes_version, name: cluster_name}
        - {modules: *module, version: orchestrator_version, isPool: true}
        - {modules: *module, version: "node_pools[*].orchestrator_version", isPool: true}
      upgrades:
        # Raise this bound as versions leave support: 1.35 does in March 2027.
        - {maxMinors: 1, from: ">=1.35", strength: Enforced}
        - {maxMinors: 1, strength: Recommended, way: check that az aks get-upgrades offers the target}
      downgrades:
        - {maxMinors: 0, strength: Unconfirmed, way: create a new cluster and move the workloads}
      exemptions:
        - reason: a cluster with long-term support may skip minors
          moves: Up
          isOrdinary: true
          when: [{path: spec.forProvider.supportPlan, equals: [AKSLongTermSupport]}]
        - reason: a cluster with long-term support may skip minors
          moves: Up
          isOrdinary: true
          when: [{path: spec.supportPlan, equals: [AKSLongTermSupport]}]
        - reason: AKS moves this cluster to new minors by itself
          moves: Up
          isOrdinary: true
          when: [{path: spec.forProvider.automaticUpgradeChannel, equals: [stable, rapid]}]
        - reason: AKS moves this cluster to new minors by itself
          moves: Up
          isOrdinary: true
          when: [{path: spec.forProvider.automaticChannelUpgrade, equals: [stable, rapid]}]
        - reason: AKS moves this cluster to new minors by itself
          moves: Up
          isOrdinary: true
          when: [{path: spec.autoUpgradeProfile.upgradeChannel, equals: [stable, rapid]}]
        - reason: a cluster with long-term support may skip minors
          moves: Up
          isOrdinary: true
          when: [{path: support_plan, equals: [AKSLongTermSupport]}]
        - reason: AKS moves this cluster to new minors by itself
          moves: Up
          isOrdinary: true
          when: [{path: automatic_upgrade_channel, equals: [stable, rapid]}]
        - reason: AKS moves this cluster to new minors by itself
          moves: Up
          isOrdinary: true
          when: [{path: automatic_channel_upgrade, equals: [stable, rapid]}]
