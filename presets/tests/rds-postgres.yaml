apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: rds-postgres
spec:
  presets: [rds-postgres]
  cases:
    - name: a later minor
      terraform:
        code: &code1 |
          resource "aws_db_instance" "a" {
            engine = "postgres"
            engine_version = "$VERSION"
          }
        from: "16.6"
        to: "16.11"
      expect: {matched: true}
    - name: only the major
      terraform: {code: *code1, from: "17.6", to: "17"}
      expect: {matched: true}
    - name: a major with no switch
      terraform: {code: *code1, from: "15.5", to: "16.6"}
      expect: {warnings: [version-unsupported], says: [allow_major_version_upgrade], matched: true}
    - name: an earlier minor
      terraform: {code: *code1, from: "17.9", to: "17.6"}
      expect: {warnings: [version-patch-downgrade], matched: true}
    - name: a skip
      terraform:
        code: &code2 |
          resource "aws_db_instance" "a" {
            engine = "postgres"
            allow_major_version_upgrade = true
            engine_version = "$VERSION"
          }
        from: "13.14"
        to: "17.2"
      expect: {matched: true}
    - name: an earlier major
      terraform: {code: *code2, from: "17.2", to: "16.6"}
      expect: {warnings: [version-downgrade], matched: true}
    - name: Aurora's module
      terraform:
        code: |
          module "a" {
            source = "terraform-aws-modules/rds-aurora/aws"
            engine = "aurora-postgresql"
            engine_version = "$VERSION"
          }
        from: "16.6"
        to: "15.5"
      expect: {warnings: [version-downgrade], matched: true}
    - name: a step that only AWS can vouch for
      terraform: {code: *code2, from: "12.4", to: "17.2"}
      expect: {says: [ValidUpgradeTarget], matched: true}
