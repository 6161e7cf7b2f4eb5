apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: istio
spec:
  systems:
    - name: istio
      title: Istio
      summary: In place, the control plane of Istio moves one minor at a time, up or down. A new revision may be two minors ahead.
      sources:
        - https://istio.io/latest/docs/setup/upgrade/in-place/
        - https://istio.io/latest/docs/setup/upgrade/canary/
      checked: "2026-12-29"
      limits:
        - A control plane with a revision is not held to any step, since another revision may be serving the mesh.
        - The charts base, cni, gateway and ztunnel are not judged, since they can move two minors along with a revision.
        - The skew between proxies and the control plane is not checked.
        - The table has no row for 1.32 yet, which gets a note.
      newest: "1.32"
      images:
        - repositories: [istio/pilot, istio-release/pilot, release/pilot]
      charts:
        - names: [istiod]
          tags: [pilot.tag, tag, global.tag]
      upgrades:
        - {maxMinors: 1, strength: Documented}
      downgrades:
        - {maxMinors: 1, strength: Documented, way: go back one minor at a time}
        - {maxMinors: 0, strength: Recommended, way: restart the workloads so that no proxy is ahead of istiod}
      exemptions:
        - reason: a control plane with a revision can run beside another
          when:
            # Any revision but the empty one, which is the chart's default.
            - path: revision
              startsWith:
                ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "a", "b", "c", "d", "e", "f", "g", "h",
                 "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z"]
          moves: Any
        - reason: a control plane with a revision can run beside another
          when: [{path: metadata.name, startsWith: [istiod-]}, {path: kind, equals: [Deployment]}]
          moves: Any
      workload: {kind: Deployment, labels: {app: istiod}}
      fits:
        # A row spans the versions that Istio supports and those that it only tests.
        - with: kubernetes
          strength: Recommended
          sources:
            - https://istio.io/latest/docs/releases/supported-releases/
            - https://github.com/istio/istio.io/blob/master/data/compatibility/supportStatus.yml
          checked: "2026-12-29"
          newest: "1.37"
          rows:
            - {of: "1.6 - 1.7", takes: "1.15 - 1.18"}
            - {of: "1.8", takes: "1.15 - 1.19"}
            - {of: "1.9", takes: "1.15 - 1.20"}
            - {of: "1.10 - 1.12", takes: "1.16 - 1.22"}
            - {of: "1.13", takes: "1.16 - 1.23"}
            - {of: "1.14", takes: "1.16 - 1.24"}
            - {of: "1.15 - 1.16", takes: "1.16 - 1.25"}
            - {of: "1.17", takes: "1.16 - 1.26"}
            - {of: "1.18", takes: "1.20 - 1.27"}
            - {of: "1.19", takes: "1.21 - 1.28"}
            - {of: "1.20 - 1.21", takes: "1.23 - 1.29"}
            - {of: "1.22 - 1.23", takes: "1.23 - 1.30"}
            - {of: "1.24", takes: "1.23 - 1.31"}
            - {of: "1.25", takes: "1.24 - 1.32"}
            - {of: "1.26 - 1.27", takes: "1.24 - 1.33"}
            - {of: "1.28", takes: "1.25 - 1.34"}
            - {of: "1.29", takes: "1.26 - 1.35"}
            - {of: "1.30", takes: "1.27 - 1.36"}
            # The announcement gives 1.32 to 1.36. The rest is from a quotation of upstream's table.
            - {of: "1.31", takes: "1.27 - 1.37"}
