apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: rds-mysql
spec:
  presets: [rds-mysql]
  cases:
    - name: the next series
      terraform:
        code: &code1 |
          resource "aws_db_instance" "a" {
            engine = "mysql"
            allow_major_version_upgrade = true
            engine_version = "$VERSION"
          }
        from: "8.0.40"
        to: "8.4.3"
      expect: {matched: true}
    - name: a skip
      terraform: {code: *code1, from: "5.7.44", to: "8.4.3"}
      expect: {warnings: [version-skip], says: [via 8.0], matched: true}
    - name: an earlier series
      terraform: {code: *code1, from: "8.4", to: "8.0"}
      expect: {warnings: [version-downgrade], matched: true}
    - name: Aurora's next series
      terraform:
        code: |
          resource "aws_rds_cluster" "a" {
            engine = "aurora-mysql"
            allow_major_version_upgrade = true
            engine_version = "$VERSION"
          }
        from: "5.7.mysql_aurora.2.11.4"
        to: "8.0.mysql_aurora.3.04.0"
      expect: {matched: true}
