apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: mysql
spec:
  systems:
    - name: mysql
      title: MySQL
      summary: >-
        MySQL has to stop at 5.7, 8.0, 8.4 and 9.7, and may skip the innovation releases between them. It goes back only by
        patches, within a long-term series.
      sources:
        - https://dev.mysql.com/doc/refman/9.7/en/upgrade-paths.html
        - https://dev.mysql.com/doc/refman/26.10/en/upgrade-paths.html
        - https://dev.mysql.com/doc/refman/26.7/en/downgrading-downgrade-validation.html
        - https://docs.oracle.com/cd/E17952_01/mysql-8.0-en/downgrading.html
        - https://docs.percona.com/percona-server/8.4/downgrade.html
        - https://github.com/bitnami/charts/tree/main/bitnami/mysql
      checked: "2026-12-29"
      releases: ["5.5", "5.6", "5.7", "8.0", "8.1", "8.2", "8.3", "8.4", "9.0", "9.1", "9.2", "9.3", "9.4", "9.5", "9.6",
                 "9.7", "26.7", "26.10"]
      images:
        - repositories: [mysql, mysql/mysql-server, mysql/community-server, bitnami/mysql, bitnamilegacy/mysql]
        # Percona's tag 8 need not be the series that MySQL's is.
        - repositories: [percona/percona-server]
          pattern: '^(\d+\.\d+(?:\.\d+)?)'
      charts:
        - names: [mysql]
          repositories: [bitnami, bitnamicharts]
          tags: [image.tag]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions: {"0.1.14": "5.7", "5.0.0": "8.0", "11.0.0": "8.4", "13.0.0": "9.3", "14.0.0": "9.4"}
          known: ">=0.1.14, <15"
      resources:
        - resource: {group: mysql.oracle.com, kind: InnoDBCluster, plural: innodbclusters, scope: Namespaced}
          version: spec.version
      upgrades:
        - {stops: ["5.7", "8.0", "8.4", "9.7"], strength: Enforced}
      downgrades:
        - {maxMinors: 0, strength: Enforced, way: load a dump into a new volume}
        - {never: true, from: "8.0", to: "<8.0.34", strength: Enforced, way: load a dump into a new volume}
        - {never: true, from: "8.0", to: ">=8.0.34, <8.0.35", strength: Recommended, way: "stop at 8.0.35, except on Percona"}
        - {never: true, from: ">=8.1, <8.4 || >=9.0, <9.7", strength: Enforced, way: load a dump into a new volume}
        - {never: true, from: "26", strength: Unconfirmed, way: "load a dump into a new volume, unless the series is long-term"}
      migrations:
        - {system: mariadb, strength: Unconfirmed, way: load a dump into a new volume}
      data:
        paths: [/var/lib/mysql, /bitnami/mysql]
        variables: [MYSQL_DATA_DIR]
      servers: [mysqld, mysqld_safe]
      clients: [mysql, mysqladmin, mysqlbinlog, mysqlcheck, mysqldump, mysqlpump, mysqlsh]
      limits:
        - No stop after 9.7 is known, since a calendar version does not say whether it is a long-term release.
        - Removed options and authentication plugins are not checked.
        - Bitnami's charts from 15 on count as the last listed series or later.
