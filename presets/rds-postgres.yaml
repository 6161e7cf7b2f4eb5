apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: rds-postgres
spec:
  systems:
    - name: rds-postgres
      title: Amazon RDS and Aurora for PostgreSQL
      summary: >-
        It may skip majors, given allow_major_version_upgrade. It cannot go back, not even by a minor.
      sources:
        - https://docs.aws.amazon.com/AmazonRDS/latest/UserGuide/USER_UpgradeDBInstance.PostgreSQL.html
        - https://docs.aws.amazon.com/AmazonRDS/latest/UserGuide/USER_UpgradeDBInstance.PostgreSQL.MajorVersion.html
      checked: "2026-12-31"
      limits:
        - Only AWS knows which minors a major can be reached from, so each new major gets a note.
        - AWS raises minors by itself, which only a plan shows.
      newest: "18"
      oneNumberSeriesFrom: 10
      terraform:
        - resources: [aws_db_instance, aws_rds_cluster]
          modules: [terraform-aws-modules/rds/aws, terraform-aws-modules/rds-aurora/aws]
          version: engine_version
          running: engine_version_actual
          when: [{path: engine, equals: [postgres, aurora-postgresql]}]
          upgradeSwitches: [allow_major_version_upgrade, "blue_green_update[0].enabled", blue_green_update.enabled]
      aliases: [rds, aurora]
      upgrades:
        - {maxMinors: 0, strength: Advice, way: check that aws rds describe-db-engine-versions lists it as a ValidUpgradeTarget}
      downgrades:
        - {never: true, strength: Documented, way: restore a snapshot of the older version into a new instance}
