apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: rook
spec:
  systems:
    - name: rook
      title: Rook
      summary: >-
        The Rook operator supports an upgrade only from the minor before, and documents no way back. It refuses a Ceph that is
        too old, and one that is too new unless the cluster allows that.
      sources:
        - https://github.com/rook/rook/blob/master/Documentation/Upgrade/rook-upgrade.md
      checked: "2026-12-29"
      limits:
        - The health of the Ceph cluster, which an upgrade depends on, is not checked.
        - The newest Ceph that 1.21 accepts is not checked.
      newest: "1.21"
      images:
        - repositories: [rook/ceph]
      charts:
        - names: [rook-ceph]
          repositories: [bitnami]
          hasOwnNumbers: true
        - names: [rook-ceph]
          tags: [image.tag]
      projects: [rook/rook]
      aliases: [rook-ceph]
      upgrades:
        - {maxMinors: 1, strength: Documented}
      downgrades:
        - {never: true, strength: Unconfirmed, way: check that the earlier operator supports the Ceph version that runs}
      exemptions:
        - reason: the toolbox shares the operator's image but is only a client
          when: [{path: metadata.name, contains: [rook-ceph-tools, toolbox, rook-direct-mount]}]
          moves: Any
          isBystander: true
      workload: {kind: Deployment, labels: {operator: rook}}
      fits:
        # The floor has a table of its own, since allowUnsupported does not lift it.
        - with: rook-ceph
          strength: Enforced
          sources:
            - https://github.com/rook/rook/blob/master/pkg/operator/ceph/version/version.go
            - https://github.com/rook/rook/blob/master/pkg/operator/ceph/cluster/version.go
            - https://github.com/rook/rook/blob/master/Documentation/Getting-Started/maintenance-and-support.md
          checked: "2026-12-29"
          rows:
            - {of: "1.1 - 1.2", takes: ">=13.2.4"}
            - {of: "1.3 - 1.7", takes: ">=14.2.5"}
            - {of: "1.8 - 1.9", takes: ">=15.2"}
            - {of: "1.10 - 1.12", takes: ">=16.2"}
            - {of: "1.13 - 1.15", takes: ">=17.2"}
            - {of: "1.16 - 1.18", takes: ">=18.2"}
            - {of: "1.19 - 1.21", takes: ">=19.2"}
        - with: rook-ceph
          strength: Enforced
          sources:
            - https://github.com/rook/rook/blob/master/pkg/operator/ceph/version/version.go
            - https://github.com/rook/rook/blob/master/pkg/operator/ceph/cluster/version.go
          checked: "2026-12-29"
          way: set cephVersion.allowUnsupported to true outside production
          rows:
            - {of: "1.1 - 1.2", takes: "<=14"}
            - {of: "1.3 - 1.5", takes: "<=15"}
            - {of: "1.6 - 1.8", takes: "<=16"}
            - {of: "1.9 - 1.11", takes: "<=17"}
            - {of: "1.12 - 1.14", takes: "<=18"}
            - {of: ">=1.15, <1.18.8", takes: "<=19"}
            - {of: ">=1.18.8, <1.21", takes: "<=20"}
          exemptions:
            - reason: the cluster allows unsupported versions of Ceph
              when: [{path: spec.cephVersion.allowUnsupported, equals: ["true"]}]
            - reason: the values allow unsupported versions of Ceph
              when: [{path: cephClusterSpec.cephVersion.allowUnsupported, equals: ["true"]}]
            # The chart has this second place from 1.19.
            - reason: the values allow unsupported versions of Ceph
              when: [{path: cephImage.allowUnsupported, equals: ["true"]}]
        - with: kubernetes
          strength: Recommended
          sources:
            - https://github.com/rook/rook/blob/master/Documentation/Getting-Started/maintenance-and-support.md
            - https://github.com/rook/rook/blob/master/Documentation/Getting-Started/Prerequisites/prerequisites.md
          checked: "2026-12-29"
          newest: "1.37"
          rows:
            - {of: "1.2 - 1.7", takes: ">=1.11"}
            - {of: ">=1.8, <1.9.4", takes: ">=1.16"}
            - {of: ">=1.9.4, <1.10", takes: ">=1.17"}
            - {of: "1.10", takes: ">=1.19"}
            - {of: "1.11", takes: ">=1.21"}
            - {of: "1.12", takes: "1.22 - 1.28"}
            - {of: ">=1.13, <1.13.4", takes: "1.22 - 1.29"}
            - {of: ">=1.13.4, <1.14", takes: "1.23 - 1.29"}
            - {of: "1.14", takes: "1.25 - 1.30"}
            - {of: "1.15", takes: "1.26 - 1.31"}
            - {of: "1.16", takes: "1.27 - 1.32"}
            - {of: "1.17", takes: "1.28 - 1.33"}
            - {of: "1.18", takes: "1.29 - 1.34"}
            - {of: "1.19", takes: "1.30 - 1.35"}
            - {of: "1.20", takes: "1.31 - 1.37"}
            - {of: "1.21", takes: "1.32 - 1.37"}
