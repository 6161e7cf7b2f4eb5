apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: cloud-sql-postgres
spec:
  systems:
    - name: cloud-sql-postgres
      title: Cloud SQL for PostgreSQL
      summary: >-
        It is upgraded in place, and may skip majors. No way back is known.
      sources:
        - https://cloud.google.com/sql/docs/postgres/upgrade-major-db-version-inplace
        - https://github.com/hashicorp/terraform-provider-google/blob/main/google/services/sql/resource_sql_database_instance.go
      checked: "2026-12-31"
      newest: "18"
      oneNumberSeriesFrom: 10
      terraform:
        - resources: [google_sql_database_instance]
          modules: [terraform-google-modules/sql-db/google//modules/postgresql]
          version: database_version
          when: [{path: database_version, startsWith: [POSTGRES_]}]
          pattern: '^POSTGRES_(\d+)(?:_(?P<minor>\d+))?'
      downgrades:
        - {maxMinors: 0, strength: Unconfirmed, way: restore a backup of the older version into a new instance}
