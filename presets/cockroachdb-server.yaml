apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: cockroachdb-server
spec:
  systems:
    - name: cockroachdb-server
      title: CockroachDB
      summary: >-
        CockroachDB takes every regular release in turn, and may skip innovation releases. It goes back one step, and only until
        the upgrade is finalized.
      sources:
        - https://github.com/cockroachdb/cockroach-operator/blob/master/pkg/update/update_cockroach_version_common.go
        - https://github.com/cockroachdb/helm-charts
      checked: "2026-12-29"
      releases: ["19.1", "19.2", "20.1", "20.2", "21.1", "21.2", "22.1", "22.2", "23.1", "23.2", "24.1", "24.2", "24.3", "25.1", "25.2",
        "25.3", "25.4", "26.1", "26.2"]
      images:
        - repositories: [cockroachdb/cockroach]
      charts:
        - names: [cockroachdb]
          repositories: [cockroachdb]
          tags: [image.tag]
          versions:
            "4.0.3": "20.1"
            "5.0.0": "20.2"
            "6.0.0": "21.1"
            "7.0.0": "21.2"
            "8.0.0": "22.1"
            "10.0.0": "22.2"
            "11.0.0": "23.1"
            "12.0.0": "23.2"
            "13.0.0": "24.1"
            "14.0.0": "24.2"
            "15.0.0": "24.3"
            "16.0.0": "25.1"
            "17.0.0": "25.2"
            "18.0.0": "25.3"
            "19.0.0": "25.4"
            "20.0.0": "26.1"
            "21.0.0": "26.2"
          known: ">=4.0.3, <22"
        - names: [cockroachdb-chart]
          unless: [{path: cockroachdb.crdbCluster.image.name, contains: [":"]}]
      ladder: CockroachDB
      data:
        paths: [/cockroach/cockroach-data]
      servers: [cockroach, cockroach.sh]
      clients: [sql, workload]
      exemptions:
        - reason: the chart keeps no data
          when: [{path: storage.persistentVolume.enabled, equals: ["false"]}]
          moves: Any
      limits:
        - Whether the last upgrade was finalized is not seen.
        - A CrdbCluster is left to the cockroachdb guard.
        - The cockroachdb charts from 22 on count as the last listed series or later.
