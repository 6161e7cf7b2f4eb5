apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: longhorn
spec:
  systems:
    - name: longhorn
      title: Longhorn
      summary: >-
        Longhorn moves one minor at a time and refuses every downgrade, patches included. The patch 1.11.3 needs Kubernetes
        1.34, as does 1.13, while 1.12 does not.
      sources:
        - https://github.com/longhorn/longhorn-manager/blob/master/upgrade/util/util.go
      checked: "2026-12-29"
      limits:
        - The versions of the engines that volumes still use are not checked.
        - A vendor's build that may move two minors is held to one.
        - Longhorn has not settled which minor will lead to 2.0, so that move only warns.
        - Kubernetes is held to the range that Longhorn requires, not to the three or four minors that it tests.
      newest: "1.13"
      images:
        - repositories: [longhornio/longhorn-manager, rancher/mirrored-longhornio-longhorn-manager]
      charts:
        - names: [longhorn]
          tags: [image.longhorn.manager.tag]
      projects: [longhorn/longhorn]
      upgrades:
        - {maxMinors: 1, strength: Enforced}
        - {maxMajors: 0, strength: Unconfirmed, way: check in the release notes which minor leads to the new major}
      downgrades:
        - {never: true, strength: Enforced, way: "keep the version that runs, or install afresh and restore a backup"}
      exemptions:
        - reason: the values switch off Longhorn's own check of the version
          when: [{path: preUpgradeChecker.upgradeVersionCheck, equals: ["false"]}]
          moves: Any
      workload: {kind: DaemonSet, labels: {app: longhorn-manager}}
      fits:
        # The need comes from csi-provisioner 6. The chart's kubeVersion still says 1.25, so Helm lets it through.
        - with: kubernetes
          strength: Documented
          sources:
            - https://github.com/longhorn/longhorn/blob/master/CHANGELOG/CHANGELOG-1.11.3.md
            - https://github.com/longhorn/longhorn/issues/13576
          checked: "2026-12-29"
          way: set image.csi.provisioner.tag to v5.3.0
          rows:
            - {of: "1.11.3", takes: ">=1.34"}
          exemptions:
            - reason: the values pin a CSI provisioner that runs on older clusters
              when: [{path: image.csi.provisioner.tag, startsWith: [v1., v2., v3., v4., v5.]}]
        # Here the chart has the floor too, so a pinned provisioner does not help.
        - with: kubernetes
          strength: Documented
          sources:
            - https://github.com/longhorn/longhorn/blob/master/CHANGELOG/CHANGELOG-1.13.0.md
            - https://github.com/longhorn/longhorn/blob/master/chart/Chart.yaml
          checked: "2026-12-29"
          rows:
            - {of: "1.13", takes: ">=1.34"}
        # From the installation requirements. 1.11.4 was read before its release, and 1.11.3 is as with a pinned provisioner.
        - with: kubernetes
          strength: Recommended
          sources:
            - https://github.com/longhorn/website/tree/master/content/docs
          checked: "2026-12-29"
          rows:
            - {of: "1.1", takes: "1.16 - 1.21"}
            - {of: "1.2 - 1.3", takes: "1.18 - 1.24"}
            - {of: "1.4 - 1.7", takes: ">=1.21"}
            - {of: ">=1.8, <1.11.4", takes: ">=1.25"}
            - {of: ">=1.11.4, <1.12", takes: ">=1.34"}
            - {of: "1.12", takes: ">=1.25"}
