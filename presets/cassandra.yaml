apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: cassandra
spec:
  systems:
    - name: cassandra
      title: Apache Cassandra
      summary: Cassandra moves one major at a time, from any minor. Going back may need a snapshot.
      sources:
        - https://docs.datastax.com/en/luna-cassandra/guides/upgrade/planning.html
        - https://github.com/apache/cassandra/pull/3004
        - https://github.com/bitnami/charts/tree/main/bitnami/cassandra
        - https://github.com/k8ssandra/k8ssandra-operator/blob/main/apis/k8ssandra/v1alpha1/k8ssandracluster_types.go
      checked: "2026-12-29"
      releases: ["2.1", "2.2", "3.0", "3.11", "4.0", "4.1", "5.0"]
      images:
        - repositories: [cassandra, bitnami/cassandra, bitnamilegacy/cassandra]
      charts:
        - names: [cassandra]
          repositories: [bitnami, bitnamicharts]
          tags: [image.tag]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions: {"0.0.1": "3.11", "8.0.0": "4.0", "10.0.0": "4.1", "12.0.0": "5.0"}
          known: ">=0.0.1, <13"
      resources:
        - resource: {group: cassandra.datastax.com, kind: CassandraDatacenter, plural: cassandradatacenters, scope: Namespaced}
          when: [{path: spec.serverType, equals: [cassandra]}]
          version: spec.serverVersion
        # A datacenter's own version wins over the cluster's.
        - resource: &cluster {group: k8ssandra.io, kind: K8ssandraCluster, plural: k8ssandraclusters, scope: Namespaced}
          unless: &others [{path: spec.cassandra.serverType, equals: [dse, hcd]}]
          version: spec.cassandra.datacenters[0].serverVersion
        - resource: *cluster
          unless: *others
          version: spec.cassandra.serverVersion
      upgrades:
        - {maxMajors: 1, from: "<4", strength: Documented, way: run nodetool upgradesstables after each step}
        - {maxMajors: 1, from: ">=4", strength: Unconfirmed}
      downgrades:
        - {maxMinors: 0, strength: Unconfirmed, way: "restore a snapshot, unless the files are still in the older format"}
      data:
        paths: [/var/lib/cassandra, /var/lib/cassandra/data, /bitnami/cassandra]
        variables: [CASSANDRA_DATA_DIR]
      servers: [cassandra]
      clients: [cqlsh, nodetool, sstableloader, cassandra-stress]
      limits:
        - Whether 4.x reaches 6.0 directly is not settled, so that only warns.
        - The format of the SSTables and storage_compatibility_mode are not checked.
        - Of a K8ssandraCluster, only the version of the first datacenter is read.
        - Bitnami's charts from 13 on count as the last listed series or later.
