apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: aks
spec:
  presets: [aks]
  cases:
    - name: the next minor in Upbound's cluster
      old: &upbound
        apiVersion: containerservice.azure.upbound.io/v1beta2
        kind: KubernetesCluster
        metadata: {name: a}
        spec: {forProvider: {kubernetesVersion: "1.35"}}
      patch: {spec: {forProvider: {kubernetesVersion: "1.36"}}}
      expect: {matched: true}
    - name: a skip in Upbound's cluster
      old: *upbound
      patch: {spec: {forProvider: {kubernetesVersion: "1.37"}}}
      expect: {errors: [version-skip], says: ["via 1.36"], matched: true}
    - name: a skip with long-term support in Upbound's cluster
      old: *upbound
      patch: {spec: {forProvider: {kubernetesVersion: "1.37", supportPlan: AKSLongTermSupport}}}
      expect: {matched: true}
    - name: catching up with a channel in Upbound's cluster
      old: *upbound
      patch: {spec: {forProvider: {kubernetesVersion: "1.37", automaticChannelUpgrade: stable}}}
      expect: {matched: true}
    - name: a step on from what runs in Upbound's cluster
      old:
        apiVersion: containerservice.azure.upbound.io/v1beta2
        kind: KubernetesCluster
        metadata: {name: a}
        spec: {forProvider: {kubernetesVersion: "1.35"}}
        status: {atProvider: {currentKubernetesVersion: 1.36.2}}
      patch: {spec: {forProvider: {kubernetesVersion: "1.37"}}}
      expect: {matched: true}
    - name: the next minor in Upbound's namespaced cluster
      old: &namespaced
        apiVersion: containerservice.azure.m.upbound.io/v1beta1
        kind: KubernetesCluster
        metadata: {name: a}
        spec: {forProvider: {kubernetesVersion: "1.35"}}
      patch: {spec: {forProvider: {kubernetesVersion: "1.36"}}}
      expect: {matched: true}
    - name: a skip in Upbound's namespaced cluster
      old: *namespaced
      patch: {spec: {forProvider: {kubernetesVersion: "1.37"}}}
      expect: {errors: [version-skip], says: ["via 1.36"], matched: true}
    - name: a skip with long-term support in Upbound's namespaced cluster
      old: *namespaced
      patch: {spec: {forProvider: {kubernetesVersion: "1.37", supportPlan: AKSLongTermSupport}}}
      expect: {matched: true}
    - name: catching up with a channel in Upbound's namespaced cluster
      old: *namespaced
      patch: {spec: {forProvider: {kubernetesVersion: "1.37", automaticUpgradeChannel: stable}}}
      expect: {matched: true}
    - name: a step on from what runs in Upbound's namespaced cluster
      old:
        apiVersion: containerservice.azure.m.upbound.io/v1beta1
        kind: KubernetesCluster
        metadata: {name: a}
        spec: {forProvider: {kubernetesVersion: "1.35"}}
        status: {atProvider: {currentKubernetesVersion: 1.36.2}}
      patch: {spec: {forProvider: {kubernetesVersion: "1.37"}}}
      expect: {matched: true}
    - name: the next minor in a ManagedCluster
      old: &operator
        apiVersion: containerservice.azure.com/v1api20240901
        kind: ManagedCluster
        metadata: {name: a}
        spec: {kubernetesVersion: "1.35"}
      patch: {spec: {kubernetesVersion: "1.36"}}
      expect: {matched: true}
    - name: a skip in a ManagedCluster
      old: *operator
      patch: {spec: {kubernetesVersion: "1.37"}}
      expect: {errors: [version-skip], says: ["via 1.36"], matched: true}
    - name: a skip with long-term support in a ManagedCluster
      old: *operator
      patch: {spec: {kubernetesVersion: "1.37", supportPlan: AKSLongTermSupport}}
      expect: {matched: true}
    - name: catching up with a channel in a ManagedCluster
      old: *operator
      patch: {spec: {kubernetesVersion: "1.37", autoUpgradeProfile: {upgradeChannel: stable}}}
      expect: {matched: true}
    - name: a step on from what runs in a ManagedCluster
      old:
        apiVersion: containerservice.azure.com/v1api20240901
        kind: ManagedCluster
        metadata: {name: a}
        spec: {kubernetesVersion: "1.35"}
        status: {currentKubernetesVersion: 1.36.2}
      patch: {spec: {kubernetesVersion: "1.37"}}
      expect: {matched: true}
    - name: a minor back
      old: &current
        apiVersion: containerservice.azure.com/v1api20240901
        kind: ManagedCluster
        metadata: {name: a}
        spec: {kubernetesVersion: 1.35.3}
      patch: {spec: {kubernetesVersion: 1.34.6}}
      expect: {warnings: [version-rollback], matched: true}
    - name: the patch is left out
      old: *current
      patch: {spec: {kubernetesVersion: "1.35"}}
      expect: {matched: true}
    - name: a skip on the patch channel
      old: *current
      patch: {spec: {kubernetesVersion: "1.37", autoUpgradeProfile: {upgradeChannel: patch}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip on the ordinary plan
      old: *current
      patch: {spec: {kubernetesVersion: "1.37", supportPlan: KubernetesOfficial}}
      expect: {errors: [version-skip], matched: true}
    - name: the next minor from a version out of support
      old: &unsupported
        apiVersion: containerservice.azure.com/v1api20240901
        kind: ManagedCluster
        metadata: {name: a}
        spec: {kubernetesVersion: "1.33"}
      patch: {spec: {kubernetesVersion: "1.34"}}
      expect: {matched: true}
    - name: a skip from a version out of support
      old: *unsupported
      patch: {spec: {kubernetesVersion: "1.35"}}
      expect: {warnings: [version-skip], matched: true}
    - name: a skip in Terraform
      terraform:
        code: |
          resource "azurerm_kubernetes_cluster" "a" {
            kubernetes_version = "$VERSION"
          }
        from: "1.35.1"
        to: "1.37.1"
      expect: {warnings: [version-skip], matched: true}
    - name: long-term support in Terraform
      terraform:
        code: |
          resource "azurerm_kubernetes_cluster" "a" {
            support_plan = "AKSLongTermSupport"
            kubernetes_version = "$VERSION"
          }
        from: "1.30"
        to: "1.33"
      expect: {matched: true}
    - name: a node pool passes its control plane
      terraform:
        code: |
          resource "azurerm_kubernetes_cluster" "a" {
            name = "a"
            kubernetes_version = "1.32"
          }
          resource "azurerm_kubernetes_cluster_node_pool" "a" {
            kubernetes_cluster_id = azurerm_kubernetes_cluster.a.id
            orchestrator_version = "$VERSION"
          }
        from: "1.32.4"
        to: "1.33.1"
      expect: {warnings: [worker-too-new], matched: true}
