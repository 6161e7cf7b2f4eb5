apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: cloud-sql-mysql
spec:
  systems:
    - name: cloud-sql-mysql
      title: Cloud SQL for MySQL
      summary: >-
        It is upgraded in place, one series at a time as MySQL itself is. No way back is known.
      sources:
        - https://cloud.google.com/sql/docs/mysql/upgrade-major-db-version-inplace
        - https://github.com/hashicorp/terraform-provider-google/blob/main/google/services/sql/resource_sql_database_instance.go
      checked: "2026-12-31"
      releases: ["5.6", "5.7", "8.0", "8.4"]
      terraform:
        - resources: [google_sql_database_instance]
          modules: [terraform-google-modules/sql-db/google//modules/mysql, terraform-google-modules/sql-db/google//modules/safer_mysql]
          version: database_version
          when: [{path: database_version, startsWith: [MYSQL_]}]
          pattern: '^MYSQL_(\d+)_(?P<minor>\d+)(?:_(?P<patch>\d+))?'
      upgrades:
        - {maxSteps: 1, strength: Unconfirmed}
      downgrades:
        - {maxMinors: 0, strength: Unconfirmed, way: restore a backup of the older version into a new instance}
        - {never: true, strength: Unconfirmed, way: check that Cloud SQL offers this way back}
