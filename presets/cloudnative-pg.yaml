apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: cloudnative-pg
spec:
  systems:
    - name: cloudnative-pg
      title: CloudNativePG
      summary: >-
        CloudNativePG upgrades PostgreSQL in place to any major from 16 on, if both images have the same Debian release. It
        refuses a major below that of the data. An operator before 1.26 refuses every change of major.
      sources:
        - https://github.com/cloudnative-pg/cloudnative-pg/blob/main/docs/src/postgres_upgrades.md
        - https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/webhook/v1/cluster_webhook.go
      checked: "2026-12-29"
      newest: "19"
      oneNumberSeriesFrom: 10
      images:
        - repositories:
            - cloudnative-pg/postgresql
            - cloudnative-pg/postgis
            - tensorchord/cloudnative-pgvecto.rs
            - tensorchord/cloudnative-vectorchord
          pattern: '^(\d+(?:\.\d+)?)'
      resources:
        - resource: {group: postgresql.cnpg.io, kind: Cluster, plural: clusters, scope: Namespaced}
          version: spec.imageCatalogRef.major
          running: status.pgDataImageInfo.majorVersion
        - resource: {group: postgresql.cnpg.io, kind: Cluster, plural: clusters, scope: Namespaced}
          image: spec.imageName
          runningImage: status.pgDataImageInfo.image
          pattern: '^(\d+(?:\.\d+)?)'
      upgrades:
        - {maxMajors: 0, to: "<16", strength: Enforced, way: "go straight to 16 or later, or import the data into a new cluster"}
        - {maxMajors: 0, strength: Advice, way: "take a backup, and plan for every instance to be down while pg_upgrade runs"}
      downgrades:
        - {maxMajors: 0, strength: Enforced, way: import the data into a new cluster}
      keeps:
        - pattern: '(buster|bullseye|bookworm|trixie|forky)'
          acrossSeries: true
          strength: Documented
          way: change the Debian release and the major in separate steps
      data:
        paths: [/var/lib/postgresql/data]
        variables: [PGDATA]
      servers: [postgres, pg_ctl]
      clients: [psql, pg_dump, pg_dumpall, pg_restore, pg_isready, pg_receivewal, pgbench]
      limits:
        - Without the Cluster's status, the revert of a failed upgrade looks like a downgrade.
        - The Debian release is compared only when both tags name it, and never in an image catalog.
        - Extensions are not checked, nor the fault of 17.0 to 17.5 with max_slot_wal_keep_size.
      fits:
        - with: cloudnative-pg-operator
          strength: Enforced
          sources:
            - https://github.com/cloudnative-pg/cloudnative-pg/blob/v1.25.4/internal/webhook/v1/cluster_webhook.go
            - https://github.com/cloudnative-pg/cloudnative-pg/blob/v1.26.0/internal/webhook/v1/cluster_webhook.go
          checked: "2026-12-29"
          onlyToChangeSeries: true
          way: import the data into a new cluster
          rows:
            - {of: ">=11", takes: ">=1.26"}
