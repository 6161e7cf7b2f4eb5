apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: rds-mysql
spec:
  systems:
    - name: rds-mysql
      title: Amazon RDS and Aurora for MySQL
      summary: >-
        It goes through each of 5.7, 8.0, 8.4 and 9.7, given allow_major_version_upgrade. It cannot go back.
      sources:
        - https://docs.aws.amazon.com/AmazonRDS/latest/UserGuide/USER_UpgradeDBInstance.MySQL.Major.html
        - https://docs.aws.amazon.com/AmazonRDS/latest/AuroraUserGuide/AuroraMySQL.Updates.MajorVersionUpgrade.html
      checked: "2026-12-31"
      limits:
        - Of an Aurora version, only MySQL's series is compared.
        - AWS raises minors by itself, which only a plan shows.
      releases: ["5.6", "5.7", "8.0", "8.4", "9.7"]
      terraform:
        - resources: [aws_db_instance, aws_rds_cluster]
          modules: [terraform-aws-modules/rds/aws, terraform-aws-modules/rds-aurora/aws]
          version: engine_version
          running: engine_version_actual
          when: [{path: engine, equals: [mysql, aurora-mysql]}]
          upgradeSwitches: [allow_major_version_upgrade, "blue_green_update[0].enabled", blue_green_update.enabled]
          pattern: '^(\d+\.\d+(?:\.\d+)?)'
      upgrades:
        - {maxSteps: 1, strength: Documented}
      downgrades:
        - {never: true, strength: Documented, way: restore a snapshot of the older version into a new instance}
