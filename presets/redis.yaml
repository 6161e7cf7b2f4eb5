apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: redis
spec:
  systems:
    - name: redis
      title: Redis
      summary: >-
        Redis upgrades freely. It cannot load files in a newer format, which changed in 4.0, 5.0, 7.0, 7.2, 7.4, 8.6 and 8.8,
        nor those of Valkey 9.
      sources:
        - https://github.com/redis/redis/blob/7.4.0/src/rdb.h
        - https://github.com/redis/redis/issues/14064
        - https://github.com/redis/librdb/pull/93
        - https://github.com/valkey-io/valkey/issues/2888
        - https://github.com/bitnami/charts/tree/main/bitnami/redis
        - https://github.com/bitnami/charts/tree/main/bitnami/redis-cluster
      checked: "2026-12-31"
      releases: ["3.2", "4.0", "5.0", "6.0", "6.2", "7.0", "7.2", "7.4", "8.0", "8.2", "8.4", "8.6", "8.8", "8.10"]
      images:
        - repositories: [redis, bitnami/redis, bitnami/redis-cluster, bitnamilegacy/redis, bitnamilegacy/redis-cluster]
      charts:
        - names: [redis]
          repositories: [bitnami, bitnamicharts]
          tags: [image.tag]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions:
            "3.0.0": "4.0"
            "8.0.4": "5.0"
            "10.6.13": "6.0"
            "13.0.0": "6.2"
            "17.0.0": "7.0"
            "17.15.4": "7.2"
            "17.17.1": "7.0"
            "18.0.0": "7.2"
            "20.0.0": "7.4"
            "21.0.0": "8.0"
            "22.0.0": "8.2"
          known: ">=3.0.0, <24"
        - names: [redis-cluster]
          repositories: [bitnami, bitnamicharts]
          tags: [image.tag]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions:
            "1.0.0": "5.0"
            "2.0.15": "6.0"
            "5.0.0": "6.2"
            "8.0.0": "7.0"
            "8.6.13": "7.2"
            "8.8.1": "7.0"
            "9.0.0": "7.2"
            "11.0.0": "7.4"
            "12.0.0": "8.0"
            "13.0.0": "8.2"
          known: ">=1.0.0, <14"
      downgrades:
        - {never: true, from: ">=4.0", to: "<4.0", strength: Enforced, way: "restore an older snapshot, or empty the volume"}
        - {never: true, from: ">=5.0", to: "<5.0", strength: Enforced, way: "restore an older snapshot, or empty the volume"}
        - {never: true, from: ">=7.0", to: "<7.0", strength: Enforced, way: "restore an older snapshot, or empty the volume"}
        - {never: true, from: ">=7.2", to: "<7.2", strength: Enforced, way: "restore an older snapshot, or empty the volume"}
        - {never: true, from: ">=7.4", to: "<7.4", strength: Enforced, way: "restore an older snapshot, or empty the volume"}
        - {never: true, from: ">=8.6", to: "<8.6", strength: Enforced, way: "restore an older snapshot, or empty the volume"}
        - {never: true, from: ">=8.8", to: "<8.8", strength: Enforced, way: "restore an older snapshot, or empty the volume"}
        - {maxMinors: 0, from: ">=8.0", strength: Unconfirmed, way: check that the older release loads a copy of the files}
      migrations:
        - {system: valkey, from: ">=9.0", strength: Enforced, way: "copy the keys with a client, or start with an empty volume"}
      data:
        isOftenCache: true
        cacheIn: [argo-cd]
        paths: [/data, /bitnami/redis/data]
        variables: [REDIS_DATA_DIR]
      servers: [redis-server]
      clients: [redis-cli, redis-benchmark, redis-sentinel]
      exemptions:
        - reason: it saves no snapshots
          sets: ['save ""']
          unlessSets: [appendonly yes]
          moves: Any
        - reason: the chart keeps no data
          when: [{path: replica.persistence.enabled, equals: ["false"]}]
          moves: Any
      limits:
        - Going back from 8.10 to 8.8, or among 7.4 to 8.4, only warns, since it is not confirmed whether the files load.
        - Persistence that is turned off in a ConfigMap is not seen.
        - Bitnami's redis charts from 24 on, and redis-cluster from 14 on, count as the last listed series or later.
