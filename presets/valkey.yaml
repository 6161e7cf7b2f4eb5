apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: valkey
spec:
  systems:
    - name: valkey
      title: Valkey
      summary: >-
        Valkey upgrades freely, and loads the files of Redis up to 7.2. It cannot load those of Redis 7.4 or later, and Valkey 8
        cannot load those of 9.
      sources:
        - https://github.com/valkey-io/valkey-doc/blob/main/topics/migration.md
        - https://github.com/valkey-io/valkey/pull/1604
        - https://github.com/valkey-io/valkey/issues/2917
        - https://github.com/bitnami/charts/tree/main/bitnami/valkey
        - https://github.com/bitnami/charts/tree/main/bitnami/valkey-cluster
      checked: "2026-12-29"
      releases: ["7.2", "8.0", "8.1", "9.0", "9.1"]
      images:
        - repositories:
            - valkey/valkey
            - bitnami/valkey
            - bitnami/valkey-cluster
            - bitnamilegacy/valkey
            - bitnamilegacy/valkey-cluster
      charts:
        - names: [valkey]
          repositories: [bitnami, bitnamicharts]
          tags: [image.tag]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions: {"0.1.0": "7.2", "1.0.0": "8.0", "3.0.0": "8.1"}
          known: ">=0.1.0, <5"
        - names: [valkey-cluster]
          repositories: [bitnami, bitnamicharts]
          tags: [image.tag]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions: {"0.1.0": "7.2", "1.0.0": "8.0", "3.0.0": "8.1"}
          known: ">=0.1.0, <4"
      downgrades:
        - {never: true, from: ">=9.0", to: "<9.0", strength: Enforced, way: "restore an older snapshot, or empty the volume"}
      migrations:
        - {system: redis, from: ">=7.4", strength: Enforced, way: "copy the keys with a client, or start with an empty volume"}
      data:
        isOftenCache: true
        cacheIn: [argo-cd]
        paths: [/data, /bitnami/valkey/data]
        variables: [VALKEY_DATA_DIR]
      servers: [valkey-server, redis-server]
      clients: [valkey-cli, valkey-benchmark, valkey-sentinel, redis-cli]
      exemptions:
        - reason: it tries to load files of other versions
          sets: [rdb-version-check relaxed]
          moves: Any
        - reason: it saves no snapshots
          sets: ['save ""']
          unlessSets: [appendonly yes]
          moves: Any
        - reason: the chart keeps no data
          when: [{path: replica.persistence.enabled, equals: ["false"]}]
          moves: Any
      limits:
        - With a relaxed rdb-version-check nothing is judged, though a file with newer types still fails to load.
        - Persistence that is turned off in a ConfigMap is not seen.
        - Bitnami's valkey charts from 5 on, and valkey-cluster from 4 on, count as the last listed series or later.
