apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: rds-mariadb
spec:
  presets: [rds-mariadb]
  cases:
    - name: a later series
      terraform:
        code: &code1 |
          resource "aws_db_instance" "a" {
            engine = "mariadb"
            allow_major_version_upgrade = true
            engine_version = "$VERSION"
          }
        from: "10.6.20"
        to: "11.4.4"
      expect: {matched: true}
    - name: an earlier series
      terraform: {code: *code1, from: "11.4", to: "10.11"}
      expect: {warnings: [version-downgrade], matched: true}
    - name: a step that only AWS can vouch for
      terraform: {code: *code1, from: "10.4", to: "11.8"}
      expect: {says: [ValidUpgradeTarget], matched: true}
