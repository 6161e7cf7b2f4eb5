apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: cassandra
spec:
  presets: [cassandra]
  cases:
    - name: the next major
      image: {from: "cassandra:4.0", to: "cassandra:5.0"}
      expect: {matched: true}
    - name: any minor of the next major
      image: {from: "cassandra:3.0.30", to: "cassandra:4.1.11"}
      expect: {matched: true}
    - name: a major is skipped
      image: {from: "cassandra:3.11", to: "cassandra:5.0"}
      expect: {errors: [version-skip], says: ["via 4"], matched: true}
    - name: from 4 to 6
      image: {from: "cassandra:4.1", to: "cassandra:6.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: floating tags
      image: {from: "cassandra:4", to: "cassandra:5"}
      expect: {matched: true}
    - name: a patch back
      image: {from: "cassandra:5.0.9", to: "cassandra:5.0.8"}
      expect: {matched: true}
    - name: a major back
      image: {from: "cassandra:5.0", to: "cassandra:4.1"}
      expect: {warnings: [version-rollback], matched: true}
    - name: Bitnami's image
      image: {from: "bitnami/cassandra:3.11.13-debian-11-r1", to: "bitnamilegacy/cassandra:5.0.5-debian-12-r7"}
      expect: {errors: [version-skip], matched: true}
    - name: an exporter
      image: {from: "bitnami/cassandra-exporter:2.3.8", to: "bitnami/cassandra-exporter:4.0.0"}
      expect: {matched: false}
    - name: a chart takes a step
      chart: {name: cassandra, repository: "oci://registry-1.docker.io/bitnamicharts", from: "9.7.8", to: "12.3.11"}
      expect: {matched: true}
    - name: a chart skips
      chart: {name: cassandra, repository: "oci://registry-1.docker.io/bitnamicharts", from: "7.7.3", to: "12.3.11"}
      expect: {errors: [version-skip], matched: true}
    - name: a chart with no volume
      chart:
        name: cassandra
        repository: "oci://registry-1.docker.io/bitnamicharts"
        from: "7.7.3"
        to: "12.3.11"
        values: {persistence: {enabled: false}}
      expect: {matched: false}
    - name: a datacenter takes a step
      old:
        apiVersion: cassandra.datastax.com/v1beta1
        kind: CassandraDatacenter
        metadata: {name: a}
        spec: {serverType: cassandra, serverVersion: "4.1.5"}
      patch: {spec: {serverType: cassandra, serverVersion: "5.0.4"}}
      expect: {matched: true}
    - name: a datacenter skips
      old:
        apiVersion: cassandra.datastax.com/v1beta1
        kind: CassandraDatacenter
        metadata: {name: a}
        spec: {serverType: cassandra, serverVersion: "3.11.17"}
      patch: {spec: {serverType: cassandra, serverVersion: "5.0.4"}}
      expect: {errors: [version-skip], matched: true}
    - name: a datacenter of DataStax Enterprise
      old:
        apiVersion: cassandra.datastax.com/v1beta1
        kind: CassandraDatacenter
        metadata: {name: a}
        spec: {serverType: dse, serverVersion: "6.9.0"}
      patch: {spec: {serverType: dse, serverVersion: "6.8.50"}}
      expect: {matched: false}
    - name: data on a claim
      old:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers: [{name: db, image: "cassandra:3.11", volumeMounts: [{name: data, mountPath: /var/lib/cassandra}]}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      patch:
        spec:
          template:
            spec: {containers: [{name: db, image: "cassandra:5.0", volumeMounts: [{name: data, mountPath: /var/lib/cassandra}]}]}
      expect: {errors: [version-skip], matched: true}
    - name: the next major in a K8ssandraCluster
      old: &k8ssandra
        apiVersion: k8ssandra.io/v1alpha1
        kind: K8ssandraCluster
        metadata: {name: a}
        spec: {cassandra: {serverVersion: 3.11.17, datacenters: [{metadata: {name: dc1}}]}}
      patch: {spec: {cassandra: {serverVersion: 4.1.7}}}
      expect: {matched: true}
    - name: a skip in a K8ssandraCluster
      old: *k8ssandra
      patch: {spec: {cassandra: {serverVersion: 5.0.2}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in its datacenter
      old: *k8ssandra
      patch: {spec: {cassandra: {datacenters: [{metadata: {name: dc1}, serverVersion: 5.0.2}]}}}
      expect: {errors: [version-skip], matched: true}
    - name: a K8ssandraCluster of DSE
      old: {<<: *k8ssandra, spec: {cassandra: {serverType: dse, serverVersion: 6.8.50}}}
      patch: {spec: {cassandra: {serverVersion: 6.9.0}}}
      expect: {matched: false}
