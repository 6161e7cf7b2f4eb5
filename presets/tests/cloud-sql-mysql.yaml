apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: cloud-sql-mysql
spec:
  presets: [cloud-sql-mysql]
  cases:
    - name: the next series
      terraform:
        code: &code1 |
          resource "google_sql_database_instance" "a" {
            database_version = "$VERSION"
          }
        from: "MYSQL_8_0_36"
        to: "MYSQL_8_4"
      expect: {matched: true}
    - name: a skip
      terraform: {code: *code1, from: "MYSQL_5_7", to: "MYSQL_8_4"}
      expect: {warnings: [version-skip], says: [via 8.0], matched: true}
    - name: a later minor of 8.0
      terraform: {code: *code1, from: "MYSQL_8_0_31", to: "MYSQL_8_0_36"}
      expect: {matched: true}
    - name: an earlier minor of 8.0
      terraform: {code: *code1, from: "MYSQL_8_0_36", to: "MYSQL_8_0_31"}
      expect: {warnings: [version-patch-downgrade], matched: true}
