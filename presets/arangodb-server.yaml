apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: arangodb-server
spec:
  systems:
    - name: arangodb-server
      title: ArangoDB
      summary: >-
        ArangoDB takes every minor of 3.x in turn up to 3.12, and then every major. In 3.x it cannot go back to an earlier
        minor.
      sources:
        - https://github.com/arangodb/kube-arangodb/blob/master/pkg/deployment/reconcile/plan_builder_rotate_upgrade.go
        - https://arangodb.github.io/kube-arangodb/docs/upgrading
        - https://docs.arangodb.com/3.13/operations/upgrading/downgrading
      checked: "2026-12-29"
      releases: ["3.4", "3.5", "3.6", "3.7", "3.8", "3.9", "3.10", "3.11", "3.12"]
      images:
        - repositories: [arangodb, arangodb/arangodb, arangodb/enterprise]
          pattern: '^(\d+(?:\.\d+){0,2})'
      ladder: ArangoDB
      data:
        paths: [/var/lib/arangodb3]
      servers: [arangod, arangodb]
      clients: [arangosh, arangodump, arangorestore, arangoimport, arangoexport, arangobackup, arangobench]
      limits:
        - A new minor has to start once with --database.auto-upgrade, which is not checked.
        - A move from the Enterprise to the Community edition is not checked.
        - An ArangoDeployment is left to the arangodb guard.
