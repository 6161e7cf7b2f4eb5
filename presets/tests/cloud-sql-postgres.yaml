apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: cloud-sql-postgres
spec:
  presets: [cloud-sql-postgres]
  cases:
    - name: a skip
      terraform:
        code: &code1 |
          resource "google_sql_database_instance" "a" {
            database_version = "$VERSION"
          }
        from: "POSTGRES_9_6"
        to: "POSTGRES_17"
      expect: {matched: true}
    - name: an earlier major
      terraform: {code: *code1, from: "POSTGRES_17", to: "POSTGRES_16"}
      expect: {warnings: [version-rollback], matched: true}
