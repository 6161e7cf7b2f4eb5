apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: k0s
spec:
  systems:
    - name: k0s
      title: k0s
      isKubernetes: true
      summary: k0s moves one minor at a time, on controllers and workers alike. An earlier minor needs a backup.
      sources:
        - https://github.com/k0sproject/k0s/blob/main/docs/version-skew-policy.md
        - https://github.com/k0sproject/k0sctl/blob/main/phase/validate_facts.go
      checked: "2026-12-29"
      newest: "1.37"
      limits:
        - An autopilot Plan is read only if it has one k0supdate, as its first or second command.
        - A Plan that is deleted and created again has no old version at admission.
        - An earlier patch only warns, since k0sctl can be told to skip its check.
        - A version for clusters that are always created anew, as in CI, is judged like any other.
      resources:
        - resource: {group: k0sctl.k0sproject.io, kind: Cluster, plural: clusters, scope: Cluster}
          version: spec.k0s.version
          isFile: true
        # A Plan with several updates makes its own steps, so no one of them is its version.
        - resource: {group: autopilot.k0sproject.io, kind: Plan, plural: plans, scope: Cluster}
          unless:
            - {path: "spec.commands[1].k0supdate.version", contains: ["."]}
            - {path: "spec.commands[2].k0supdate.version", contains: ["."]}
          version: spec.commands[0].k0supdate.version
        - resource: {group: autopilot.k0sproject.io, kind: Plan, plural: plans, scope: Cluster}
          unless:
            - {path: "spec.commands[0].k0supdate.version", contains: ["."]}
            - {path: "spec.commands[2].k0supdate.version", contains: ["."]}
            - {path: "spec.commands[3].k0supdate.version", contains: ["."]}
          version: spec.commands[1].k0supdate.version
      projects: [k0sproject/k0s]
      builds: [k0s]
      upgrades:
        - {maxMinors: 1, strength: Documented}
      downgrades:
        - {maxMinors: 0, strength: Documented, way: restore a backup from before the upgrade}
        - {never: true, strength: Recommended, way: restore a backup from before the upgrade}
