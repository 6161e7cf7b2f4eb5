apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: talos-kubernetes
spec:
  systems:
    - name: talos-kubernetes
      title: Kubernetes on Talos
      isKubernetes: true
      summary: talosctl upgrade-k8s moves Kubernetes one minor at a time, and refuses an earlier minor.
      sources:
        - https://github.com/siderolabs/go-kubernetes/blob/main/kubernetes/upgrade/path.go
        - https://github.com/home-operations/tuppr/blob/main/api/v1alpha1/kubernetesupgrade_types.go
      checked: "2026-12-29"
      newest: "1.37"
      limits:
        - Whether the talosctl in use is new enough for the target is not checked.
        - A Plan is recognised only if it passes its version to upgrade-k8s as an argument.
        - A kubelet's image is held to the control plane's rule, unless its document sets machine.type to worker.
        - Variables in an encrypted talenv file are not read.
      images:
        - repositories: [siderolabs/kubelet, talos-systems/kubelet]
      resources:
        - resource: {group: tuppr.home-operations.com, kind: KubernetesUpgrade, plural: kubernetesupgrades, scope: Cluster}
          version: spec.kubernetes.version
          running: status.currentVersion
        - resource: {group: upgrade.cattle.io, kind: Plan, plural: plans, scope: Namespaced}
          when:
            - {path: "spec.upgrade.args[*]", equals: [upgrade-k8s]}
            - {path: "spec.upgrade.args[*]", contains: [SYSTEM_UPGRADE_PLAN_LATEST_VERSION]}
          version: spec.version
      files:
        - {glob: talconfig.yaml, version: kubernetesVersion, variables: [talenv.yaml, talenv.yml]}
        - {glob: talconfig.yml, version: kubernetesVersion, variables: [talenv.yaml, talenv.yml]}
      terraform:
        - {resources: [talos_cluster], version: kubernetes_version}
        # Applying such a configuration changes the images with no check.
        - resources: [data.talos_machine_configuration]
          version: kubernetes_version
          unless: [{path: machine_type, equals: [worker]}]
          name: cluster_name
          isCarriedOut: true
        - resources: [data.talos_machine_configuration]
          version: kubernetes_version
          when: [{path: machine_type, equals: [worker]}]
          isPool: true
          cluster: cluster_name
          isCarriedOut: true
      upgrades:
        - {maxMinors: 1, strength: Enforced}
      downgrades:
        - {maxMinors: 0, strength: Enforced, way: recover the cluster from an etcd snapshot of the older version}
      exemptions:
        - reason: a worker's kubelet may skip minors
          when: [{path: machine.type, equals: [worker]}]
          moves: Up
          isOrdinary: true
