apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: cilium
spec:
  systems:
    - name: cilium
      title: Cilium
      summary: Cilium moves one minor at a time, up or down.
      sources:
        - https://docs.cilium.io/en/stable/operations/upgrade/
        - https://github.com/bitnami/charts/tree/main/bitnami/cilium
        - https://github.com/giantswarm/cilium-app
      checked: "2026-12-29"
      limits:
        - The advice to take the latest patch before the next minor is not checked.
        - A release of the chart that runs the pre-flight check is not judged.
      newest: "1.20"
      images:
        - repositories: [cilium/cilium, giantswarm/cilium]
        # A lone major stopped moving when Bitnami froze its images, so it is not read as the last release.
        - repositories: [bitnami/cilium, bitnamilegacy/cilium]
          pattern: '^(\d+\.\d+(?:\.\d+)?)'
      charts:
        - names: [cilium]
          repositories: [bitnami]
          tags: [agent.image.tag]
          versions: {"0.1.0": "1.15", "1.0.11": "1.16", "2.0.2": "1.17", "3.1.0": "1.18"}
          known: ">=0.1.0, <3.1.11"
        - names: [cilium]
          repositories: [giantswarm]
          tags: [image.tag]
          versions: {
            "0.1.0": "1.11", "0.8.0": "1.13", "0.18.0": "1.14", "0.20.0": "1.15", "0.26.0": "1.16", "0.32.0": "1.17",
            "1.3.0": "1.18", "1.4.0": "1.19"}
          known: ">=0.1.0, <1.5.2"
        - names: [cilium]
          tags: [image.tag]
          unless: [{path: preflight.enabled, equals: ["true"]}]
      upgrades:
        - {maxMinors: 1, strength: Documented}
      downgrades:
        - {maxMinors: 1, strength: Documented, way: go back one minor at a time}
        - {never: true, strength: Recommended, way: first stop using any feature that the earlier version lacks}
      exemptions:
        - reason: the cloud provider manages this Cilium
          when: [{path: 'metadata.labels["addonmanager.kubernetes.io/mode"]', equals: [Reconcile]}]
          moves: Any
          isBystander: true
        - reason: AKS manages this Cilium
          when: [{path: 'metadata.labels["kubernetes.azure.com/managedby"]', equals: [aks]}]
          moves: Any
          isBystander: true
      workload: {kind: DaemonSet, labels: {k8s-app: cilium}}
      fits:
        # The lists are upstream's. That they are those of 1.13, 1.14 and 1.17 is known only second-hand.
        - with: kubernetes
          strength: Recommended
          sources:
            - https://docs.cilium.io/en/stable/network/kubernetes/compatibility/
          checked: "2026-12-29"
          newest: "1.36"
          rows:
            - {of: "1.13", takes: "1.16 - 1.26"}
            - {of: "1.14", takes: "1.19 - 1.27"}
            - {of: "1.15", takes: "1.26 - 1.29"}
            - {of: "1.16", takes: "1.27 - 1.30"}
            - {of: "1.17", takes: "1.29 - 1.32"}
            - {of: "1.18", takes: "1.30 - 1.33"}
            - {of: "1.19", takes: "1.32 - 1.35"}
            - {of: "1.20", takes: "1.33 - 1.36"}
          exemptions:
            - reason: the cloud provider manages this Cilium
              when: [{path: 'metadata.labels["addonmanager.kubernetes.io/mode"]', equals: [Reconcile]}]
            - reason: AKS manages this Cilium
              when: [{path: 'metadata.labels["kubernetes.azure.com/managedby"]', equals: [aks]}]
