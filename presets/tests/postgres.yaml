apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: postgres
spec:
  presets: [postgres]
  cases:
    - name: a patch
      image: {from: "postgres:16.3", to: "postgres:16.4"}
      expect: {matched: true}
    - name: a patch back
      image: {from: "postgres:16.4", to: "postgres:16.3"}
      expect: {matched: true}
    - name: the next major
      image: {from: "postgres:16.4", to: "postgres:17.2"}
      expect: {errors: [version-skip], matched: true}
    - name: a major back
      image: {from: "postgres:17.2", to: "postgres:16.4"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a floating tag is pinned
      image: {from: "postgres:16", to: "postgres:16.4"}
      expect: {matched: true}
    - name: a pin is dropped
      image: {from: "postgres:16.4", to: "postgres:16"}
      expect: {matched: true}
    - name: a major with two numbers
      image: {from: "postgres:9.5.25", to: "postgres:9.6.24"}
      expect: {errors: [version-skip], matched: true}
    - name: a patch of 9.6
      image: {from: "postgres:9.6.24", to: "postgres:9.6.20"}
      expect: {matched: true}
    - name: from 9.6 to 10
      image: {from: "postgres:9.6", to: "postgres:10"}
      expect: {errors: [version-skip], matched: true}
    - name: a beta of the next major
      image: {from: "postgres:18.6", to: "postgres:19beta3"}
      expect: {errors: [version-skip], matched: true}
    - name: a newer Alpine
      image: {from: "postgres:18.4-alpine3.23", to: "postgres:18.6-alpine3.24"}
      expect: {matched: true}
    - name: a newer Debian
      image: {from: "postgres:18-bookworm", to: "postgres:18-trixie"}
      expect: {matched: true}
    - name: from Debian to Alpine
      image: {from: "postgres:16.4", to: "postgres:16.4-alpine"}
      expect: {warnings: [version-unsupported], matched: true}
    - name: from Alpine to Debian
      image: {from: "postgres:16.4-alpine", to: "postgres:16.4-bookworm"}
      expect: {warnings: [version-unsupported], matched: true}
    - name: a mirror of the official image
      image: {from: "docker.io/library/postgres:16", to: "public.ecr.aws/docker/library/postgres:17"}
      expect: {errors: [version-skip], matched: true}
    - name: pgautoupgrade takes over
      image: {from: "postgres:15-alpine", to: "pgautoupgrade/pgautoupgrade:18-alpine"}
      expect: {matched: true}
    - name: pgautoupgrade hands back
      image: {from: "pgautoupgrade/pgautoupgrade:18-alpine", to: "postgres:18-alpine"}
      expect: {matched: true}
    - name: pgautoupgrade cannot go back
      image: {from: "pgautoupgrade/pgautoupgrade:18-alpine", to: "pgautoupgrade/pgautoupgrade:17-alpine"}
      expect: {errors: [version-downgrade], matched: true}
    - name: Bitnami's frozen copy
      image: {from: "bitnami/postgresql:17.5.0-debian-12-r3", to: "bitnamilegacy/postgresql:17.6.0-debian-12-r4"}
      expect: {matched: true}
    - name: a major of Bitnami's repmgr image
      image: {from: "bitnami/postgresql-repmgr:16.4.0-debian-12-r1", to: "bitnami/postgresql-repmgr:17.6.0-debian-12-r2"}
      expect: {errors: [version-skip], matched: true}
    - name: a newer PostGIS
      image: {from: "postgis/postgis:18-3.6", to: "postgis/postgis:18-master"}
      expect: {matched: true}
    - name: a major under PostGIS
      image: {from: "postgis/postgis:17-3.5-alpine", to: "postgis/postgis:18-3.6-alpine"}
      expect: {errors: [version-skip], matched: true}
    - name: a newer pgvector
      image: {from: "pgvector/pgvector:0.7.4-pg18", to: "pgvector/pgvector:0.8.6-pg18"}
      expect: {matched: true}
    - name: a major under pgvector
      image: {from: "pgvector/pgvector:0.8.6-pg17", to: "pgvector/pgvector:0.8.6-pg18"}
      expect: {errors: [version-skip], matched: true}
    - name: pgvector's short tags
      image: {from: "pgvector/pgvector:pg17", to: "pgvector/pgvector:pg18-trixie"}
      expect: {errors: [version-skip], matched: true}
    - name: a newer TimescaleDB
      image: {from: "timescale/timescaledb:2.18.2-pg17", to: "timescale/timescaledb:2.19.0-pg17-oss"}
      expect: {matched: true}
    - name: a major under TimescaleDB
      image: {from: "timescale/timescaledb:latest-pg16", to: "timescale/timescaledb:latest-pg17"}
      expect: {errors: [version-skip], matched: true}
    - name: a patch of timescaledb-ha
      image: {from: "timescale/timescaledb-ha:pg17.9-ts2.25.0", to: "timescale/timescaledb-ha:pg17.11-ts2.30.1"}
      expect: {matched: true}
    - name: a major under VectorChord
      image: {from: "tensorchord/vchord-postgres:pg16-v0.4.3", to: "tensorchord/vchord-postgres:pg17-v0.4.3"}
      expect: {errors: [version-skip], matched: true}
    - name: Immich's move to its own image
      image: {from: "tensorchord/pgvecto-rs:pg14-v0.2.0", to: "ghcr.io/immich-app/postgres:14-vectorchord0.4.3-pgvectors0.2.0"}
      expect: {matched: true}
    - name: Immich's move, with a major
      image: {from: "tensorchord/pgvecto-rs:pg14-v0.2.0", to: "ghcr.io/immich-app/postgres:16-vectorchord0.4.3-pgvectors0.2.0"}
      expect: {errors: [version-skip], matched: true}
    - name: an init image
      image: {from: "ghcr.io/home-operations/postgres-init:16", to: "ghcr.io/home-operations/postgres-init:17"}
      expect: {matched: false}
    - name: an exporter
      image: {from: "bitnami/postgres-exporter:0.15.0", to: "bitnami/postgres-exporter:0.17.1"}
      expect: {matched: false}
    - name: somebody else's postgres
      image: {from: "docker.io/acme/postgres:1", to: "docker.io/acme/postgres:2"}
      expect: {matched: false}
    - name: charts 8 to 10 share a major
      chart: {name: postgresql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "8.10.14", to: "10.16.2"}
      expect: {matched: true}
    - name: chart 11 brings 14
      chart: {name: postgresql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "10.16.2", to: "11.0.0"}
      expect: {errors: [version-skip], matched: true}
    - name: chart 12 brings 15
      chart: {name: postgresql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "11.9.13", to: "12.0.0"}
      expect: {errors: [version-skip], matched: true}
    - name: chart 13 brings 16
      chart: {name: postgresql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "12.12.10", to: "13.0.0"}
      expect: {errors: [version-skip], matched: true}
    - name: charts 13 to 15 share a major
      chart: {name: postgresql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "13.4.4", to: "15.5.38"}
      expect: {matched: true}
    - name: chart 16 brings 17
      chart: {name: postgresql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "15.5.38", to: "16.4.13"}
      expect: {errors: [version-skip], matched: true}
    - name: charts 16 and 17 share a major
      chart: {name: postgresql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "16.7.27", to: "17.0.2"}
      expect: {matched: true}
    - name: a chart back
      chart: {name: postgresql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "16.4.13", to: "15.5.38"}
      expect: {errors: [version-downgrade], matched: true}
    - name: Bitnami's HTTP repository
      chart: {name: postgresql, repository: "https://charts.bitnami.com/bitnami", from: "15.5.38", to: "16.4.13"}
      expect: {errors: [version-skip], matched: true}
    - name: a tag in the values wins
      chart:
        name: postgresql
        repository: "oci://registry-1.docker.io/bitnamicharts"
        from: "15.5.38"
        to: "16.4.13"
        values: {image: {tag: "16.4.0-debian-12-r14"}}
      expect: {matched: true}
    - name: a chart with no volume
      chart:
        name: postgresql
        repository: "oci://registry-1.docker.io/bitnamicharts"
        from: "15.5.38"
        to: "16.4.13"
        values: {primary: {persistence: {enabled: false}}}
      expect: {matched: false}
    - name: somebody else's chart
      chart: {name: postgresql, repository: "https://charts.example.com", from: "12.0.0", to: "13.0.0"}
      expect: {matched: false}
    - name: postgresql-ha within a major
      chart: {name: postgresql-ha, repository: "oci://registry-1.docker.io/bitnamicharts", from: "12.0.0", to: "14.3.10"}
      expect: {matched: true}
    - name: postgresql-ha 15 brings 17
      chart: {name: postgresql-ha, repository: "oci://registry-1.docker.io/bitnamicharts", from: "14.3.10", to: "15.0.0"}
      expect: {errors: [version-skip], matched: true}
    - name: a tag in the values of postgresql-ha
      chart:
        name: postgresql-ha
        repository: "oci://registry-1.docker.io/bitnamicharts"
        from: "14.3.10"
        to: "15.0.0"
        values: {postgresql: {image: {tag: "16.4.0"}}}
      expect: {matched: true}
    - name: data on a claim
      old:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers: [{name: db, image: "postgres:16", volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      patch:
        spec:
          template:
            spec:
              containers: [{name: db, image: "postgres:17", volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]}]
      expect: {errors: [version-skip], matched: true}
    - name: data in an emptyDir
      old:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers: [{name: db, image: "postgres:16", volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]}]
              volumes: [{name: data, emptyDir: {}}]
      patch:
        spec:
          template:
            spec:
              containers: [{name: db, image: "postgres:17", volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]}]
      expect: {matched: false}
    - name: a new claim
      old:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers: [{name: db, image: "postgres:16", volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      patch:
        spec:
          template:
            spec:
              containers: [{name: db, image: "postgres:17", volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data-17}}]
      expect: {matched: true}
    - name: a client
      old:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers:
                - name: db
                  image: "postgres:16"
                  command: [psql]
                  volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      patch:
        spec:
          template:
            spec:
              containers:
                - name: db
                  image: "postgres:17"
                  command: [psql]
                  volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
      expect: {matched: false}
    - name: an init container upgrades the data
      old:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers: [{name: db, image: "postgres:16", volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      patch:
        spec:
          template:
            spec:
              containers: [{name: db, image: "postgres:17", volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]}]
              initContainers:
                - {name: upgrade, image: "pgautoupgrade/pgautoupgrade:17-bookworm", volumeMounts: [{name: data, mountPath: /data}]}
      expect: {matched: true}
    - name: an init container runs pg_upgrade
      old:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers: [{name: db, image: "postgres:16", volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      patch:
        spec:
          template:
            spec:
              containers: [{name: db, image: "postgres:17", volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]}]
              initContainers:
                - {name: upgrade, image: "acme/tools:1", command: [pg_upgrade], volumeMounts: [{name: data, mountPath: /data}]}
      expect: {matched: true}
    - name: chart 18 brings 18
      chart: {name: postgresql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "16.7.27", to: "18.1.1"}
      expect: {errors: [version-skip], matched: true}
    - name: the charts 18.x share a major
      chart: {name: postgresql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "18.0.8", to: "18.5.15"}
      expect: {matched: true}
    - name: back from chart 18
      chart: {name: postgresql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "18.0.8", to: "17.1.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: 18 to 19
      image: {from: "postgres:18.6", to: "postgres:19.0"}
      expect: {errors: [version-skip], matched: true}
