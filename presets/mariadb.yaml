apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: mariadb
spec:
  systems:
    - name: mariadb
      title: MariaDB
      summary: MariaDB upgrades from any series to any later one. Going back to an earlier series is not supported.
      sources:
        - https://mariadb.com/kb/en/upgrading-between-major-mariadb-versions
        - https://mariadb.com/kb/en/downgrading-between-major-versions-of-mariadb
        - https://github.com/bitnami/charts/tree/main/bitnami/mariadb
        - https://github.com/bitnami/charts/tree/main/bitnami/mariadb-galera
        - https://jira.mariadb.org/browse/MDEV-29254
      checked: "2026-12-29"
      releases: ["5.5", "10.0", "10.1", "10.2", "10.3", "10.4", "10.5", "10.6", "10.7", "10.8", "10.9", "10.10", "10.11",
                 "11.0", "11.1", "11.2", "11.3", "11.4", "11.5", "11.6", "11.7", "11.8", "12.0", "12.1", "12.2", "12.3",
                 "13.0"]
      images:
        - repositories: [mariadb, bitnami/mariadb, bitnami/mariadb-galera, bitnamilegacy/mariadb, bitnamilegacy/mariadb-galera]
      charts:
        - names: [mariadb]
          repositories: [bitnami, bitnamicharts]
          tags: [image.tag]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions:
            "4.1.2": "10.1"
            "6.0.0": "10.3"
            "8.0.0": "10.5"
            "11.0.0": "10.6"
            "12.0.0": "10.11"
            "13.0.0": "11.0"
            "14.0.0": "11.1"
            "15.0.0": "11.2"
            "18.0.0": "11.3"
            "19.0.0": "11.4"
            "21.0.0": "11.8"
            "22.0.0": "12.0"
          known: ">=4.1.2, <24"
        - names: [mariadb-galera]
          repositories: [bitnami, bitnamicharts]
          tags: [image.tag]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions:
            "0.6.9": "10.4"
            "4.0.0": "10.5"
            "6.0.0": "10.6"
            "8.0.0": "10.11"
            "9.0.0": "11.0"
            "10.0.0": "11.1"
            "11.0.0": "11.2"
            "13.0.0": "11.3"
            "14.0.0": "11.4"
            "15.0.0": "11.8"
            "16.0.0": "12.0"
          known: ">=0.6.9, <17"
      resources:
        - resource: {group: k8s.mariadb.com, kind: MariaDB, plural: mariadbs, scope: Namespaced}
          image: spec.image
      downgrades:
        - {maxMinors: 0, strength: Documented, way: "restore a backup from before the upgrade, or load a dump into a new volume"}
      # MariaDB refuses these files. This only warns, since a swap of charts makes a new claim, which no values show.
      migrations:
        - {system: mysql, from: ">=8.0", strength: Recommended, way: load a dump into a new volume}
      data:
        paths: [/var/lib/mysql, /bitnami/mariadb]
        variables: [MARIADB_DATA_DIR]
      servers: [mariadbd, mariadbd-safe, mysqld, mysqld_safe]
      clients: [mariadb, mariadb-admin, mariadb-backup, mariadb-check, mariadb-dump, mariabackup, mysql, mysqladmin, mysqldump]
      limits:
        - A Galera cluster's rolling upgrade, which goes series by series, is not checked.
        - Whether mariadb-upgrade runs, as MARIADB_AUTO_UPGRADE makes it, is not checked.
        - Bitnami's mariadb charts from 24 on, and mariadb-galera from 17 on, count as the last listed series or later.
