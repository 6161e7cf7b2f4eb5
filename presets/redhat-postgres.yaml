apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: redhat-postgres
spec:
  systems:
    - name: redhat-postgres
      title: Red Hat's PostgreSQL images
      summary: >-
        The major is in the image's name. An image does not start on the data of another major, unless POSTGRESQL_UPGRADE is
        set and the data is that of the image just before it.
      sources:
        - https://github.com/sclorg/postgresql-container/blob/master/src/root/usr/share/container-scripts/postgresql/common.sh
        - https://github.com/sclorg/postgresql-container/blob/master/src/root/usr/share/container-scripts/postgresql/README.md
      checked: "2026-12-31"
      releases: ["10", "12", "13", "15", "16", "18"]
      oneNumberSeriesFrom: 10
      images:
        - series: "10"
          repositories: [rhel8/postgresql-10]
        - series: "12"
          repositories: [rhel8/postgresql-12]
        - series: "13"
          repositories: [rhel8/postgresql-13, rhel9/postgresql-13, sclorg/postgresql-13-c9s]
        - series: "15"
          repositories: [rhel8/postgresql-15, rhel9/postgresql-15, sclorg/postgresql-15-c9s, fedora/postgresql-15]
        - series: "16"
          repositories: [rhel8/postgresql-16, rhel9/postgresql-16, rhel10/postgresql-16, sclorg/postgresql-16-c9s, sclorg/postgresql-16-c10s, fedora/postgresql-16]
        - series: "18"
          repositories: [rhel9/postgresql-18, rhel10/postgresql-18, sclorg/postgresql-18-c9s, sclorg/postgresql-18-c10s, fedora/postgresql-18]
      upgrades:
        - maxMinors: 0
          strength: Enforced
          way: go to the next image with POSTGRESQL_UPGRADE=copy and then unset that, or dump and restore
      downgrades:
        - {maxMinors: 0, strength: Enforced, way: restore a dump into a new volume}
      data:
        paths: [/var/lib/pgsql/data/userdata]
      servers: [run-postgresql, run-postgresql-master, run-postgresql-slave, postgres]
      clients: [psql, pg_dump, pg_dumpall, pg_restore, pg_isready]
      exemptions:
        - {reason: &reason "POSTGRESQL_UPGRADE upgrades the data, and has to be unset before the next start", from: "10", to: "12", sets: &switch [POSTGRESQL_UPGRADE]}
        - {reason: *reason, from: "12", to: "13", sets: *switch}
        - {reason: *reason, from: "13", to: "15", sets: *switch}
        - {reason: *reason, from: "15", to: "16", sets: *switch}
        - {reason: *reason, from: "16", to: "18", sets: *switch}
        - {reason: POSTGRESQL_UPGRADE may be among variables that are kept elsewhere, moves: Up, isUnsure: true, mentions: [configMapRef, secretRef]}
      limits:
        - The container does not start again while POSTGRESQL_UPGRADE stays set. Only the note on the upgrade says so.
        - OpenShift's image streams, and a DeploymentConfig's triggers, are not followed, so a change there gets version-untraced.
