apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: rds-mariadb
spec:
  systems:
    - name: rds-mariadb
      title: Amazon RDS for MariaDB
      summary: >-
        A later series needs allow_major_version_upgrade. It cannot go back.
      sources:
        - https://docs.aws.amazon.com/AmazonRDS/latest/UserGuide/USER_UpgradeDBInstance.MariaDB.html
      checked: "2026-12-31"
      newest: "12.3"
      limits:
        - Only AWS knows which series one step reaches, so each gets a note.
        - AWS raises minors by itself, which only a plan shows.
      releases: ["10.3", "10.4", "10.5", "10.6", "10.11", "11.4", "11.8", "12.3"]
      terraform:
        - resources: [aws_db_instance, aws_rds_cluster]
          modules: [terraform-aws-modules/rds/aws, terraform-aws-modules/rds-aurora/aws]
          version: engine_version
          running: engine_version_actual
          when: [{path: engine, equals: [mariadb]}]
          upgradeSwitches: [allow_major_version_upgrade, "blue_green_update[0].enabled", blue_green_update.enabled]
      upgrades:
        - {maxMinors: 0, strength: Advice, way: check that aws rds describe-db-engine-versions lists it as a ValidUpgradeTarget}
      downgrades:
        - {never: true, strength: Documented, way: restore a snapshot of the older version into a new instance}
