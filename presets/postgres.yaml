apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: postgres
spec:
  systems:
    - name: postgres
      title: PostgreSQL
      summary: PostgreSQL does not start on the data of another major, older or newer. Within a major it moves freely.
      sources:
        - https://www.postgresql.org/docs/current/upgrading.html
        - https://github.com/docker-library/postgres/blob/master/docker-entrypoint.sh
        - https://github.com/pgautoupgrade/docker-pgautoupgrade/blob/main/README.md
        - https://github.com/bitnami/charts/tree/main/bitnami/postgresql
        - https://github.com/bitnami/charts/tree/main/bitnami/postgresql-ha
      checked: "2026-12-29"
      releases: ["9.4", "9.5", "9.6", "10", "11", "12", "13", "14", "15", "16", "17", "18", "19"]
      oneNumberSeriesFrom: 10
      images:
        - repositories:
            - postgres
            - pgautoupgrade/pgautoupgrade
            - postgis/postgis
            - immich-app/postgres
            - bitnami/postgresql
            - bitnami/postgresql-repmgr
            - bitnamilegacy/postgresql
            - bitnamilegacy/postgresql-repmgr
          pattern: '^(\d+(?:\.\d+){0,2})'
        - repositories:
            - pgvector/pgvector
            - timescale/timescaledb
            - timescale/timescaledb-ha
            - tensorchord/pgvecto-rs
            - tensorchord/vchord-postgres
          pattern: 'pg(\d+(?:\.\d+)?)'
      charts:
        # A tag such as 0.8.0-pg17 starts with an extension's version, so it is left to the image's pattern.
        - names: [postgresql]
          repositories: [bitnami, bitnamicharts]
          tags: [image.tag]
          unless:
            - {path: image.digest, startsWith: ["sha256:"]}
            - {path: image.tag, contains: [pg]}
          # The charts 17.x still hold 17. Those from 18 on are not in Bitnami's repository, and are known from users' helm list.
          versions: {"5.1.1": "11", "11.0.0": "14", "12.0.0": "15", "13.0.0": "16", "16.0.0": "17", "18.0.0": "18"}
          known: ">=5.1.1, <19"
        - names: [postgresql-ha]
          repositories: [bitnami, bitnamicharts]
          tags: [postgresql.image.tag]
          unless: [{path: postgresql.image.digest, startsWith: ["sha256:"]}]
          versions: {"0.4.0": "11", "9.0.0": "14", "10.0.0": "15", "11.9.8": "16", "15.0.0": "17"}
          known: ">=0.4.0, <17"
      aliases: [postgresql, pg]
      upgrades:
        - {maxMinors: 0, strength: Enforced, way: "run pg_upgrade, or dump and restore"}
      downgrades:
        - {maxMinors: 0, strength: Enforced, way: restore a dump into a new volume}
      keeps:
        - pattern: '(alpine)'
          otherwise: debian
          strength: Recommended
          way: "reindex afterwards and check who owns the files, since Debian and Alpine sort text differently"
      data:
        paths: [/var/lib/postgresql/data, /var/lib/postgresql, /bitnami/postgresql, /home/postgres/pgdata]
        variables: [PGDATA, POSTGRESQL_DATA_DIR]
        refusedMounts:
          - path: /var/lib/postgresql/data
            from: ">=18"
            images: [postgres, pgautoupgrade/pgautoupgrade, pgvector/pgvector, postgis/postgis]
            way: mount it at /var/lib/postgresql, or set PGDATA
      servers: [postgres, postmaster, pg_ctl, patroni]
      clients: [psql, pg_dump, pg_dumpall, pg_restore, pg_isready, pg_receivewal, pgbench]
      exemptions:
        - reason: something in it upgrades the data
          upgradedBy:
            images:
              - {repositories: [pgautoupgrade/pgautoupgrade], pattern: '^(\d+(?:\.\d+)?)'}
              - {repositories: [tianon/postgres-upgrade], pattern: 'to-(\d+(?:\.\d+)?)'}
            commands: [pg_upgrade, pg_upgradecluster]
          moves: Up
        - reason: CloudNativePG upgrades the data
          when: [{path: "images[*].major", startsWith: ["1", "2"]}]
          moves: Up
          isOrdinary: true
      limits:
        - An upgrade of the data by hand or by a separate Job is not seen.
        - Versions of extensions are not compared.
        - An Alpine image whose tag does not say so, such as timescale/timescaledb, counts as Debian.
        - Bitnami's postgresql charts from 19 on count as 18 or later, and postgresql-ha from 17 on as 17 or later.
