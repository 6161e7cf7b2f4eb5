apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: redis
spec:
  presets: [redis, valkey]
  cases:
    - name: many series at once
      image: {from: "redis:5.0.14", to: "redis:8.10.1-alpine3.23"}
      expect: {matched: true}
    - name: a patch back
      image: {from: "redis:7.4.2", to: "redis:7.4.1"}
      expect: {matched: true}
    - name: back within a format
      image: {from: "redis:6.2", to: "redis:6.0"}
      expect: {matched: true}
    - name: a major back within a format
      image: {from: "redis:6.2", to: "redis:5.0"}
      expect: {matched: true}
    - name: back from 7.4
      image: {from: "redis:7.4-bookworm", to: "redis:7.2-bookworm"}
      expect: {errors: [version-downgrade], matched: true}
    - name: back from 7.2
      image: {from: "redis:7.2", to: "redis:7.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: back from 7.0
      image: {from: "redis:7.0", to: "redis:6.2"}
      expect: {errors: [version-downgrade], matched: true}
    - name: back from 5.0
      image: {from: "redis:5.0", to: "redis:4.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: back from 8.6
      image: {from: "redis:8.6.1", to: "redis:8.4.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: back from 8.8
      image: {from: "redis:8.8", to: "redis:8.6"}
      expect: {errors: [version-downgrade], matched: true}
    - name: back within 8
      image: {from: "redis:8.4", to: "redis:8.2"}
      expect: {warnings: [version-rollback], matched: true}
    - name: back from 8 to 7.4
      image: {from: "redis:8.0", to: "redis:7.4"}
      expect: {warnings: [version-rollback], matched: true}
    - name: back from 8 to 7.2
      image: {from: "redis:8.0", to: "redis:7.2"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a floating tag is pinned
      image: {from: "redis:7", to: "redis:7.4.2"}
      expect: {matched: true}
    - name: a floating tag is pinned too low
      image: {from: "redis:7-alpine", to: "redis:7.2-alpine"}
      expect: {warnings: [version-downgrade], matched: true}
    - name: a pin is dropped
      image: {from: "redis:7.2.5", to: "redis:7"}
      expect: {matched: true}
    - name: Bitnami's image
      image: {from: "bitnami/redis:7.4.3-debian-12-r0", to: "bitnamilegacy/redis:7.2.5-debian-12-r4"}
      expect: {errors: [version-downgrade], matched: true}
    - name: from Valkey 8
      image: {from: "valkey/valkey:8.1", to: "redis:8.2"}
      expect: {matched: true}
    - name: from Valkey 9
      image: {from: "valkey/valkey:9.0", to: "redis:8.2"}
      expect: {errors: [version-unsupported], matched: true}
    - name: an exporter
      image: {from: "oliver006/redis_exporter:v1.62.0", to: "oliver006/redis_exporter:v1.50.0"}
      expect: {matched: false}
    - name: Bitnami's sentinel
      image: {from: "bitnami/redis-sentinel:7.4.3", to: "bitnami/redis-sentinel:7.2.5"}
      expect: {matched: false}
    - name: many charts at once
      chart: {name: redis, repository: "oci://registry-1.docker.io/bitnamicharts", from: "16.13.2", to: "22.0.7"}
      expect: {matched: true}
    - name: a chart back within 7.2
      chart: {name: redis, repository: "oci://registry-1.docker.io/bitnamicharts", from: "19.6.4", to: "18.19.4"}
      expect: {matched: true}
    - name: a chart back
      chart: {name: redis, repository: "oci://registry-1.docker.io/bitnamicharts", from: "20.0.0", to: "19.6.4"}
      expect: {errors: [version-downgrade], matched: true}
    - name: chart 17 went to 7.2 and back
      chart: {name: redis, repository: "oci://registry-1.docker.io/bitnamicharts", from: "17.16.0", to: "17.17.1"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a tag in the values wins
      chart:
        name: redis
        repository: "oci://registry-1.docker.io/bitnamicharts"
        from: "20.0.0"
        to: "19.6.4"
        values: {image: {tag: "7.2.5"}}
      expect: {matched: true}
    - name: a chart with no volume
      chart:
        name: redis
        repository: "oci://registry-1.docker.io/bitnamicharts"
        from: "20.0.0"
        to: "19.6.4"
        values: {master: {persistence: {enabled: false}}}
      expect: {matched: false}
    - name: a cache that saves nothing
      chart:
        name: redis
        repository: "oci://registry-1.docker.io/bitnamicharts"
        from: "20.0.0"
        to: "19.6.4"
        values: {commonConfiguration: "appendonly no\nsave \"\""}
      expect: {matched: true}
    - name: the cluster chart goes up
      chart: {name: redis-cluster, repository: "oci://registry-1.docker.io/bitnamicharts", from: "10.3.0", to: "13.0.4"}
      expect: {matched: true}
    - name: the cluster chart goes back
      chart: {name: redis-cluster, repository: "oci://registry-1.docker.io/bitnamicharts", from: "11.0.0", to: "10.3.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: data on a claim
      old:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers: [{name: db, image: "redis:7.4", volumeMounts: [{name: data, mountPath: /data}]}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      patch:
        spec: {template: {spec: {containers: [{name: db, image: "redis:7.2", volumeMounts: [{name: data, mountPath: /data}]}]}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a cache in an emptyDir
      old:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers: [{name: db, image: "redis:7.4", volumeMounts: [{name: data, mountPath: /data}]}]
              volumes: [{name: data, emptyDir: {}}]
      patch:
        spec: {template: {spec: {containers: [{name: db, image: "redis:7.2", volumeMounts: [{name: data, mountPath: /data}]}]}}}
      expect: {matched: false}
