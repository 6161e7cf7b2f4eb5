apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: scylladb
spec:
  systems:
    - name: scylladb
      title: ScyllaDB
      summary: >-
        Up to 2025.3, ScyllaDB takes every series in turn. Since 2025.4 it may skip minors within a year, but has to stop at
        each year's first release.
      sources:
        - https://docs.scylladb.com/stable/versioning/upgrade-policy.html
        - https://docs.scylladb.com/manual/branch-2025.1/upgrade/index.md
        - https://github.com/bitnami/charts/tree/main/bitnami/scylladb
      checked: "2026-12-29"
      releases: ["3.0", "3.1", "3.2", "3.3", "4.0", "4.1", "4.2", "4.3", "4.4", "4.5", "4.6", "5.0", "5.1", "5.2", "5.4",
                 "6.0", "6.1", "6.2", "2025.1", "2025.2", "2025.3", "2025.4", "2026.1", "2026.2", "2026.3"]
      images:
        - repositories: [scylladb/scylla, bitnami/scylladb, bitnamilegacy/scylladb]
      charts:
        - names: [scylladb]
          repositories: [bitnami, bitnamicharts]
          tags: [image.tag]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions: {"0.1.0": "5.4", "1.0.0": "6.0", "2.0.0": "6.1", "3.0.0": "6.2", "4.0.0": "2025.1", "5.0.0": "2025.2"}
          known: ">=0.1.0, <6"
      resources:
        - resource: {group: scylla.scylladb.com, kind: ScyllaCluster, plural: scyllaclusters, scope: Namespaced}
          version: spec.version
      upgrades:
        # The targets left out are Enterprise releases, which had their own paths from open source.
        - stops: ["3.1", "3.2", "3.3", "4.0", "4.1", "4.2", "4.3", "4.4", "4.5", "4.6",
                  "5.0", "5.1", "5.2", "5.4", "6.0", "6.1", "6.2"]
          to: "<7 || >=2025"
          strength: Documented
        - {stops: ["2025.1"], strength: Documented}
        - {stops: ["2025.2"], to: "2025.3", strength: Documented}
        - {stopMinors: [1], from: ">=2025.1", strength: Documented}
      downgrades:
        - {maxMinors: 0, strength: Unconfirmed, way: "restore a backup, unless some nodes still run the older series"}
      data:
        paths: [/var/lib/scylla, /bitnami/scylladb]
      servers: [scylla, docker-entrypoint.py]
      clients: [cqlsh, nodetool, cassandra-stress]
      limits:
        - Steps to and among Enterprise releases before 2025.1 are not checked, nor those from them to 2025.1.
        - Scylla Operator's own version is not checked.
        - Bitnami's charts from 6 on count as the last listed series or later.
